"""Scores against worked examples, and against the reference implementation of each formula."""

import json
import math
from pathlib import Path

import bm25s
import pytest
from pytest import approx
from sklearn.feature_extraction.text import TfidfVectorizer
from support.api import compute_scores

from tfidf_cli import Corpus, UsageError
from tfidf_cli.scoring.formulas import FORMULAS, IDF

# N = 3, mean L = 3. In the first document L = 4, and "comet" has c = 2 and df = 1.
SKY = ["comet comet moon star", "moon star", "star planet planet"]


@pytest.mark.parametrize(
    ("formula", "comet", "star"),
    [
        ("sklearn", 0.901008, 0.266075),
        ("classic", 2 / 4 * math.log(3), 0),
        ("raw", 2 * math.log10(3), 0),
        ("smooth", 2 / 4 * math.log10(4 / 2), 0),
        ("plus-one", 2 / 4 * math.log(3 / 2), 1 / 4 * math.log(3 / 4)),
        ("gensim", 0.983396, 0),
        ("bm25", 2 / 3.875 * math.log(1 + 2.5 / 1.5), 1 / 2.875 * math.log(1 + 0.5 / 3.5)),
    ],
)
def test_worked_example(formula, comet, star):
    actual = compute_scores(SKY, formula=formula)[0]
    assert (actual["comet"], actual["star"]) == approx((comet, star), abs=1e-6)


def test_smooth_formula_on_the_tutorial_sentences():
    actual = compute_scores(
        ["The cat sat on my bed", "The dog sat on my knees"], formula="smooth", analyzer="whitespace"
    )
    assert actual[0] == approx({"cat": 0.0293485, "bed": 0.0293485, "the": 0, "sat": 0, "on": 0, "my": 0}, abs=1e-7)


@pytest.mark.parametrize(
    ("tf", "moon"),
    {"count": 1, "relative": 0.25, "max": 0.5, "log": 1, "binary": 1, "augmented": 0.75, "bm25": 1 / 2.875}.items(),
)
def test_each_tf(tf, moon):
    assert compute_scores(SKY, tf=tf, idf="none", norm="none")[0]["moon"] == approx(moon)


def test_length_and_largest_count_precede_the_df_limits_and_the_norm_follows_them():
    assert compute_scores(SKY, min_df=2, tf="relative", idf="none", norm="none")[0] == {"moon": 0.25, "star": 0.25}
    assert compute_scores(SKY, min_df=2, tf="max", idf="none", norm="none")[0] == {"moon": 0.5, "star": 0.5}
    assert compute_scores(SKY, min_df=2, idf="none", norm="l1")[0] == {"moon": 0.5, "star": 0.5}


@pytest.mark.parametrize(
    ("options", "sklearn_options"),
    [
        ({}, {}),
        ({"tf": "log", "norm": "l1"}, {"sublinear_tf": True, "norm": "l1"}),
        ({"tf": "binary", "idf": "sklearn-unsmoothed"}, {"binary": True, "smooth_idf": False}),
        ({"ngrams": (2, 3), "min_df": 2, "max_df": 0.4}, {"ngram_range": (2, 3), "min_df": 2, "max_df": 0.4}),
        ({"ngrams": "1-2", "stop_words": ["the", "of"]}, {"ngram_range": (1, 2), "stop_words": ["the", "of"]}),
    ],
)
def test_matrix_equals_scikit_learn(reference_texts, set_shard_size, options, sklearn_options):
    set_shard_size(100_000)
    matrix = Corpus.from_texts(reference_texts, analyzer="sklearn", **options).matrix()
    vectorizer = TfidfVectorizer(**sklearn_options)
    expected = vectorizer.fit_transform(reference_texts)
    assert matrix.terms == vectorizer.get_feature_names_out().tolist()
    assert abs(matrix.to_scipy() - expected).max() < 1e-12


def test_scores_equal_gensim():
    with open(Path(__file__).parents[1] / "fixtures/gensim-4.4.jsonl") as file:
        recorded = list(map(json.loads, file))
    rows = compute_scores([document["text"] for document in recorded], formula="gensim", analyzer="whitespace")
    for actual, document in zip(rows, recorded, strict=True):
        assert {term: score for term, score in actual.items() if score} == approx(document["scores"], rel=1e-9)


@pytest.mark.parametrize("query", ["exception handler", "the loop loop", "class zzzz"])
def test_search_scores_equal_bm25s(reference_texts, set_shard_size, query):
    set_shard_size(50_000)
    retriever = bm25s.BM25(dtype="float64")
    retriever.index([text.lower().split() for text in reference_texts], show_progress=False)
    expected = {str(number): score for number, score in enumerate(retriever.get_scores(query.split()), 1) if score}
    actual = list(Corpus.from_texts(reference_texts, analyzer="whitespace").search(query, None))
    assert {record["document"]: record["score"] for record in actual} == approx(expected, rel=1e-9)
    assert [record["score"] for record in actual] == sorted((record["score"] for record in actual), reverse=True)


def test_c_tf_idf():
    actual = compute_scores([*SKY, "moon"], groups=[*"abcc"], formula="c-tf-idf")
    assert actual[2] == approx({"planet": 2 / 4 * math.log(2.5), "star": math.log(2) / 4, "moon": math.log(2) / 4})


def test_positional_tf_counts_stop_words_and_is_capped():
    options = {"tf": "positional", "idf": "none", "norm": "none"}
    first, second = compute_scores(["comet of the moon moon", "the " * 999 + "comet moon star"], **options)
    assert first == approx({"comet": 1, "moon": 2 * math.sqrt(20 / 23)})
    assert second == approx({"comet": math.sqrt(20 / 1019), "moon": math.sqrt(20 / 1020), "star": math.sqrt(20 / 1020)})
    assert compute_scores(SKY, formula="positional") == compute_scores(SKY, tf="positional") != compute_scores(SKY)


def test_positional_search_ignores_the_order_of_the_query():
    corpus = Corpus.from_texts(["sun " * 9 + "comet", "comet" + " sun" * 9, "moon"], formula="positional")
    assert [record["document"] for record in corpus.search("comet")] == ["2", "1"]
    assert list(corpus.search("comet and the moon")) == list(corpus.search("moon comet"))


@pytest.mark.parametrize(
    ("groups", "options", "message"),
    [
        (None, {"formula": "c-tf-idf"}, "--formula c-tf-idf requires groups"),
        ([*"aab"], {"formula": "keyness", "norm": "l2"}, "--formula keyness does not accept --norm"),
        ([*"aab"], {"idf": "class-based"}, "--idf cannot be 'class-based'"),
    ],
)
def test_invalid_use_of_group_formulas(groups, options, message):
    with pytest.raises(UsageError, match=message):
        Corpus.from_texts(SKY, groups=groups, **options)


def test_notation_is_a_format_string():
    assert IDF["plain"].text == "log({n} / {df})"
    assert FORMULAS["c-tf-idf"].text == "{count} / {length} × ln(1 + floor({mean_length}) / {total_count})"
    assert "G²" in FORMULAS["keyness"].text
