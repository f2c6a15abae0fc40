"""Validation and parsing shared by the options of all stages. A field name is its flag, with underscores."""

import re
from collections.abc import Collection
from numbers import Integral
from typing import Self

from msgspec import Struct

from tfidf_cli.errors import UsageError

MATRIX_VALUES = ("count", "tf", "tfidf")


def format_flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def validate_choice(field: str, value: object, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise UsageError(f"{format_flag(field)} cannot be {value!r}", f"Choose from {', '.join(choices)}")


def validate_positive(option: str, value: int | None) -> None:
    if value is not None and (not isinstance(value, Integral) or value < 1):
        raise UsageError(f"{option} cannot be {value!r}", "Give an integer of at least 1")


class DfLimit(Struct, frozen=True):
    """A document count, or an exact fraction of the documents if `denominator` is set."""

    numerator: int
    denominator: int | None = None

    @classmethod
    def parse(cls, field: str, value: int | float | str) -> Self:
        text = f"{value:.15f}".rstrip("0") if isinstance(value, float) else str(value).strip()
        match = re.fullmatch(r"(?=\.?\d)(\d*)(\.\d*)? ?(%?)", text)
        hint = "Give a number of documents (3), a percentage (90%) or a fraction below 1 (0.9)"
        if not match:
            raise UsageError(f"{format_flag(field)} cannot be {value}", hint)
        integer, decimals, percent = match.groups()
        if decimals is None and not percent:
            return cls(int(integer))
        decimals = (decimals or ".")[1:]
        numerator, denominator = int(integer + decimals), 10 ** len(decimals) * (100 if percent else 1)
        if numerator == denominator and not percent:
            raise UsageError(f"{format_flag(field)} {value} is ambiguous", "Write 1 for one document, or 100% for all")
        if numerator > denominator:
            raise UsageError(f"{format_flag(field)} {value} exceeds 100%", hint)
        return cls(numerator, denominator)

    def to_count(self, document_count: int) -> float:
        return self.numerator if self.denominator is None else self.numerator * document_count / self.denominator

    def __str__(self) -> str:
        if self.denominator is None:
            return str(self.numerator)
        return f"{self.to_count(100):.13f}".rstrip("0").rstrip(".") + "%"
