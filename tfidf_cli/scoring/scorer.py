"""The scorers, which turn a shard's word counts into scores: TF-IDF and log-likelihood."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, override

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.arrays.ragged import reduce_rows
from tfidf_cli.arrays.types import Floats, Ints, Strings
from tfidf_cli.index.count_matrix import CountMatrix
from tfidf_cli.index.fields import Fields
from tfidf_cli.index.indexed_corpus import IndexedCorpus
from tfidf_cli.index.statistics import CollectionStatistics
from tfidf_cli.scoring.formulas import LOG_BASES, NORMS, Formula, Variable
from tfidf_cli.scoring.variables import PostingVariables, TermVariables

_LOGARITHMS = {"e": np.log, "2": np.log2, "10": np.log10}


@dataclass
class ScoredTerms:
    counts: CountMatrix
    """The entries that have a score."""
    scores: Floats
    get_factors: Callable[[], dict[str, NDArray[Any]]]
    """Return the columns of `explain`, with one value per entry. A name that starts with _ is not a record field."""
    tf: Floats = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True)
class Scorer(ABC):
    """A formula with the corpus-wide data that it needs. It is sent to the processes that store the shards."""

    formula: Formula
    statistics: Fields[CollectionStatistics]
    display_forms: Fields[Strings]
    word_forms: Strings
    """The words' surface forms, which unlike `display_forms` do not depend on `--case`."""
    uses_background: bool = False
    """Whether the words' statistics exclude the documents that are scored."""
    tags: bool = False
    """Whether the phrase field is scored as tags."""

    @cached_property
    def idf(self) -> Floats:
        """The idf of each word."""
        return self.compute_idf(self.statistics.words, slice(None))

    def compute_idf(self, statistics: CollectionStatistics, term_ids: Ints | slice) -> Floats:
        variables = TermVariables(statistics, term_ids)
        return np.asarray(self.formula.idf_function.compute(variables, _LOGARITHMS[self.formula.log_base]), float)

    @cached_property
    def has_pruned_words(self) -> bool:
        return not self.statistics.words.term_mask.all()

    def score_terms(self, counts: CountMatrix) -> ScoredTerms:
        """Score the entries of `counts` that pass the df limits. `counts` holds words in the corpus's term ids."""
        statistics = self.statistics.words
        pruned = counts.filter_entries(statistics.term_mask.take(counts.term_ids)) if self.has_pruned_words else counts
        variables = PostingVariables(statistics, pruned, counts, uses_background=self.uses_background)
        tf = np.asarray(self.formula.tf_function.compute(variables, _LOGARITHMS[self.formula.log_base]), float)
        return self._score_entries(pruned, variables, tf)

    @property
    @abstractmethod
    def arithmetic(self) -> dict[str, str]:
        """Each computed factor's formula, as a `str.format` string over the names of `ScoredTerms.get_factors`."""

    @abstractmethod
    def _score_entries(self, counts: CountMatrix, variables: PostingVariables, tf: Floats) -> ScoredTerms: ...


