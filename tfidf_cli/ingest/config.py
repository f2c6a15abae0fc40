"""The options that define the documents. `--help` imports this module, so it must not import NumPy or Arrow."""

from msgspec import Struct
from msgspec.structs import force_setattr

from tfidf_cli.config import format_flag, validate_choice
from tfidf_cli.errors import UsageError

UNITS = ("file", "line", "paragraph", "folder")
PERIODS = ("year", "quarter", "month", "week", "day")
_REPEATED_FIELDS = ("text", "group_by", "keep_column", "include", "exclude")


class InputConfig(Struct, frozen=True):
    """Which files are read and how they divide into documents. A tuple field also accepts a string or a sequence."""

    per: str = "file"
    text: tuple[str, ...] = ()
    id: str | None = None
    group_by: tuple[str, ...] = ()
    keep_column: tuple[str, ...] = ()
    input_format: str | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    hidden: bool = False
    no_ignore: bool = False
    encoding: str | None = None
    no_code: bool = False

    def __post_init__(self) -> None:
        for field in _REPEATED_FIELDS:
            value = getattr(self, field)
            force_setattr(self, field, (value,) if isinstance(value, str) else tuple(value or ()))
        validate_choice("per", self.per, UNITS)
        for field in ("id", "group_by", "keep_column"):
            if getattr(self, field) not in (None, ()) and not self.text:
                raise UsageError(f"{format_flag(field)} needs --text", "Name the column that holds each row's text")
        if self.text and self.splits_lines:
            raise UsageError(f"--text makes each row a document, and --per {self.per} each {self.per}", "Use one")
        if self.group_by and self.per == "folder":
            raise UsageError("--group-by and --per folder both make groups", "Use one")
        if self.keep_column and self.grouped:
            hint = "Omit --keep-column, or add the column with --group-by"
            raise UsageError("--keep-column copies a value from one row, but a group has many rows", hint)

    @property
    def grouped(self) -> bool:
        return bool(self.group_by) or self.per == "folder"

    @property
    def splits_lines(self) -> bool:
        """Whether a file's lines or paragraphs are the documents."""
        return self.per in ("line", "paragraph")
