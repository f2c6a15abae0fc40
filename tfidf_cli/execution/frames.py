"""The frame in which values pass between the processes of one run: a pickle, followed by its arrays' buffers."""

import io
import pickle
import struct
from collections.abc import Buffer
from typing import Any

import numpy as np

_ALIGNMENT = 16


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # NumPy unpickles a dtype as a copy, for which `ufunc.at` takes a path that is many times slower.
        if isinstance(value, np.dtype) and value.kind in "biuf":
            return np.dtype, (value.str,)
        return NotImplemented


def encode_frame(value: Any) -> list[bytes | memoryview]:
    """Return the chunks of the frame. They refer to the memory of `value`'s arrays, without a copy."""
    buffers: list[pickle.PickleBuffer] = []
    stream = io.BytesIO()
    _Pickler(stream, 5, buffer_callback=buffers.append).dump(value)
    segments: list[bytes | memoryview] = [stream.getvalue(), *(buffer.raw() for buffer in buffers)]
    segments.insert(0, struct.pack(f"{len(segments) + 1}q", len(segments), *map(len, segments)))
    return [chunk for segment in segments for chunk in (segment, bytes(-len(segment) % _ALIGNMENT))]


def decode_frame(frame: Buffer, *, copy: bool = False) -> Any:
    """Return the value in `frame`. Its arrays refer to the memory of `frame`, unless `copy` is true."""
    view = memoryview(frame)
    (segment_count,) = struct.unpack_from("q", view)
    end = 8 * (segment_count + 1)
    segments: list[Buffer] = []
    for size in struct.unpack_from(f"{segment_count}q", view, 8):
        start = end + -end % _ALIGNMENT
        end = start + size
        segments.append(bytearray(view[start:end]) if copy else view[start:end])
    return pickle.loads(segments[0], buffers=segments[1:])