class TfidfScorer(Scorer):
    """score = tf × idf / norm."""

    _RECORD_VARIABLES = (Variable.COUNT, Variable.LENGTH, Variable.N, Variable.DF)
    _PRIVATE_VARIABLES = (Variable.LARGEST_COUNT, Variable.MEAN_LENGTH, Variable.TOTAL_COUNT)

    @property
    @override
    def arithmetic(self) -> dict[str, str]:
        formula = self.formula
        substitutions = {variable: f"{{_{variable}}}" for variable in self._PRIVATE_VARIABLES}
        if self.uses_background:
            substitutions[Variable.CLAMPED_DF] = "max({df}, 1)"
        steps = {
            "tf": formula.tf_function.format_text(substitutions, LOG_BASES[formula.log_base]),
            "idf": formula.idf_function.format_text(substitutions, LOG_BASES[formula.log_base]),
        }
        if formula.norm != "none":
            steps["norm"] = f"{NORMS[formula.norm]} over all its terms"
        return steps | {"score": "{tf} × {idf} / {norm}"}

    @override
    def _score_entries(self, counts: CountMatrix, variables: PostingVariables, tf: Floats) -> ScoredTerms:
        idf = self.idf.take(counts.term_ids)
        weights = tf * idf
        norm = np.repeat(compute_norms(weights, counts.offsets, self.formula.norm), counts.row_lengths)

        def get_factors() -> dict[str, NDArray[Any]]:
            used = self.formula.tf_function.variables + self.formula.idf_function.variables
            private = variables.get_columns(variable for variable in used if variable in self._PRIVATE_VARIABLES)
            position = [Variable.POSITION] if Variable.POSITION in used else []
            public = variables.get_columns([*self._RECORD_VARIABLES, *position]) | {"tf": tf, "idf": idf, "norm": norm}
            return public | {f"_{name}": column for name, column in private.items()}

        return ScoredTerms(counts, weights / norm, get_factors, tf)


class LogLikelihoodScorer(Scorer):
    """Keyness: Dunning's G² of a term in a group against the rest, negative where the group's rate is the lower."""

    _RECORD_VARIABLES = (Variable.COUNT, Variable.LENGTH, Variable.REST_COUNT, Variable.REST_LENGTH)

    @property
    @override
    def arithmetic(self) -> dict[str, str]:
        return {
            "expected": "{length} × ({count} + {rest_count}) / ({length} + {rest_length})",
            "score": "signed G² of [[{count}, {length} - {count}], [{rest_count}, {rest_length} - {rest_count}]]",
        }

    @override
    def _score_entries(self, counts: CountMatrix, variables: PostingVariables, tf: Floats) -> ScoredTerms:
        count, rest_count = variables.count.astype(float), variables.rest_count.astype(float)
        other_count, rest_other_count = variables.length - count, variables.rest_length - rest_count
        total_length = variables.length + variables.rest_length
        # Each cell of a 2×2 table is ±excess from its expected value, so log1p applies without cancellation.
        excess = (count * rest_other_count - rest_count * other_count) / total_length
        half_g2 = (
            _compute_g2_summand(count, excess)
            + _compute_g2_summand(rest_count, -excess)
            + _compute_g2_summand(other_count, -excess)
            + _compute_g2_summand(rest_other_count, excess)
        )

        def get_factors() -> dict[str, NDArray[Any]]:
            expected = variables.length * ((count + rest_count) / total_length)
            return variables.get_columns(self._RECORD_VARIABLES) | {"expected": expected}

        return ScoredTerms(counts, 2 * np.sign(excess) * np.abs(half_g2), get_factors, tf)


_SCORERS: dict[str, type[Scorer]] = {"tfidf": TfidfScorer, "log-likelihood": LogLikelihoodScorer}


def create_scorer(formula: Formula, corpus: IndexedCorpus, *, tags: bool = False) -> Scorer:
    display_forms = corpus.index.vocabularies.map(lambda vocabulary: vocabulary.display_forms)
    word_forms = corpus.index.vocabularies.words.surface_forms
    return _SCORERS[formula.scorer](formula, corpus.statistics, display_forms, word_forms, corpus.uses_background, tags)


def compute_norms(weights: Floats, offsets: Ints, norm: str) -> Floats:
    """Return each row's `norm` ("none", "l1" or "l2"), with 1 in place of 0."""
    if norm == "none":
        return np.ones(len(offsets) - 1)
    sums = reduce_rows(np.add, np.abs(weights) if norm == "l1" else weights * weights, offsets)
    return np.where(sums == 0, 1.0, sums if norm == "l1" else np.sqrt(sums))


def _compute_g2_summand(observed: Floats, excess: Floats) -> Floats:
    """Return observed × ln(observed / expected), where expected is `observed - excess`; 0 where `observed` is 0."""
    return -observed * np.log1p(-excess / np.maximum(observed, 1), where=observed > 0, out=np.zeros(len(observed)))
