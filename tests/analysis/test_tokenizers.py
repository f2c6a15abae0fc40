import pytest
from support.api import count_text_terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("O’Neill o'neill O'Neill's O'NEILL'S", {"o'neill": 4}),
        ("covid-19 snake_case _italic_ __init__", {"covid-19": 1, "snake_case": 1, "italic": 1, "init": 1}),
        ("(node.js), C++/C#; c++17! oak++", {"node.js": 1, "c++": 1, "c#": 1, "c++17": 1, "oak": 1}),
        ("loud.The fan--quiet... 1.Preface", {"loud": 1, "fan": 1, "quiet": 1, "preface": 1}),
        ("sunny😀beach ❤️ harbour", {"sunny": 1, "beach": 1, "harbour": 1}),
        ("مَكْتَبَة पुस्तकालय", {"مَكْتَبَة": 1, "पुस्तकालय": 1}),
        ("AT&T's at&t R&amp;D S&P500", {"at&t": 2, "r&d": 1, "s&p500": 1}),
        ("black&white salt&oil", {"black": 1, "white": 1, "salt": 1, "oil": 1}),
    ],
)
def test_standard_tokenizer(text, expected):
    assert count_text_terms(text) == expected


def test_elisions_are_split_from_words_but_stay_in_ngrams():
    assert count_text_terms("chef d'état, L’état", language="fr", ngrams="1-3") == {
        "état": 2,
        "chef": 1,
        "chef d'état": 1,
    }


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [("tr", "İzmir'de", "izmir"), ("fr", "chante-t-elle", "chante"), ("pt", "vende-se", "vende")],
)
def test_clitics_are_removed(language, text, expected):
    assert count_text_terms(text, language=language) == {expected: 1}
