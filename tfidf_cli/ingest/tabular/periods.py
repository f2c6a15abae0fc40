"""`--group-by COLUMN:month` and the other periods: dates to group names."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, timedelta
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc

from tfidf_cli.arrays.arrow import dictionary_encode, take, to_list, to_strings
from tfidf_cli.arrays.types import Bools, Ints
from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.spooling import Spool
from tfidf_cli.ingest.tabular.header import split_period
from tfidf_cli.ingest.tabular.rows import RowBlock, RowSummary

_FORMATTERS: dict[str, Callable[[date], str]] = {
    "year": lambda day: f"{day:%Y}",
    "quarter": lambda day: f"{day:%Y}-Q{(day.month + 2) // 3}",
    "month": lambda day: f"{day:%Y-%m}",
    "week": lambda day: f"{day:%G-W%V}",
    "day": lambda day: f"{day:%Y-%m-%d}",
}
_TIME_OF_DAY = r"(^|[\sT,])\d{1,2}:\d\d(:\d\d([.,]\d+)?)?"
_NUMBER = re.compile(r"([0-9]+)(\.[0-9]+)?")
_NUMERIC_DATE = re.compile(r"(?<![\d/.:-])(\d\d?)([-/. ]) ?\d\d?\2 ?(\d\d|\d{4})(?![\d:])")
_EAST_ASIAN_UNITS = str.maketrans("年月日년월일", "-- -- ")
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)
_UNITS_PER_DAY = {5: 1, **{digits: 86400 * 1000 ** (digits // 3 - 3) for digits in (9, 10, 12, 13, 15, 16, 18, 19)}}
"""By number of digits: a spreadsheet's serial days, and Unix time from seconds to nanoseconds."""
_DEFAULT_DATES = datetime(2004, 1, 1), datetime(2008, 12, 28)
"""A field that the text lacks differs between parses with these two defaults."""
_HINT = "Write the dates as 2026-01-15"

type _Readings = tuple[str | None, str | None]
"""A value's period if the month comes first, and if the day does. None means that it is not a date in that order."""


def add_period_column(blocks: Iterable[RowBlock], name: str, input_file: InputFile) -> Iterator[RowBlock]:
    """Add the column `name`, such as "date:month", to the blocks that have only "date".

    The first value that is valid in only one order of day and month settles the order for the file. Blocks are held
    back while their periods depend on it. Rows without a valid date are omitted, and reported as one error.
    """
    column = _DateColumn(name)
    with Spool[RowBlock]() as spool:
        for block in blocks:
            column.update_order(block)
            spool.append(block)
            if column.ambiguous_value is None:
                yield from map(column.add_periods, spool.drain())
    if column.ambiguous_value is not None:
        cause = (
            f"no date in column {column.source!r} settles whether {column.ambiguous_value!r} is day/month or month/day"
        )
        raise UnreadableError(cause, _HINT)
    if column.invalid_rows.count:
        order = "" if column.order is None else f" in the column's {('month/day', 'day/month')[column.order]} order"
        cause = f"{column.invalid_value[:60]!r} in column {column.source!r} is not a date with a {column.period}{order}"
        input_file.report_error(cause + column.invalid_rows.format_others(), _HINT, column.invalid_rows.first_number)


class _DateColumn:
    def __init__(self, name: str) -> None:
        self._name = name
        self.source, self.period = split_period(name)
        self.order: int | None = None
        """The index into `_Readings`, once a value has settled it."""
        self.ambiguous_value: str | None = None
        self.invalid_rows, self.invalid_value = RowSummary(), ""

    def update_order(self, block: RowBlock) -> None:
        if self.order is not None or self._name in block.columns:
            return
        ids, readings = self._parse_block(block)
        for value_id, (month_first, day_first) in enumerate(readings):
            if (month_first is None) != (day_first is None):
                self.order, self.ambiguous_value = int(month_first is None), None
                return
            if month_first != day_first and self.ambiguous_value is None:
                self.ambiguous_value = self._get_first_value(block, ids == value_id)

    def add_periods(self, block: RowBlock) -> RowBlock:
        if self._name in block.columns:
            return block
        ids, readings = self._parse_block(block)
        labels = [reading[self.order or 0] for reading in readings]
        is_invalid = np.array([label is None for label in labels], bool)[ids]
        if is_invalid.any() and not self.invalid_rows.count:
            self.invalid_value = self._get_first_value(block, is_invalid)
        self.invalid_rows.add_rows(block.row_numbers[is_invalid])
        block.columns[self._name] = take(to_strings([label or "" for label in labels]), ids)
        return block.take_rows(np.flatnonzero(~is_invalid))

    def _parse_block(self, block: RowBlock) -> tuple[Ints, list[_Readings]]:
        """Return each row's index into the readings of the distinct dates."""
        # With one time of day, the timestamps of a day are parsed once.
        ids, values = dictionary_encode(
            pc.replace_substring_regex(block.columns[self.source], _TIME_OF_DAY, r"\101:00")
        )
        return ids, [_parse_period(value, self.period) for value in to_list(values)]

    def _get_first_value(self, block: RowBlock, mask: Bools) -> str:
        return str(block.columns[self.source][int(mask.argmax())])


@lru_cache(1 << 14)
def _parse_period(value: str, period: str) -> _Readings:
    format_period = _FORMATTERS[period]
    text = unicodedata.normalize("NFKC", value).translate(_EAST_ASIAN_UNITS).strip(" \t\r\n-'")
    if not text:
        return "", ""
    if len(text) == 6 and text.isdigit():  # YYYYMM, YYMMDD or DDMMYY.
        return None, None
    try:
        if (number := _NUMBER.fullmatch(text)) and (units_per_day := _UNITS_PER_DAY.get(len(number[1]))):
            epoch = _EXCEL_EPOCH if units_per_day == 1 else _UNIX_EPOCH
            label = format_period(epoch + timedelta(int(number[1]) // units_per_day))
            return label, label
        (month_first, day_first), (other_month_first, other_day_first) = (
            [format_period(day) if day else None for day in _parse_date(text, default)] for default in _DEFAULT_DATES
        )
    except ValueError, ArithmeticError:
        return None, None
    return (
        (month_first, day_first) if (month_first, day_first) == (other_month_first, other_day_first) else (None, None)
    )


def _parse_date(text: str, default: datetime) -> tuple[date | None, date | None]:
    """Return the date if the month comes first, and if the day does. Time zones are not converted."""
    from dateutil.parser import parse

    first = parse(text, default=default, ignoretz=True)
    numeric_date = _NUMERIC_DATE.search(text)
    if numeric_date is None:
        return first, first
    # dateutil silently swaps the fields if the requested order is invalid.
    second, leading_number = parse(text, default=default, ignoretz=True, dayfirst=True), int(numeric_date[1])
    return first if first.month == leading_number else None, second if second.day == leading_number else None
