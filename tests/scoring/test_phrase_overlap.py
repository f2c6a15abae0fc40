from collections import Counter
from statistics import geometric_mean, mean

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.index.count_matrix import WORD_IDS, CountMatrix
from tfidf_cli.index.phrase_counts import LINK_ID, PADDING_ID
from tfidf_cli.scoring.phrase_overlap import WordSets

NUMBER_ID = -9
tails = st.lists(st.sampled_from([0, 1, 2, 3, LINK_ID, NUMBER_ID]), max_size=3).filter(
    lambda ids: ids[-1:] != [LINK_ID]
)
phrases = st.builds(lambda first, tail: [first, *tail], st.integers(0, 3), tails)
documents = st.lists(st.lists(st.tuples(phrases, st.integers(1, 4)), max_size=6), min_size=1, max_size=3)
WORD_SCORES = {0: 2.0, 1: 0.5, 2: -1.0}


def create_word_sets(rows):
    word_ids = np.array([(ids + [PADDING_ID] * 3)[:4] for row in rows for ids, _ in row], np.int32).reshape(-1, 4)
    ones = np.ones(len(word_ids), np.int32)
    counts = CountMatrix(compute_offsets(np.array(list(map(len, rows)))), ones, ones, {WORD_IDS: word_ids})
    term_ids = np.tile(list(WORD_SCORES), len(rows))
    return WordSets.create(counts, CountMatrix(np.arange(len(rows) + 1) * len(WORD_SCORES), term_ids, term_ids))


@given(documents)
def test_sets_equal_a_reference_loop(rows):
    word_sets = create_word_sets(rows)
    entries = [(i, Counter(ids) - Counter([LINK_ID] * 4), value) for i, row in enumerate(rows) for ids, value in row]
    values = np.array([value for *_, value in entries], float)
    maxima, sums, duplicates = [], [], []
    for index, (row, members, _) in enumerate(entries):
        neighbors = [(i, other, value) for i, (other_row, other, value) in enumerate(entries) if other_row == row]
        maxima.append(max((value for _, other, value in neighbors if members < other), default=0))
        equal = {i: value for i, other, value in neighbors if other == members}
        sums.append(sum(equal.values()))
        duplicates.append(max(equal, key=equal.get) != index)
    assert word_sets.compute_superset_maximum(values).tolist() == maxima
    assert word_sets.reduce_sets(np.add, values).tolist() == sums
    assert word_sets.find_duplicates(values).tolist() == duplicates


@given(documents)
def test_word_score_is_geometric_unless_a_score_is_not_positive(rows):
    scores = [[WORD_SCORES.get(word, 0) for word in ids if word >= 0] for row in rows for ids, _ in row]
    expected = [geometric_mean(values) if min(values) > 0 else mean(values) for values in scores]
    actual = create_word_sets(rows).average_word_scores(np.tile(list(WORD_SCORES.values()), len(rows)))
    assert actual.tolist() == approx(expected)
