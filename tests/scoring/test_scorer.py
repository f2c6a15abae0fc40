import math
from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import chi2_contingency

from tfidf_cli import Corpus
from tfidf_cli.scoring.scorer import compute_norms

BAGS = st.lists(st.lists(st.sampled_from(["ash", "elm", "fir", "oak", "yew"]), max_size=30), min_size=2, max_size=5)


def compute_reference_g2(term, group, rest):
    table = np.array([[side[term], side.total() - side[term]] for side in (group, rest)])
    if not (table.sum(0).all() and table.sum(1).all()):
        return 0
    g2 = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    return math.copysign(g2, np.linalg.det(table))


def assert_keyness(result, groups, rests):
    for record, group, rest in zip(result, groups, rests, strict=True):
        actual = {keyword["term"]: keyword["score"] for keyword in record["keywords"]}
        assert actual == approx({term: compute_reference_g2(term, group, rest) for term in group}, rel=1e-9, abs=1e-12)


@given(BAGS)
def test_keyness_equals_scipy_g2(bags):
    corpus = Corpus.from_texts(map(" ".join, bags), groups=range(len(bags)), analyzer="whitespace", jobs=1)
    groups = list(map(Counter, bags))
    assert_keyness(corpus.top(None), groups, [sum(groups, Counter()) - group for group in groups])


def test_keyness_compares_with_the_whole_background():
    reference, texts = "ash ash ash elm elm oak oak oak oak", ["ash elm elm elm fir", "oak ash"]
    background = Corpus.from_texts([reference]).to_background()
    corpus = Corpus.from_texts(texts, groups=[*"ab"], background=background, formula="keyness")
    assert_keyness(corpus.top(None), [Counter(text.split()) for text in texts], [Counter(reference.split())] * 2)
    record = next(iter(corpus.explain("elm")))
    assert (record["rest_count"], record["rest_length"], record["expected"]) == (2, 9, approx(5 * 5 / 14))


def test_arithmetic_names_private_variables_and_the_clamped_df():
    corpus = Corpus.from_texts(["comet moon"])
    assert corpus.explain("comet", tf="max", idf="plain", log_base=2, norm="none").arithmetic == {
        "tf": "{count} / {_largest_count}",
        "idf": "log2({n} / {df})",
        "score": "{tf} × {idf} / {norm}",
    }
    unseen = Corpus.from_texts(["star"], background=corpus.to_background()).explain("star", idf="plain")
    assert unseen.arithmetic["idf"] == "ln({n} / max({df}, 1))"
    assert "norm" in unseen.arithmetic


def test_norms_treat_zero_as_one():
    weights, offsets = np.array([3.0, -4.0, 0.0]), np.array([0, 2, 2, 3])
    actual = [compute_norms(weights, offsets, norm).tolist() for norm in ("l1", "l2", "none")]
    assert actual == [[7, 1, 1], [5, 1, 1], [1, 1, 1]]


def test_background_of_empty_documents_has_mean_length_one():
    corpus = Corpus.from_texts(["comet"], background=Corpus.from_texts([""]).to_background())
    assert [record["tf"] for record in corpus.explain("comet", formula="bm25")] == [1 / 2.5]


def test_keyness_search_sums_the_scores_of_the_query_terms():
    corpus = Corpus.from_texts(["ash ash elm oak", "oak oak fir"], groups=[*"ab"], formula="keyness")
    expected = sum(record["score"] for term in ("ash", "elm") for record in corpus.explain(term))
    assert [record["score"] for record in corpus.search("ash elm")] == approx([expected])
