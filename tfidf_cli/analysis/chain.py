"""The complete definition of a term: the analysis options and the word lists."""

from copy import replace

from msgspec import Struct

from tfidf_cli.analysis.components import Analyzer
from tfidf_cli.analysis.config import AnalysisConfig
from tfidf_cli.analysis.lexicon import Lexicon
from tfidf_cli.analysis.registry import ANALYZERS


class AnalysisChain(Struct, frozen=True):
    config: AnalysisConfig
    lexicon: Lexicon
    case: str = "lower"
    """How terms are displayed: one of `config.CASES`. It changes no count, and a background does not store it."""

    @property
    def analyzer(self) -> Analyzer:
        return ANALYZERS[self.config.analyzer].load()

    def with_language(self, language: str) -> AnalysisChain:
        return replace(self, config=replace(self.config, language=language))
