"""`explain`: term lookup, and the reason that a term has no score."""

import pytest

from tfidf_cli import Corpus

TEXTS = ["The comet and its tails", "comet moon", "garden hose"]


def test_term_is_analyzed_like_the_documents():
    (record,) = Corpus.from_texts(TEXTS).explain("TAIL")
    assert (record["term"], record["length"], record["n"], record["rank"]) == ("tails", 2, 3, 1)


@pytest.mark.parametrize(
    ("term", "options", "expected_reason"),
    [
        ("The", {}, "is a stop word in English (en); --keep-words"),
        ("moons", {"stop_words": ["moon"]}, "--stop-words"),
        ("1984", {}, "numbers"),
        ("?", {}, "punctuation"),
        ("moon", {"min_df": 2}, "--min-df 2: it is in 1 of 3"),
        ("comet", {"max_df": "50%"}, "--max-df 50%"),
        ("garden hose", {}, "--ngrams 2"),
        ("comet", {"ngrams": 2}, "try --ngrams 1"),
        ("the comet", {"ngrams": "1-2"}, "starts or ends with a stop word"),
        ("R", {}, "--keep-words keeps it"),
        ("vitamin d", {}, "try --phrases"),
        ("vitamin d", {"phrases": True}, "is not a phrase of any document"),
        ("not bright", {"tags": True}, "is not a phrase of any document"),
        ("the", {"phrases": True}, "is a stop word"),
        ("hose", {"keep_words": ["Garden hose"]}, "--keep-words entry “Garden hose”"),
        ("will", {"keep_words": ["will"], "stop_words": ["will"]}, "is in no document"),
        ("moon", {"groups": "a a b".split(), "min_df": 2}, "it is in 1 of 3 members"),
        ("commet", {}, "nearest in spelling: comet"),
    ],
)
def test_reason_for_missing_score(term, options, expected_reason):
    result = Corpus.from_texts(TEXTS, **options).explain(term)
    assert list(result) == []
    assert expected_reason in result.reason


def test_dissimilar_term_has_no_suggestion():
    assert Corpus.from_texts(TEXTS).explain("carpet").reason == "“carpet” is in no document"


SPANISH = "El perro de la casa es muy grande y no come con los gatos."
ENGLISH = "It is the dog of the house, and it does not eat with the cats. "


@pytest.mark.parametrize(
    ("texts", "term", "expected"),
    [
        ([ENGLISH, SPANISH], "los", "in Spanish (es);"),
        ([ENGLISH, SPANISH], "no", "in English (en) and Spanish (es);"),
        ([ENGLISH * 3 + SPANISH], "los", "in Spanish (es);"),
        (["猫坐在我的床上"], "的", "in language zh;"),
    ],
)
def test_stop_word_reason_names_the_language(texts, term, expected):
    assert f"is a stop word {expected}" in Corpus.from_texts(texts).explain(term).reason


def test_part_of_a_phrase_has_no_score():
    reason = Corpus.from_texts(["A supermassive black hole grew."], tags=True).explain("black hole").reason
    assert "not as a phrase of its own" in reason


@pytest.mark.parametrize(
    ("term", "options", "expected"),
    [
        ("WHO", {}, "WHO"),
        ("new  york", {"keep_words": ["New York"]}, "new york"),
        ("isn't waterproof", {"phrases": True}, "not waterproof"),
    ],
)
def test_special_terms_are_found(term, options, expected):
    (record,) = Corpus.from_texts(["The WHO met in New York. The tent is not waterproof."], **options).explain(term)
    assert record["term"] == expected


def test_lower_case_spelling_finds_an_acronym():
    assert [record["term"] for record in Corpus.from_texts(["The WHO met."]).explain("who")] == ["WHO"]
