"""The matrix in the CSR layout of SciPy's `save_npz`, plus arrays of row and column labels."""

import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from tfidf_cli.arrays.arrow import to_list, to_numpy
from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.arrays.types import Strings
from tfidf_cli.errors import OutputError
from tfidf_cli.output.dense_matrix import extract_csr, get_matrix_terms
from tfidf_cli.output.destination import Destination
from tfidf_cli.output.report import Report

BLOCK_BYTES = 1 << 20
MAX_SPOOL_MEMORY_BYTES = 1 << 25
# Without pickle, NumPy pads every string to the longest. A label array is refused if it exceeds both limits.
MAX_PADDED_BYTES = 1 << 31
MAX_LABEL_LENGTH = 256


def write_npz(report: Report, destination: Destination) -> None:
    # An array's header contains its length, which is known only after the last batch.
    open_spool = partial(tempfile.SpooledTemporaryFile, MAX_SPOOL_MEMORY_BYTES)
    with open_spool() as data_spool, open_spool() as index_spool:
        names, row_lengths = [], []
        for batch_names, batch_offsets, column_indices, values in report.records.map(extract_csr):
            value_dtype = np.int64 if pa.types.is_integer(values.type) else np.float64
            names.append(batch_names)
            row_lengths.append(np.diff(batch_offsets))
            index_spool.write(column_indices.data)
            data_spool.write(to_numpy(values).astype(value_dtype, copy=False).data)
        offsets = compute_offsets(np.concatenate(row_lengths))
        cell_count = int(offsets[-1])
        labels = {"terms": get_matrix_terms(report), "documents": pa.concat_arrays(names)}
        label_dtypes = {name: _select_label_dtype(name, strings) for name, strings in labels.items()}

        # ZipFile seeks back to patch its headers if it can, which corrupts a stream opened for appending.
        # `Destination` has no `seek`.
        sink: Any = destination.stream if destination.is_file else destination
        with zipfile.ZipFile(sink, "w") as archive:
            _add_array(archive, "format", np.array(b"csr"))
            _add_array(archive, "shape", np.array([len(offsets) - 1, len(labels["terms"])]))
            _add_array(archive, "indptr", offsets.astype(np.int32 if cell_count < 2**31 else np.int64))
            _add_blocks(archive, "indices", np.int32, (cell_count,), _read_spool(index_spool))
            _add_blocks(archive, "data", value_dtype, (cell_count,), _read_spool(data_spool))
            for name, strings in labels.items():
                dtype = label_dtypes[name]
                _add_blocks(archive, name, dtype, (len(strings),), _pad_labels(strings, dtype))


def _read_spool(spool: IO[bytes]) -> Iterator[bytes]:
    spool.seek(0)
    return iter(partial(spool.read, BLOCK_BYTES), b"")


def _select_label_dtype(name: str, labels: Strings) -> np.dtype[np.str_]:
    lengths = to_numpy(pc.utf8_length(cast("pa.StringArray", labels)))
    max_length = int(lengths.max(initial=1))
    padded_bytes = len(labels) * max_length * 4
    if max_length > MAX_LABEL_LENGTH and padded_bytes > MAX_PADDED_BYTES:
        prefix = labels[int(lengths.argmax())].as_py()[:30]
        raise OutputError(
            f"npz pads all {name} to the longest, “{prefix}…” of {max_length:,} characters: "
            f"they would take {padded_bytes / 1e9:,.1f} GB to load",
            "Use -o matrix.parquet" + (", or drop rare terms with --min-df 2" if name == "terms" else ""),
        )
    return np.dtype(f"U{max_length}")


def _pad_labels(labels: Strings, dtype: np.dtype[np.str_]) -> Iterator[bytes]:
    labels_per_block = max(1, BLOCK_BYTES // dtype.itemsize)
    for start in range(0, len(labels), labels_per_block):
        yield np.array(to_list(labels[start : start + labels_per_block]), dtype).tobytes()


def _add_array(archive: zipfile.ZipFile, name: str, array: NDArray[Any]) -> None:
    _add_blocks(archive, name, array.dtype, array.shape, [array.tobytes()])


def _add_blocks(
    archive: zipfile.ZipFile, name: str, dtype: DTypeLike, shape: tuple[int, ...], blocks: Iterable[bytes]
) -> None:
    # Padding compresses to almost nothing, while compressing scores takes seconds and saves a tenth.
    archive.compression = zipfile.ZIP_DEFLATED if np.dtype(dtype).kind == "U" else zipfile.ZIP_STORED
    archive.compresslevel = 1
    with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
        header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(member, header)
        for block in blocks:
            member.write(block)
