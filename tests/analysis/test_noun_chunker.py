import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.phrases import format_chunks, list_spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Red wine. Goat cheese, green olives\n\nfresh\nbread", "red wine|goat cheese|green olives|fresh bread"),
        ("The wind speed and the power supply", "wind speed|power supply"),
        ("Storms destroy wheat fields", "storms|wheat fields"),
        ("The operating system has a merge conflict", "operating system|merge conflict"),
        ("A novel knowledge-based system on Monday", "knowledge-based system"),
        ("We ship orders", "orders"),
        ("The brewer steeps the malt", "brewer|malt"),
        ("Gutenberg cast each letter", "gutenberg|letter"),
        ("In the press the ink dried", "press|ink"),
        ("Banks to curb inflation", "banks|inflation"),
        ("It is causing floods", "floods"),
        ("Sticky magma traps gas", "sticky magma|gas"),
        ("Each step in magnitude means about that", "step|magnitude"),
        ("It is a sourdough starter floats", "sourdough starter"),
        ("Weather satellites track storms", "weather satellites|storms"),
        ("An officer criticised cleanup crews", "officer|cleanup crews"),
        ("The wild yeast feeds on sugar", "wild yeast|sugar"),
        ("Risk of sugar feeds on phones", "risk|sugar feeds|phones"),
        ("By cutting labour costs", "labour costs"),
        ("Clams, serve", "clams"),
        ("Thanks for dealing with refunds", "refunds"),
        ("Time and response time", "response time"),
        ("The transport means are cheap", "transport means"),
        ("Just wondering", ""),
        ("A good camera in New York", "camera|new york"),
        ("After 3 days, a cup of rice", "rice"),
        ("Keep the king safe", "king"),
        ("It made the river water dirty", "river water"),
        ("The physicist Albert Einstein", "physicist|albert einstein"),
        ("Pizza pizza pizzas", "pizza|pizza|pizzas"),
        ("Copper wire insulation defect", "copper wire insulation defect"),
        ("Copper wire insulation defect detection system", "defect detection system"),
    ],
)
def test_english_chunks(text, expected):
    assert format_chunks(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Vitamin D and type 2 diabetes", "vitamin d|type 2 diabetes"),
        ("Vitamin A, or vitamin c", "vitamin a|vitamin c"),
        ("my windows 11 laptop", "windows 11 laptop"),
        ("Apollo 11 and ISO 9001 audits", "apollo 11|iso 9001 audits"),
        ("T cells", "t cells"),
        ("First aid, a first aid kit", "first aid|first aid kit"),
        ("The first attempt at the First Amendment", "attempt|first amendment"),
        ("With John 3 apples", "john|apples"),
        ("To Amazon 50 dollars", "amazon"),
        ("See Figure 3", "figure"),
        ("By Alan M. Turing", "alan|turing"),
        ("The camera I own", "camera"),
    ],
)
def test_letters_numbers_and_ordinals(text, expected):
    assert format_chunks(text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "El gobierno aprobó la ley", "gobierno|ley"),
        ("es", "Los niños comen manzanas rojas", "niños|manzanas rojas"),
        ("es", "El perro muerde la pelota y se duerme", "perro|pelota"),
        ("fr", "Les enfants chantent des chansons populaires", "enfants|chansons populaires"),
        ("fr", "Le chat griffe la porte", "chat|porte"),
        ("de", "Künstliche Intelligenz verändert Unternehmen", "künstliche intelligenz|unternehmen"),
        ("de", "Die Kinder malen Bilder", "kinder|bilder"),
        ("de", "Brücke. Drücken Sie Tasten", "brücke|tasten"),
        ("tr", "Yapay zeka modelleri geliştiriyor", "yapay zeka modelleri"),
        ("tr", "Okulda kitap okudu", "kitap"),
        ("ru", "Компания продает электрические автомобили", "компания|электрические автомобили"),
        ("ru", "врачей общей практики", "врачей общей практики"),
        ("pt", "O governo aprovou leis", "governo|leis"),
        ("it", "Il governo approvò leggi", "governo|leggi"),
        ("zh", "学生喜欢深度学习", "学生|深度 学习"),
        ("fi", "sininen ruusu", "sininen ruusu"),
    ],
)
def test_chunks_in_other_languages(language, text, expected):
    assert format_chunks(text, language) == expected


@pytest.mark.parametrize(
    ("language", "text", "span", "expected"),
    [
        ("en", "terms of service", "terms of service", "nested"),
        ("fr", "président de la république", "président de la république", "nested"),
        ("en", "solar wind speed", "solar wind", "nested"),
        ("en", "simple interest", "simple interest", "nested"),
        ("en", "the opcode 17", "opcode 17", "nested"),
        ("en", "the brewer steeps the malt", "brewer steeps", None),
        ("en", "the brewer steeps the malt", "steeps", "other"),
        ("en", "the water 17", "water 17", None),
        ("en", "terms of the service", "terms of the service", None),
        ("en", "it is waterproof", "waterproof", "nested"),
        ("en", "a waterproof jacket", "waterproof", "other"),
        ("en", "marine life", "marine", "other"),
        ("en", "by Albert Einstein", "albert", "other"),
        ("en", "by Albert Einstein", "einstein", "nested"),
        ("zh", "蚀刻槽", "蚀刻 槽", "nested"),
    ],
)
def test_span_types(language, text, span, expected):
    assert dict(list_spans(text, language)).get(span) == expected


WORDS = "coral reef waves marine destroy cutting damaged track good of the a is to not very first D 42 Type days ,"
word_lists = st.lists(st.sampled_from(WORDS.split()), max_size=12)


@given(word_lists, st.lists(st.sampled_from(WORDS.split()), min_size=24, max_size=24), word_lists)
def test_spans_depend_on_a_bounded_context(left, context, right):
    def find_marked_spans(words):
        return [span for span in list_spans(" ".join(words)) if "comet" in span[0]]

    middle = [*context[:12], "comet", *context[12:]]
    assert find_marked_spans([*left, *middle, *right]) == find_marked_spans(middle)
