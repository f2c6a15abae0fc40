from itertools import groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tfidf_cli.arrays.ragged import (
    any_per_row,
    compute_offsets,
    compute_row_ids,
    concatenate_ranges,
    count_at_most,
    find_run_starts,
    pack_pair,
    reduce_rows,
    sort_stably,
    unpack_pair,
)

VALUES = st.integers(0, 3) | st.just(2**31 - 1)


@given(st.lists(st.lists(VALUES, max_size=5), max_size=6))
def test_row_operations_equal_python_loops(rows):
    lengths = np.array(list(map(len, rows)), int)
    offsets, values = compute_offsets(lengths), np.array([value for row in rows for value in row], int)
    assert reduce_rows(np.add, values, offsets).tolist() == list(map(sum, rows))
    assert any_per_row(values > 1, offsets).tolist() == [any(value > 1 for value in row) for row in rows]
    assert compute_row_ids(offsets).tolist() == [index for index, row in enumerate(rows) for _ in row]
    assert concatenate_ranges(offsets[:-1], lengths).tolist() == list(range(len(values)))


@given(st.lists(VALUES))
def test_sorting_packing_and_runs_equal_python_loops(items):
    values = np.array(items, int)
    assert sort_stably(values)[0].tolist() == sorted(range(len(items)), key=items.__getitem__)
    assert [part.tolist() for part in unpack_pair(pack_pair(values, values[::-1]))] == [items, items[::-1]]
    assert count_at_most(np.sort(values), np.arange(5)).tolist() == [sum(item <= n for item in items) for n in range(5)]
    assert values[find_run_starts(values)].tolist() == [value for value, _ in groupby(items)]
