import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.phrases import count_phrases, create_corpus, explain_phrase, rank_phrases


@pytest.mark.parametrize(
    ("language", "phrase"),
    [
        ("fr", "chemin de fer"),
        ("fr", "carte d'identité"),
        ("es", "base de datos"),
        ("pt", "banco de dados"),
        ("it", "tutela dell'ambiente"),
        ("nl", "raad van bestuur"),
        ("de", "künstliche intelligenz"),
        ("ru", "машинное обучение"),
        ("tr", "yapay zeka"),
        ("fi", "sininen ruusu"),
        ("zh", "深度学习模型"),
        ("zh", "深度學習模型"),
    ],
)
def test_repeated_phrase_ranks_first(language, phrase):
    assert count_phrases(f"{phrase}. {phrase}.", k=1, language=language) == {phrase: 2}


def test_phrase_count_exceeds_255():
    record = explain_phrase("red wine", "Red wine. " * 300)
    assert (record["count"], record["whole"], record["letters"]) == (300, 300, 2.75)


def test_count_and_df_include_nested_mentions():
    keyword = rank_phrases(["Heat waves, and marine heat waves", "Marine heat waves", "Coral"])[0]["heat waves"]
    assert (keyword["count"], keyword["df"]) == (2, 2)


def test_mentions_by_type():
    record = explain_phrase("track", "A track. A race track. A dirt track. We track.")
    assert (record["whole"], record["nested"], record["other"]) == (1, 2, 1)


@pytest.mark.parametrize(
    ("term", "expected"),
    [("comet", 5), ("electroencephalogram", 12), ("water", 2.5), ("comet water", 3.75), ("vitamin d", 7)],
)
def test_letters(term, expected):
    assert explain_phrase(term, term)["letters"] == expected


@pytest.mark.parametrize(
    ("term", "texts", "language", "expected"),
    [
        ("oslo", ["Oslo, and the port of Oslo"], "en", 2**0.5),
        ("nasa", ["NASA"], "en", 2),
        ("red sea", ["By the Red Sea"], "en", 1),
        ("mer rouge", ["Sur la Mer Rouge"], "fr", 2),
        ("neural network", ["A neural network (NN) or a neural network"], "en", 2),
        ("neural network", ["A neural network (GPU)"], "en", 1),
        ("neural network", ["A neural network", "NASA"], "en", 1),
    ],
)
def test_names(term, texts, language, expected):
    assert explain_phrase(term, *texts, language=language)["name"] == pytest.approx(expected)


def test_no_phrase_crosses_the_members_of_a_group():
    corpus = create_corpus(["goat cheese and red", "wine"], groups=["a", "a"], formula="sklearn")
    assert [record["position"] for record in corpus.explain("wine")] == [0]
    assert not list(corpus.explain("red wine"))


SENTENCES = ["coral reef", "marine heat waves", "not safe", "type 2 diabetes", "we track storms", "terms of service"]


@given(st.lists(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4).map(". ".join), min_size=1, max_size=4))
def test_counts_add_up_across_members(texts):
    (group,) = rank_phrases(texts, groups=["a"] * len(texts), formula="sklearn", language="en")
    assert {term: keyword["count"] for term, keyword in group.items()} == count_phrases(
        ".\n".join(texts), language="en"
    )
