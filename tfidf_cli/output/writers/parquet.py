"""The matrix as Parquet, with one row per nonzero cell."""

from itertools import chain

import pyarrow as pa
import pyarrow.parquet as pq

from tfidf_cli.arrays.arrow import dictionary_decode
from tfidf_cli.arrays.nested import unnest_records
from tfidf_cli.output.destination import Destination
from tfidf_cli.output.report import Report


def write_parquet(report: Report, destination: Destination) -> None:
    batches = report.records.map(_convert_to_long_form)
    first_batch = next(batches)
    with pq.ParquetWriter(destination.stream, first_batch.schema, use_dictionary=["document", "term"]) as writer:
        for batch in chain([first_batch], batches):
            writer.write_batch(batch)


def _convert_to_long_form(batch: pa.RecordBatch) -> pa.RecordBatch:
    columns = unnest_records(batch)
    # Parquet would repeat a dictionary column's whole vocabulary in every row group.
    return pa.RecordBatch.from_arrays(list(map(dictionary_decode, columns.values())), list(columns))
