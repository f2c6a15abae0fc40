"""`Report`, the input of every writer, and the labels that the human-readable formats share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct, field

if TYPE_CHECKING:
    import pyarrow as pa

    from tfidf_cli.arrays.types import Strings

NO_KEYWORDS = "no keywords"
_SYMBOLS = {"length": "L", "n": "N", "some_df": "df", "mean_length": "mean L", "largest_count": "largest c"}


class RecordBatches(Protocol):
    """A result as Arrow record batches. There is at least one batch, and any batch may be empty."""

    def map[T](self, function: Callable[[pa.RecordBatch], T], /) -> Iterator[T]:
        """Apply the picklable `function` to each batch in parallel, and yield the results in order."""


class CountingBatches(Struct):
    """`RecordBatches` that count the records that have been mapped."""

    batches: RecordBatches
    record_count: int = 0

    def map[T](self, function: Callable[[pa.RecordBatch], T], /) -> Iterator[T]:
        for record_count, value in self.batches.map(partial(_count_and_apply, function)):
            self.record_count += record_count
            yield value


def _count_and_apply[T](function: Callable[[pa.RecordBatch], T], batch: pa.RecordBatch) -> tuple[int, T]:
    return len(batch), function(batch)


class Source(Struct, frozen=True):
    """The input, as the HTML report describes it."""

    name: str = "the corpus"
    member_unit: str = "document"
    """What a document, or a member of a group, is: document, row, line or paragraph."""
    group_columns: tuple[str, ...] = ()
    """The `--group-by` columns, without their periods."""
    period: str | None = None
    """The period, such as "month", if the groups are the periods of one column."""
    has_path_names: bool = True
    """Whether the names are paths, as opposed to column values."""


class Report(Struct, frozen=True):
    command: str
    records: RecordBatches
    document_count: int
    """The number of documents, or of groups if `grouped`."""
    term_count: int
    settings: Mapping[str, str] = field(default_factory=dict)
    """The options that produced the result, such as {"formula": "sklearn"}."""
    subject: str = ""
    """The argument of `explain`, `search` or `similar`."""
    grouped: bool = False
    term_kind: str = "keyword"
    """keyword, keyphrase or tag."""
    wide: bool = False
    matrix_terms: Strings | None = None
    """For `matrix`: the term of each column."""
    arithmetic: Sequence[tuple[str, str]] = ()
    """For `explain`: each computed field and its formula, a `str.format` template over the record's fields."""
    source: Source = Source()
    summarize_terms: Callable[[int], pa.RecordBatch] | None = None
    """For the HTML report: `Corpus.summarize`, as a function of the number of themes."""

    @property
    def unit(self) -> str:
        return "group" if self.grouped else "document"

    @property
    def section_prefix(self) -> str:
        """For `top`: the text before a document's number and name."""
        return f"{self._top_label} in {self.unit} "

    @property
    def _top_label(self) -> str:
        return "Top tags" if self.term_kind == "tag" else "Top words"

    @property
    def title(self) -> str:
        corpus = format_count(self.document_count, self.unit)
        term_noun = "term" if self.term_kind == "keyword" else self.term_kind
        return {
            "top": f"{self._top_label} in {corpus}",
            "explain": f"The score of “{self.subject}”",
            "terms": f"{format_count(self.term_count, term_noun)} in {corpus}",
            "matrix": f"Matrix of {corpus}",
            "search": f"Best matches for “{self.subject}”",
            "similar": f"Most similar to {self.subject}",
            "related": f"Related {self.unit}s among {corpus}",
        }[self.command]


class SymbolTable(dict[str, str]):
    """Maps a formula variable to its display symbol, for `str.format_map`. Explicit items override the defaults."""

    def __missing__(self, variable: str) -> str:
        name = variable.removeprefix("_")
        return _SYMBOLS.get(name, name.replace("_", " "))


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
