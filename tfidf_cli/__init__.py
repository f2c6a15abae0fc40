"""Ranked TF-IDF keywords for real files. Start with `Corpus`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tfidf_cli.errors import (
    BackgroundError,
    EmptyCorpusError,
    InputError,
    OutputError,
    TfidfError,
    UsageError,
    WorkerError,
)

if TYPE_CHECKING:
    from tfidf_cli.api.corpus import Corpus
    from tfidf_cli.api.listener import Listener
    from tfidf_cli.api.results import Matrix, Result

__version__ = "0.2.0"
__all__ = [
    "BackgroundError",
    "Corpus",
    "EmptyCorpusError",
    "InputError",
    "Listener",
    "Matrix",
    "OutputError",
    "Result",
    "TfidfError",
    "UsageError",
    "WorkerError",
]

# Imported on first use, so that `tfidf --help` loads neither NumPy nor Arrow.
_LAZY_EXPORTS = {"Corpus": "corpus", "Listener": "listener", "Matrix": "results", "Result": "results"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.api.{_LAZY_EXPORTS[name]}"), name)
