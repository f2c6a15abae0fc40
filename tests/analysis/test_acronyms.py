import pytest
from support.api import count_text_terms

from tfidf_cli import Corpus


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The WHO and the US fund an IT project. Who told us about it?", "WHO US fund IT project"),
        ("US", "US"),
        ("China, US, UK", "china US uk"),
        ("the US GDP", "US gdp"),
        ("US GDP grew", "US gdp grew"),
        ("The US IT sector and the NHS IT system", "IT US sector nhs system"),
        ("I do NOT LIKE IT at 10 AM, or just LOVE IT more", "love"),
        ("A US court", "US court"),
        ("WHO IS THE OWNER OF IT", "owner"),
        ("so WHO IS the owner", "owner"),
        ("I LOVE IT so much", "love"),
        ("IT WORKS!", "works"),
        ("This is NOT good, THE end", "good end"),
    ],
)
def test_acronyms(text, expected):
    assert list(count_text_terms(text)) == expected.split()


def test_only_a_stop_word_keeps_its_upper_case():
    assert count_text_terms("GPU gpu at MIT") == {"gpu": 2, "mit": 1}
    assert count_text_terms("Sie studiert am MIT mit ihm", language="de") == {"studiert": 1, "MIT": 1}


def test_acronym_is_one_term_across_languages():
    corpus = Corpus.from_texts(["Researchers at MIT and the lab", "Die Forscher am MIT sind nicht mit uns"])
    assert next(iter(corpus.terms()))["df"] == 2


def test_only_an_upper_case_entry_stops_an_acronym():
    assert count_text_terms("the US and the WHO", stop_words=["us", "WHO"]) == {"US": 1}


def test_search_distinguishes_an_acronym_from_the_stop_word():
    corpus = Corpus.from_texts(["Who is the owner of the clinic?", "The WHO runs the clinic."])
    assert [match["document"] for match in corpus.search("WHO")] == ["2"]
