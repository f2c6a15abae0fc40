"""The options that define the terms. `--help` imports this module, so it must not import NumPy or Arrow."""

import re

from msgspec import Struct

from tfidf_cli.config import validate_choice
from tfidf_cli.errors import UsageError

FOLDS = ("none", "plurals", "stems")
CASES = ("lower", "original")
MAX_NGRAM_LENGTH = 8


def parse_ngrams(value: int | str | tuple[int, int]) -> tuple[int, int]:
    text = "-".join(map(str, value)) if isinstance(value, tuple | list) else str(value).strip()
    parts = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    shortest, longest = (int(parts[1]), int(parts[2] or parts[1])) if parts else (0, 0)
    if not 1 <= shortest <= longest <= MAX_NGRAM_LENGTH:
        raise UsageError(f"--ngrams cannot be {text}", f"Give N or N-M, with 1 ≤ N ≤ M ≤ {MAX_NGRAM_LENGTH}")
    return shortest, longest


class AnalysisConfig(Struct, frozen=True):
    """What the terms are. A background file stores all of it, so the df limits are kept in their written form."""

    analyzer: str = "standard"
    language: str = "auto"
    stop_words: tuple[str, ...] = ()
    no_stop_words: bool = False
    fold: str = "plurals"
    ngrams: tuple[int, int] = (1, 1)
    min_df: str | None = None
    max_df: str | None = None
    max_terms: int | None = None
    keep_words: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        validate_choice("fold", self.fold, FOLDS)
