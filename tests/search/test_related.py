"""`related` must equal `similar` for every document."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfidf_cli import Corpus, UsageError
from tfidf_cli.search import related

WORDS = ["ash", "elm", "fir", "oak", "yew", "pine", "lime", "teak", "palm"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join), min_size=1, max_size=14)
# `classic` gives zero weights.
FORMULAS = [{}, {"formula": "classic"}, {"formula": "bm25"}]


def compute_expected(corpus, k, min_score, **formula):
    return [
        {"document": str(number), "rank": match["rank"], "related": match["document"]}
        | {"score": match["score"], "terms": match["terms"]}
        for number in range(1, len(corpus) + 1)
        for match in corpus.similar(number, k, **formula)
        if min_score is None or match["score"] >= min_score - 1e-12
    ]


@pytest.fixture(params=[0, 10**6], ids=["filter", "scan"])
def candidate_method(request, monkeypatch):
    monkeypatch.setattr(related, "_FILTER_COST", request.param)


@settings(max_examples=25)
@given(TEXTS, st.sampled_from([1, 2, 5, None]), st.sampled_from([None, 0, 0.5, 0.9]), st.sampled_from(FORMULAS))
def test_equals_similar(candidate_method, texts, k, min_score, formula):
    corpus = Corpus.from_texts(texts, language="en")
    assert list(corpus.related(k, min_score, **formula)) == compute_expected(corpus, k, min_score, **formula)


@pytest.mark.parametrize("min_score", [None, 0.4])
def test_equals_similar_on_real_text_in_small_blocks(candidate_method, reference_texts, monkeypatch, min_score):
    for name in ["_BLOCK_SIZE", "_MAX_POSTINGS", "_MAX_SCAN_CELLS", "_MAX_TABLE_CELLS", "_MAX_PRODUCTS"]:
        monkeypatch.setattr(related, name, 500)
    corpus = Corpus.from_texts([text for text in "".join(reference_texts).split("\n\n") if len(text) > 80][:80])
    expected = compute_expected(corpus, 3, min_score)
    assert len(expected) > 10
    assert list(corpus.related(3, min_score)) == expected


def test_negative_score_ranks_above_no_shared_term(candidate_method):
    texts = ["ash ash ash elm", "ash elm elm elm", "fir", "yew", "oak"]
    corpus = Corpus.from_texts([*texts, "ash " * 30 + "elm"], groups=range(1, 7))
    expected = compute_expected(corpus, 2, None, formula="keyness")
    assert min(record["score"] for record in expected) < 0
    assert list(corpus.related(2, formula="keyness")) == expected


def test_min_score_of_one_finds_every_duplicate(reference_texts):
    records = Corpus.from_texts(list(dict.fromkeys(reference_texts))[:20] * 2).related(None, 1)
    assert [int(record["related"]) for record in records] == [*range(21, 41), *range(1, 21)]


def test_work_is_linear_in_the_number_of_duplicates(candidate_method, monkeypatch):
    pair_counts, select_best = [], related.NeighborSearch._select_best

    def count_pairs(search, pairs, scores):
        pair_counts.append(len(scores))
        return select_best(search, pairs, scores)

    monkeypatch.setattr(related.NeighborSearch, "_select_best", count_pairs)
    records = list(Corpus.from_texts([f"order x{number} failed" for number in range(1000)]).related(2))
    assert [record["related"] for record in records[:8]] == ["2", "3", "1", "3", "1", "2", "1", "2"]
    assert 2000 <= sum(pair_counts) <= 15_000


def test_result_without_pairs_has_columns():
    table = Corpus.from_texts(["comet", "garden", ""]).related().to_arrow()
    assert (table.column_names, len(table)) == (["document", "rank", "related", "score", "terms"], 0)


@pytest.mark.parametrize("min_score", [90, -2, float("nan"), "0.9"])
def test_invalid_min_score_is_rejected(min_score):
    with pytest.raises(UsageError, match="--min-score"):
        Corpus.from_texts(["comet"]).related(min_score=min_score)
