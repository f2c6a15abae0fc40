"""Serializes structs of arrays as JSON and raw buffers. Deserializing constructs only this package's classes."""

import json
import sys
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec import Struct
from msgspec.structs import astuple

from tfidf_cli.errors import TfidfError

_PACKAGE_PREFIX = "tfidf_cli."
_COLLECTIONS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_ALIGNMENT = 16


def serialize_value(value: object) -> bytes:
    """Return the size of a JSON tree, the tree, and the buffers that it refers to. Equal values give equal bytes."""
    buffers = bytearray()
    tree = json.dumps(_encode_node(value, buffers)).encode()
    tree += b" " * (-(len(tree) + 8) % _ALIGNMENT)
    return b"".join([len(tree).to_bytes(8), tree, buffers])


def deserialize_value(data: memoryview) -> Any:
    """Return the value in `data`, whose memory its arrays refer to. Raise `ValueError` if `data` is invalid."""
    tree_end = 8 + int.from_bytes(data[:8])
    try:
        return _decode_node(json.loads(bytes(data[8:tree_end])), data[tree_end:])
    except (TypeError, LookupError, AttributeError, RecursionError, OSError, StopIteration, pa.ArrowException) as error:
        raise ValueError("invalid serialized value") from error


def _encode_node(value: Any, buffers: bytearray) -> Any:
    def append_buffer(buffer: Any) -> list[int]:
        start = len(buffers)
        buffers.extend(buffer)
        end = len(buffers)
        buffers.extend(bytes(-end % _ALIGNMENT))
        return [start, end]

    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, bytes):
        return ["bytes", append_buffer(value)]
    if isinstance(value, np.ndarray):
        return ["numpy", append_buffer(value.ravel().view(np.uint8).data), value.dtype.str, value.shape]
    if isinstance(value, pa.Array):
        batch, sink = pa.record_batch([value], names=[""]), pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, batch.schema) as writer:
            writer.write_batch(batch)
        return ["arrow", append_buffer(sink.getvalue())]
    if isinstance(value, dict):
        return ["dict", [_encode_node(item, buffers) for pair in value.items() for item in pair]]
    if _COLLECTIONS.get(type(value).__name__) is type(value):
        items = sorted(value) if isinstance(value, set | frozenset) else value
        return [type(value).__name__, [_encode_node(item, buffers) for item in items]]
    class_name = [type(value).__module__, type(value).__name__]
    if isinstance(value, TfidfError):
        return ["error", *class_name, value.message, value.hint]
    return ["struct", *class_name, [_encode_node(item, buffers) for item in astuple(value)]]


def _decode_node(node: Any, buffers: memoryview) -> Any:
    if not isinstance(node, list):
        return node
    match node:
        case ["bytes", [start, end]]:
            return bytes(buffers[start:end])
        case ["numpy", [start, end], dtype, shape]:
            return np.frombuffer(buffers[start:end], dtype).reshape(shape)
        case ["arrow", [start, end]]:
            array = pa.ipc.open_stream(pa.py_buffer(buffers[start:end])).read_next_batch().column(0)
            array.validate()
            return array
        case ["dict", items]:
            decoded = [_decode_node(item, buffers) for item in items]
            return dict(zip(decoded[::2], decoded[1::2], strict=True))
        case ["error", module, name, message, hint] if issubclass(cls := _find_class(module, name), TfidfError):
            return cls(message, hint)
        case ["struct", module, name, values] if issubclass(cls := _find_class(module, name), Struct):
            return cls(*(_decode_node(value, buffers) for value in values))
        case [kind, items]:
            return _COLLECTIONS[kind](_decode_node(item, buffers) for item in items)
    raise ValueError("invalid node")


def _find_class(module: str, name: str) -> Any:
    """Return a class of this package. No module is imported."""
    cls = vars(sys.modules[module])[name]
    if not (isinstance(cls, type) and cls.__module__.startswith(_PACKAGE_PREFIX)):
        raise ValueError(f"{module}.{name} is not a class of this package")
    return cls
