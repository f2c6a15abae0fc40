from collections import Counter
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.index.count_matrix import (
    FIRST_POSITION,
    SUPPORT,
    WORD_IDS,
    CountMatrix,
    concatenate_rows,
    count_occurrences,
    merge_rows,
)

ROWS = st.lists(st.lists(st.integers(0, 5) | st.just(2**31 - 1)), max_size=6)


def count_rows(rows):
    term_ids = np.array([term_id for row in rows for term_id in row], np.int32)
    return count_occurrences(compute_offsets(np.array(list(map(len, rows)), int)), term_ids)


def list_entries(matrix):
    entries = list(zip(matrix.term_ids.tolist(), matrix.counts.tolist(), strict=True))
    return [entries[start:stop] for start, stop in pairwise(matrix.offsets)]


@given(ROWS)
def test_entries_are_in_order_of_first_occurrence(rows):
    matrix, first_indices = count_rows(rows)
    assert list_entries(matrix) == [list(Counter(row).items()) for row in rows]
    row_starts = np.cumsum([0, *map(len, rows)])
    expected = [row_starts[row_id] + row.index(term_id) for row_id, row in enumerate(rows) for term_id in Counter(row)]
    assert first_indices.tolist() == expected


@given(ROWS, ROWS)
def test_merged_rows_equal_the_counts_of_the_concatenated_rows(first, second):
    rows = first + second
    merged = merge_rows(concatenate_rows([count_rows(first)[0], count_rows(second)[0]]), np.arange(len(rows)) % 2, 3)
    expected = [[term_id for row in rows[parity::2] for term_id in row] for parity in (0, 1)] + [[]]
    assert list_entries(merged) == list_entries(count_rows(expected)[0])


def test_each_feature_has_its_merge_rule():
    features = {FIRST_POSITION: np.array([9, 4, 2]), SUPPORT: np.full(3, 100, np.int8), WORD_IDS: np.eye(3, dtype=int)}
    merged, _ = count_occurrences(np.array([0, 3]), np.array([7, 1, 7]), np.full(3, 2**30, np.int32), features)
    assert merged.counts.tolist() == [2**31, 2**30]
    assert {name: column.tolist() for name, column in merged.features.items()} == {
        FIRST_POSITION: [2, 4],
        SUPPORT: [200, 100],
        WORD_IDS: [[1, 0, 0], [0, 1, 0]],
    }


def test_filtering_and_row_selection_keep_features_aligned():
    matrix = count_rows([[1, 2, 2], [], [3, 1]])[0].add_feature(SUPPORT, np.arange(4))
    selected = matrix.filter_entries(matrix.term_ids != 1).take_rows(np.array([2, 1, 0]))
    assert (list_entries(selected), selected.features[SUPPORT].tolist()) == ([[(3, 1)], [], [(2, 2)]], [2, 1])


def test_remapping_preserves_negative_word_ids():
    matrix = CountMatrix(np.array([0, 1]), np.array([1]), np.array([1]), {WORD_IDS: np.array([[1, -5, 0, -1]])})
    remapped = matrix.remap_terms(np.array([10, 11]), np.array([20, 21]))
    assert (remapped.term_ids.tolist(), remapped.features[WORD_IDS].tolist()) == ([11], [[21, -5, 20, -1]])
