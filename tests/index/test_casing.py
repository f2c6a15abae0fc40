import pytest
from support.api import count_terms, count_text_terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rockets are costly. The rockets of NASA, and Gutenberg. An iPhone.", "rockets costly NASA Gutenberg iPhone"),
        ("NASA waits. Comets fly", "NASA waits comets fly"),
        ("an Apple, an apple", "apple"),
        ("an Apple, the Apple, an apple. Apple. Apple", "Apple"),
        ("Apple. Apple. Apple, the Apple, an apple", "apple"),
        ("a Window, the windows, some windows", "windows"),
    ],
)
def test_term_has_its_most_frequent_mid_sentence_case(text, expected):
    assert sorted(count_text_terms(text, case="original")) == sorted(expected.split())


def test_case_is_the_same_in_every_document_and_changes_no_count(set_shard_size):
    set_shard_size(20)
    assert count_terms(["the NASA budget", "a nasa rocket", "by NASA"], case="original") == [
        {"NASA": 1, "budget": 1},
        {"NASA": 1, "rocket": 1},
        {"NASA": 1},
    ]


def test_corpus_of_several_languages():
    assert (
        count_terms(["It is the NASA that we have", "Er ist nicht mit der NASA"], case="original") == [{"NASA": 1}] * 2
    )


def test_ngrams_and_turkish():
    assert count_text_terms("in New York", ngrams=2, case="original") == {"New York": 1}
    assert count_text_terms("bu Isparta ve İzmir'de", language="tr", case="original") == {"Isparta": 1, "İzmir": 1}
