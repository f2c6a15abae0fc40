import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support.api import count_terms, count_text_terms

from tfidf_cli.analysis.plural_stemmer import PluralStemmer
from tfidf_cli.arrays.arrow import to_strings


def test_english_plurals():
    actual = count_text_terms("city cities cities box boxes movie movies child children lens len glass news")
    assert actual == {"cities": 3, "box": 2, "movie": 2, "child": 2, "lens": 1, "len": 1, "glass": 1, "news": 1}


def test_short_stem_is_not_a_plural():
    assert count_text_terms("gps gp cats cat") == {"gps": 1, "gp": 1, "cat": 2}


def test_term_is_shown_in_its_most_frequent_form_in_every_document():
    assert count_terms(["studying studying", "studied"], fold="stems") == [{"studying": 2}, {"studying": 1}]
    assert count_text_terms("comet comets", fold="none") == {"comet": 1, "comets": 1}


def test_latin_words_in_another_script_are_folded_as_english():
    assert count_text_terms("printer printers станция станции", language="ru") == {"printer": 2, "станция": 2}


def compute_reference_stem(word):
    if word == "bas":
        return "é"
    for suffix, replacement, min_stem_length in [("és", "a", 1), ("s", "", 3)]:
        if word.endswith(suffix) and len(word) - len(suffix) >= min_stem_length:
            return word.removesuffix(suffix) + replacement
    return word


@given(st.lists(st.text("abés", min_size=1, max_size=5)))
def test_plural_stemmer_prefers_whole_words_then_the_longest_suffix(texts):
    indices, stems = PluralStemmer("-s -\n-és -a 1\nbas é").stem(to_strings(texts), np.arange(len(texts)))
    actual = dict(enumerate(texts)) | dict(zip(indices.tolist(), stems.to_pylist(), strict=True))
    assert list(actual.values()) == list(map(compute_reference_stem, texts))
