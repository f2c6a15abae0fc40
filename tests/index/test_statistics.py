import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfidf_cli import Corpus, EmptyCorpusError
from tfidf_cli.arrays.arrow import to_strings
from tfidf_cli.index.statistics import sort_terms_descending


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_df": "10%"}, ["comet", "star"]),
        ({"min_df": 3}, ["comet", "star"]),
        ({"min_df": "10.1%"}, ["star"]),
        ({"min_df": 4}, ["star"]),
        ({"max_df": 0.1}, ["comet"]),
        ({"max_df": 29}, ["comet"]),
        ({"max_terms": 1}, ["star"]),
        ({"max_df": 29, "max_terms": 1}, ["comet"]),
    ],
)
def test_df_limits_are_inclusive_and_exact(options, expected):
    assert Corpus.from_texts(["comet star"] * 3 + ["star"] * 27, **options).matrix().terms == expected


def test_max_terms_breaks_ties_by_code_point():
    assert Corpus.from_texts(["zebra zebra yak mole newt"], max_terms=2).matrix().terms == ["mole", "zebra"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_df": 3}, "--min-df 3 leaves no term: terms occur in 1 to 2 of 3 documents"),
        ({"max_df": 0}, "--max-df 0 leaves no term"),
        ({"min_df": 3, "groups": [*"aab"]}, "terms occur in 1 to 2 of 3 members of groups"),
    ],
)
def test_limits_that_remove_every_term_are_an_error(options, message):
    corpus = Corpus.from_texts(["comet star", "comet", "moon"], **options)
    for method in (corpus.top, corpus.terms, corpus.matrix, corpus.to_background):
        with pytest.raises(EmptyCorpusError, match=message):
            method()
    assert "is removed by" in corpus.explain("comet").reason


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.text("abé"))), st.none() | st.integers(1, 5))
def test_terms_sort_by_columns_then_by_code_point(terms, k):
    columns = [np.array([term[index] for term in terms], int) for index in (0, 1)]
    actual = sort_terms_descending(np.arange(len(terms)), columns, to_strings([term[2] for term in terms]), k)
    assert [terms[index] for index in actual] == sorted(terms, key=lambda term: (-term[0], -term[1], term[2]))[:k]
