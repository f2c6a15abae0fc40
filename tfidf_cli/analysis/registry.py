"""The analyzers' names. `--help` imports this module, so their components are imported on first use."""

from importlib import import_module

from msgspec import Struct

from tfidf_cli.analysis.components import Analyzer


class AnalyzerEntry(Struct, frozen=True):
    attribute: str
    """The name of its definition in `analyzers.py`."""
    default_fold: str

    def load(self) -> Analyzer:
        analyzer: Analyzer = getattr(import_module("tfidf_cli.analysis.analyzers"), self.attribute)
        return analyzer


ANALYZERS = {
    "standard": AnalyzerEntry("STANDARD", default_fold="plurals"),
    "sklearn": AnalyzerEntry("SKLEARN", default_fold="none"),
    "whitespace": AnalyzerEntry("WHITESPACE", default_fold="none"),
}
