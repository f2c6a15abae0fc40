import pytest
from support.api import count_text_terms


@pytest.mark.parametrize(
    "gap", [". ", ", ", " - ", "\n\n", "\r\n \r\n", " 42 ", "’s ", " — ", "。", " https://a.org ", "/", "<br>"]
)
def test_no_ngram_crosses_a_break(gap):
    assert count_text_terms(f"red wine{gap}goat cheese", ngrams="2-3") == {"red wine": 1, "goat cheese": 1}


@pytest.mark.parametrize("gap", ["  ", "\n", "\r\n\t", "\u00a0"])
def test_white_space_is_not_a_break(gap):
    assert count_text_terms(f"red{gap}wine", ngrams=2) == {"red wine": 1}


def test_stop_words_occur_only_inside_an_ngram():
    assert count_text_terms("the terms of service; term of services; terms of service", ngrams="2-3") == {
        "terms of service": 3
    }


def test_chinese_ngrams_have_no_spaces():
    assert count_text_terms("Python机器学习", ngrams=2) == {"python机器": 1, "机器学习": 1}
