import pytest
from support.api import count_text_terms

from tfidf_cli import UsageError


def test_stop_words_are_folded_and_stop_phrases_are_removed_in_place():
    text = "Printers jam. All rights reserved. Human rights, reserved seats"
    actual = count_text_terms(text, stop_words=["PRINTER", "all rights reserved.", "", "!"])
    assert actual == {"jam": 1, "human": 1, "rights": 1, "reserved": 1, "seats": 1}


def test_stop_phrases_can_overlap():
    assert count_text_terms("New York Times crossword", stop_words=["new york", "york times"]) == {"crossword": 1}


def test_stop_phrase_does_not_cross_punctuation():
    assert count_text_terms("new, york", stop_words=["new york"]) == {"new": 1, "york": 1}


def test_entries_on_one_line():
    assert count_text_terms("printer toner cable jam", stop_words=["printer, toner;cable"]) == {"jam": 1}
    with pytest.raises(UsageError, match="a line of its own"):
        count_text_terms("printer", stop_words=["word " * 51])
