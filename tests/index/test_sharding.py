"""Results do not depend on how the input is divided into batches, fragments and merges."""

import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from support.analysis import FRAGMENTS, TEXTS
from support.api import compute_scores, count_terms

from tfidf_cli import Corpus
from tfidf_cli.index import row_merging, vocabulary

OPTIONS = [
    {},
    {"ngrams": "1-3"},
    {"phrases": True},
    {"tags": True},
    {"fold": "stems", "case": "original", "tf": "positional"},
    {"stop_words": ["oak elm"], "keep_words": ["red wine"]},
    {"analyzer": "sklearn", "ngrams": 2},
]
# Joined, these are longer than four batches of 150 bytes, and so are split into fragments.
LONG_TEXT = st.lists(
    st.sampled_from([*FRAGMENTS, *["red wine ", "oak elm ", "coral reef "] * 8]), min_size=300, max_size=400
)


@given(TEXTS, st.sampled_from([150, 400, 1 << 20]))
def test_scores_and_ranks_equal_a_counter_loop(set_shard_size, texts, shard_size):
    set_shard_size(shard_size)
    bags = [Counter(text.lower().split()) for text in texts]
    df = Counter(term for bag in bags for term in bag)
    for actual, bag in zip(compute_scores(texts, analyzer="whitespace", formula="raw"), bags, strict=True):
        assert actual == approx({term: count * math.log10(len(bags) / df[term]) for term, count in bag.items()})
        assert list(actual) == sorted(bag, key=lambda term: -actual[term])


def assert_independent_of_shard_size(set_shard_size, texts, **options):
    results = []
    for shard_size in [1 << 20, 150]:
        set_shard_size(shard_size)
        results.append(list(Corpus.from_texts(texts, language="en", jobs=1, **options).top(None)))
    assert results[0] == results[1]


@given(TEXTS, st.sampled_from(OPTIONS), st.booleans())
def test_batch_boundaries_change_nothing(set_shard_size, texts, options, is_grouped):
    groups = [index % 3 for index in range(len(texts))] if is_grouped else None
    assert_independent_of_shard_size(set_shard_size, texts, groups=groups, **options)


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@settings(max_examples=6)
@given(fragments=LONG_TEXT)
def test_fragment_boundaries_change_nothing(set_shard_size, options, fragments):
    assert_independent_of_shard_size(set_shard_size, ["".join(fragments)], **options)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("volcano,glacier,", {}, {"volcano": 500, "glacier": 500}),
        ("火山。冰川。", {}, {"火山": 500, "冰川": 500}),
        ("red wine ", {"ngrams": 2}, {"red wine": 500, "wine red": 499}),
        ("all rights reserved comet ", {"stop_words": ["all rights reserved"]}, {"comet": 500}),
    ],
)
def test_fragmented_document_has_exact_counts(set_shard_size, text, options, expected):
    set_shard_size(157)
    assert count_terms([text * 500], jobs=1, **options) == [expected]


@pytest.mark.parametrize("options", [{}, {"ngrams": "1-2"}, {"phrases": True}, {"per": "folder"}], ids=str)
def test_early_merges_change_nothing(write_files, set_shard_size, monkeypatch, reference_texts, options):
    write_files({f"docs/{index % 3}/{index}.txt": text for index, text in enumerate(reference_texts)})
    expected = list(Corpus("docs", language="en", **options).top(20))
    set_shard_size(10_000)
    monkeypatch.setattr(vocabulary, "MIN_MERGE_SIZE", 100)
    monkeypatch.setattr(row_merging, "_MIN_ENTRIES_PER_MERGE", 100)
    monkeypatch.setattr(row_merging, "_ENTRIES_PER_SHARD", 100)
    assert list(Corpus("docs", language="en", jobs=1, **options).top(20)) == expected


def test_no_ngram_crosses_the_members_of_a_group():
    assert count_terms(["red wine", "goat", "cheese red wine"], groups=[*"aba"], ngrams=2) == [
        {"red wine": 2, "cheese red": 1},
        {},
    ]
