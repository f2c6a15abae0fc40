import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.scoring.top_k import select_top_k

ADJACENT_FLOATS = [1.0, np.nextafter(1.0, 2), np.nextafter(1.0, 0), 0.0, -0.0, -1.0, np.nextafter(-1.0, 0), 5e-324]
SCORES = st.sampled_from(ADJACENT_FLOATS) | st.floats(allow_nan=False)
ROWS = st.lists(st.lists(SCORES, max_size=4) | st.lists(SCORES, min_size=20, max_size=60), max_size=5)


@given(ROWS, st.none() | st.integers(1, 4) | st.just(2**70))
@example([[-float(score) for score in range(40)], [7.0], [], [-1.0] * 39 + [5.0]], 2)
def test_top_k_equals_a_stable_sort_of_each_row(rows, k):
    offsets = compute_offsets(np.array(list(map(len, rows)), int))
    indices, result_offsets = select_top_k(np.array([score for row in rows for score in row], float), offsets, k)
    for row_id, row in enumerate(rows):
        actual = indices[result_offsets[row_id] : result_offsets[row_id + 1]] - offsets[row_id]
        assert actual.tolist() == sorted(range(len(row)), key=lambda index: -row[index])[:k]
