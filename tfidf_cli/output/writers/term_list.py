"""One term per line, the format of `--stop-words`."""

from functools import partial

import pyarrow as pa

from tfidf_cli.output.destination import Destination
from tfidf_cli.output.report import Report
from tfidf_cli.output.string_columns import CONTROL_ESCAPER, Escaper, format_strings, render_rows


def write_term_list(report: Report, destination: Destination) -> None:
    escaper = CONTROL_ESCAPER if destination.is_terminal else None
    destination.write_all(report.records.map(partial(_render_batch, escaper)))


def _render_batch(escaper: Escaper | None, batch: pa.RecordBatch) -> pa.Buffer:
    return render_rows(format_strings(batch["term"], escaper), "\n")
