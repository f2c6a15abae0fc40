import json

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies
from msgspec import Struct

from tfidf_cli.cache.serialization import deserialize_value, serialize_value
from tfidf_cli.index.fields import Fields
from tfidf_cli.ingest.batch import Diagnostics
from tfidf_cli.ingest.file_reader import ReaderError

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
VALUES = st.recursive(
    SCALARS | st.sets(st.text()) | st.frozensets(st.integers()) | st.just("\udcff"),
    lambda values: (
        st.lists(values) | st.tuples(values, values) | st.dictionaries(SCALARS, values) | st.builds(Fields, values)
    ),
    max_leaves=8,
)


def round_trip(value):
    return deserialize_value(memoryview(bytearray(serialize_value(value))))


@given(VALUES)
def test_plain_values(value):
    actual = round_trip(value)
    assert (actual, type(actual)) == (value, type(value))


@given(
    numpy_strategies.arrays(
        st.sampled_from([bool, np.int8, np.uint16, np.int32, np.int64]), numpy_strategies.array_shapes(min_side=0)
    ),
    st.lists(st.none() | st.text()),
)
def test_arrays_and_slices(array, texts):
    _, numbers, strings = round_trip((b"x", array[::2], pa.array(texts, pa.large_string())[1:]))
    np.testing.assert_array_equal(numbers, array[::2], strict=True)
    assert numbers.flags.aligned
    assert (strings.type, strings.to_pylist()) == (pa.large_string(), texts[1:])


def test_errors_keep_their_type_and_hint():
    (error,) = round_trip(Diagnostics([ReaderError("a.pdf: damaged", "Restore it")])).errors
    assert (type(error), error.message, error.hint) == (ReaderError, "a.pdf: damaged", "Restore it")


class ForeignRecord(Struct):
    value: int


@pytest.mark.parametrize(
    "tree",
    [
        ["struct", __name__, "ForeignRecord", [1]],
        ["struct", "tfidf_cli.index.fields", "Fields", [1, 2, 3]],
        ["error", "builtins", "print", "a", "b"],
        ["error", "tfidf_cli.index.fields", "Fields", "a", "b"],
        ["error", "not_imported", "Error", "a", "b"],
        ["numpy", [0, 8], "|O", [1]],
        ["arrow", [0, 8]],
        ["unknown", []],
        [],
    ],
    ids=str,
)
def test_invalid_tree_is_rejected(tree):
    text = json.dumps(tree).encode()
    with pytest.raises(ValueError, match=r"."):
        deserialize_value(memoryview(len(text).to_bytes(8) + text + bytes(8)))
