import numpy as np
import pyarrow as pa
import pytest

from tfidf_cli.output.string_columns import DictionaryColumn, concatenate_columns, format_exact


@pytest.mark.parametrize("row_count", [6, 6000])
def test_concatenation_is_the_same_with_merged_dictionaries(row_count):
    rows = np.arange(row_count)
    left, right = DictionaryColumn.from_choices("ab", rows % 2), DictionaryColumn.from_choices("xyz", rows % 3)
    assert concatenate_columns(left, "-", right).to_pylist() == ["a-x", "b-y", "a-z", "b-x", "a-y", "b-z"] * (
        row_count // 6
    )


def test_floats_have_their_shortest_exact_form():
    scores = pa.array([9.0, 2.0, -0.0, 0.1 + 0.2, 1e-7])[1:]
    assert format_exact(scores).to_list() == ["2.0", "-0.0", "0.30000000000000004", "1e-7"]
    assert format_exact(scores[:0]).to_list() == []
