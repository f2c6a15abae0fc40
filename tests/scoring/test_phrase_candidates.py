from hypothesis import given
from hypothesis import strategies as st
from support.api import count_text_terms
from support.phrases import count_phrases, rank_phrases


def test_part_of_a_phrase_must_repeat():
    counts = count_phrases("Solar wind speed, and the solar wind data")
    assert {term for term in counts if " " in term} == {"solar wind speed", "solar wind data", "solar wind"}


def test_phrase_with_a_link_must_repeat():
    assert "terms of service" not in count_phrases("The terms of service")
    assert count_phrases("The terms of service, and the terms of service", k=1) == {"terms of service": 2}


def test_no_phrase_has_a_word_twice():
    assert count_phrases("King of kings. King of kings. Pizza pizza, pizza pizza.").keys() == {"king", "pizza"}


def test_df_limits_apply_to_phrases():
    texts = ["Red wine, goat cheese", "Red wine, fresh bread"]
    assert [list(terms) for terms in rank_phrases(texts, 1, min_df=2)] == [["red wine"], ["red wine"]]
    assert [list(terms) for terms in rank_phrases(texts, 1, max_df=1)] == [["goat cheese"], ["fresh bread"]]


def test_phrase_needs_one_word_within_the_df_limits():
    first, _ = rank_phrases(["Red wine, red cheese", "Wine, red"], max_df=1)
    assert list(first) == ["red cheese", "cheese"]


@given(st.text(max_size=60), st.sampled_from(["auto", "de", "fr", "tr", "ru", "zh"]), st.booleans())
def test_every_word_is_a_candidate(text, language, tags):
    assert count_phrases(text, language=language, tags=tags).keys() >= count_text_terms(text, language=language).keys()
