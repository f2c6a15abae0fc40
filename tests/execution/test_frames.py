import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from tfidf_cli.execution.frames import decode_frame, encode_frame


@given(st.lists(st.lists(st.integers(-100, 100)), max_size=4), st.lists(st.text()), st.booleans())
def test_round_trip_keeps_values_and_alignment(rows, texts, copy):
    arrays = [np.array(row, [np.int8, np.int64][index % 2]) for index, row in enumerate(rows)]
    frame = bytearray(b"".join(encode_frame((arrays, pa.array(texts, pa.string())))))
    actual_arrays, actual_texts = decode_frame(frame, copy=copy)
    assert ([array.tolist() for array in actual_arrays], actual_texts.to_pylist()) == (rows, texts)
    assert all(array.flags.aligned and array.dtype is np.dtype(array.dtype.str) for array in actual_arrays)
    shares_memory = any(np.shares_memory(array, np.frombuffer(frame, np.uint8)) for array in actual_arrays)
    assert shares_memory == (any(rows) and not copy)
