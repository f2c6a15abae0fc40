"""`Vectorizer`, a scikit-learn transformer. This is the only module that requires scikit-learn."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from tfidf_cli.api.corpus import Corpus
from tfidf_cli.api.options import AnalysisOptions, Path, WordList
from tfidf_cli.errors import EmptyCorpusError
from tfidf_cli.ingest.in_memory import list_texts

__all__ = ["Vectorizer"]

# The language is detected from this many characters of each of this many evenly spaced texts.
_SAMPLE_LENGTH = _SAMPLE_COUNT = 500
_ANALYSIS_OPTIONS = AnalysisOptions.__optional_keys__


class Vectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Convert texts to a `scipy.sparse.csr_matrix` of term scores. The parameters are those of `Corpus.from_texts`.

    Two defaults differ. Stop words are kept, because a classifier needs words such as "not". Without `language`,
    `fit` detects one language for all texts, so that a text's row does not depend on the other texts of its call.

    Fitted attributes: `background_`, the vocabulary and its statistics, and `feature_names_`, the column labels.
    """

    def __init__(
        self,
        *,
        formula: str | None = None,
        tf: str | None = None,
        idf: str | None = None,
        log_base: str | int | None = None,
        norm: str | None = None,
        analyzer: str | None = None,
        language: str | None = None,
        stop_words: WordList | None = None,
        keep_words: WordList | None = None,
        no_stop_words: bool = True,
        fold: str | None = None,
        ngrams: int | str | tuple[int, int] | None = None,
        min_df: int | float | str | None = None,
        max_df: int | float | str | None = None,
        max_terms: int | None = None,
        case: str | None = None,
        background: Path | None = None,
        jobs: int | None = None,
        cluster: str | None = None,
    ) -> None:
        self.formula, self.tf, self.idf, self.log_base, self.norm = formula, tf, idf, log_base, norm
        self.analyzer, self.language, self.fold, self.ngrams, self.case = analyzer, language, fold, ngrams, case
        self.stop_words, self.keep_words, self.no_stop_words = stop_words, keep_words, no_stop_words
        self.min_df, self.max_df, self.max_terms = min_df, max_df, max_terms
        self.background, self.jobs, self.cluster = background, jobs, cluster

    def fit(self, X: Iterable[Any], y: object = None) -> Self:  # noqa: N803
        """Learn the vocabulary and the document frequencies of the texts `X`, or load them from `background`."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Any:  # noqa: N803
        """Return `fit(X).transform(X)`, with one analysis of `X`."""
        texts, options = list_texts(X), self.get_params()
        if self.background is not None:
            del options["no_stop_words"]
        elif self.language is None:
            options["language"] = _detect_language(texts)
        with Corpus.from_texts(texts, **options) as corpus:
            matrix = corpus.matrix()
            if not len(matrix.columns):
                raise EmptyCorpusError("the vocabulary is empty", "Check that the texts contain words")
            self.background_ = corpus.config.background or corpus.to_background()
            self.feature_names_ = np.array(matrix.terms, object)
            return matrix.to_scipy()

    def transform(self, X: Iterable[Any]) -> Any:  # noqa: N803
        """Return a row for each text of `X`. Terms that `fit` did not see are ignored."""
        check_is_fitted(self)
        options = {name: value for name, value in self.get_params().items() if name not in _ANALYSIS_OPTIONS}
        options["background"] = self.background_
        with Corpus.from_texts(X, **options) as corpus:
            return corpus.matrix().to_scipy()

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return the term of each column."""
        check_is_fitted(self)
        return self.feature_names_.copy()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _detect_language(texts: list[str]) -> str:
    sample = "\n\n".join(text[:_SAMPLE_LENGTH] for text in texts[:: len(texts) // _SAMPLE_COUNT + 1])
    with Corpus.from_texts([sample], jobs=1) as corpus:
        (record,) = corpus.top(1)
    return str(record["language"])
