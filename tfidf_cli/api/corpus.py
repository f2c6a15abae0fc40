"""`Corpus`, which indexes documents once and answers any number of queries.

The `search` package is imported on first use, which shortens the start-up of `top`.
"""

import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import replace
from functools import partial
from numbers import Real
from typing import Any, Self, Unpack, cast

import pyarrow as pa

from tfidf_cli.api.listener import Listener, create_empty_corpus_error, create_progress_callback, list_notes
from tfidf_cli.api.options import (
    CorpusConfig,
    FormulaOptions,
    Options,
    Path,
    TextOptions,
    list_paths,
    resolve_options,
    validate_option_names,
)
from tfidf_cli.api.results import Matrix, Result
from tfidf_cli.config import MATRIX_VALUES, validate_choice, validate_positive
from tfidf_cli.errors import UsageError
from tfidf_cli.execution.executor import ShardExecutor, identity
from tfidf_cli.execution.local import LocalExecutor
from tfidf_cli.index.background import Background
from tfidf_cli.index.background_file import save_background
from tfidf_cli.index.builder import build_index
from tfidf_cli.index.indexed_corpus import IndexedCorpus
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.ingest.batch import Diagnostics, InputSplit
from tfidf_cli.ingest.in_memory import plan_text_splits
from tfidf_cli.ingest.planner import plan_file_splits
from tfidf_cli.scoring.collectors import (
    ExplanationRequest,
    KeywordRequest,
    collect_explanations,
    collect_keywords,
    collect_matrix_rows,
    create_matrix_request,
    format_support_warning,
    get_keyword_arithmetic,
)
from tfidf_cli.scoring.formulas import DEFAULT_FORMULA, DEFAULT_GROUP_FORMULA, DEFAULT_SEARCH_FORMULA
from tfidf_cli.scoring.scorer import Scorer, create_scorer
from tfidf_cli.scoring.term_lists import list_terms, summarize_terms


class Corpus:
    """Documents that are read and counted once. An option has the name of its flag, with underscores.

    Every query method accepts the formula options, so another formula needs no recounting. `k=None` is `--all`.
    """

    def __init__(
        self,
        paths: Path | Iterable[Path],
        *,
        listener: Listener | None = None,
        skip: Iterable[Path] = (),
        **options: Unpack[Options],
    ) -> None:
        """Read the files and directories at `paths`. A directory walk omits the files in `skip`.

        An unreadable file raises `InputError`, unless `listener` handles the error.
        """
        validate_option_names(options, Options.__optional_keys__)
        self.config = config = resolve_options(options)
        paths, diagnostics = list_paths(paths), Diagnostics()
        skip = [*config.option_files, *list_paths(skip)]
        splits = plan_file_splits(
            paths,
            config.input_config,
            diagnostics,
            skip=skip,
            jobs=config.jobs,
            stable_boundaries=config.cache is not None,
        )
        self._index_splits(splits, diagnostics, listener or Listener(), paths)

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[Any],
        *,
        names: Iterable[Any] | None = None,
        groups: Iterable[Any] | None = None,
        **options: Unpack[TextOptions],
    ) -> Self:
        """Create a corpus with one document per string. None and NaN are empty documents.

        `names` defaults to "1", "2" and so on. Texts with equal values in `groups` form a group.
        """
        validate_option_names(options, TextOptions.__optional_keys__)
        corpus = cls.__new__(cls)
        corpus.config = resolve_options(cast("Options", options), has_group_labels=groups is not None)
        corpus._index_splits(plan_text_splits(texts, names, groups), Diagnostics(), Listener(), [])
        return corpus

    def _index_splits(
        self, splits: Sequence[InputSplit], diagnostics: Diagnostics, listener: Listener, paths: list[str]
    ) -> None:
        config = self.config
        executor = _create_executor(config, paths)
        self._close = weakref.finalize(self, executor.close)
        try:
            on_read = create_progress_callback(listener, splits)
            index = build_index(
                splits,
                config.chain,
                executor,
                diagnostics,
                phrases=config.phrases,
                store_text=bool(config.examples),
                cache_directory=config.cache,
                on_read=on_read,
            )
            self._indexed = IndexedCorpus.create(index, config.chain, config.background, grouped=config.grouped)
            self.notes = list_notes(diagnostics, config, index)
            """One sentence for each kind of input that was skipped, or property that was inferred."""
            for note in self.notes:
                listener.note(note)
            for error in diagnostics.errors:
                listener.error(error)
            if not len(self):
                raise create_empty_corpus_error(paths, diagnostics)
        except BaseException:
            self.close()
            raise

    def __len__(self) -> int:
        return self._indexed.index.document_count

    @property
    def grouped(self) -> bool:
        return self.config.grouped

    @property
    def vocabulary_size(self) -> int:
        """The number of distinct terms, or candidate phrases, that occur in the documents and pass the df limits."""
        return int(self._indexed.is_present.keywords.sum())

    def close(self) -> None:
        """Release the temporary files and the workers now, not at garbage collection."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def top(self, k: int | None = 10, **formula: Unpack[FormulaOptions]) -> Result:
        """Return each document's `k` highest-scoring terms."""
        request = self._create_keyword_request(k, formula)
        scorer = request.scorer
        warning = ""
        if len(self) == 1 and len(scorer.idf) and not scorer.idf.any():
            warning = "with one document, this formula's idf is 0 for every term; add documents or a --background"
        map_batches = partial(self._map_shards, collect_keywords, request)
        if self.config.examples:
            from tfidf_cli.search.examples import collect_keywords_with_examples, create_keyword_example_request

            example_request = create_keyword_example_request(self._indexed, request, self.config.examples)
            map_batches = partial(self._map_shards, collect_keywords_with_examples, example_request)
        return Result(map_batches, scorer.formula, warning=warning)

    def explain(self, term: str, k: int | None = None, **formula: Unpack[FormulaOptions]) -> Result:
        """Return the factors of `term`'s score in each document that contains it, or a `reason` if there is none."""
        from tfidf_cli.search.term_lookup import explain_missing_score, find_term

        validate_positive("-k", k)
        scorer = self._create_scorer(formula, self._select_keyword_formula(formula), requires_terms=False)
        request = ExplanationRequest(scorer, find_term(term, self._indexed))
        batch = pa.concat_batches(list(self._map_shards(collect_explanations, request, identity)))
        reason = "" if len(batch) else explain_missing_score(term, self._indexed)
        warning = format_support_warning(batch) if self.config.requires_support else ""
        arithmetic = get_keyword_arithmetic(scorer)
        return Result.from_batch(batch, scorer.formula, k, arithmetic=arithmetic, reason=reason, warning=warning)

    def terms(self, k: int | None = None, **formula: Unpack[FormulaOptions]) -> Result:
        """Return the vocabulary by descending df. With phrases or tags, return those that are not fragments."""
        validate_positive("-k", k)
        scorer = self._create_scorer(formula)
        terms = list_terms(self._indexed, scorer, k)
        return replace(Result.from_batch(terms.records, scorer.formula), total=terms.total)

    def summarize(self, k: int | None, theme_count: int) -> pa.RecordBatch:
        """Return the term data of the HTML report of `top(k)`: see `summarize_terms`. Not part of the public API."""
        from tfidf_cli.search.examples import find_theme_examples

        limit = self.config.examples
        find_examples = partial(find_theme_examples, self._indexed, limit) if limit else None
        return summarize_terms(self._indexed, self._create_keyword_request(k, {}), theme_count, find_examples)

    def matrix(self, values: str = "tfidf", **formula: Unpack[FormulaOptions]) -> Matrix:
        """Return the document-term matrix of `values`: "count", "tf" or "tfidf"."""
        validate_choice("values", values, MATRIX_VALUES)
        scorer = self._create_scorer(formula)
        request, columns = create_matrix_request(scorer, self._indexed.index.vocabularies.words.surface_forms, values)
        return Matrix.from_rows(partial(self._map_shards, collect_matrix_rows, request), scorer.formula, columns)

    def search(self, query: str, k: int | None = 10, **formula: Unpack[FormulaOptions]) -> Result:
        """Return the `k` documents that best match `query`: by the sum of their BM25 scores, or else by cosine."""
        from tfidf_cli.search.examples import add_match_examples
        from tfidf_cli.search.searcher import search_documents

        validate_positive("-k", k)
        scorer = self._create_scorer(formula, DEFAULT_SEARCH_FORMULA)
        ranking = search_documents(self._indexed, scorer, query, k)
        limit = self.config.examples
        records = add_match_examples(self._indexed, ranking, limit) if limit else ranking.records
        return Result.from_batch(records, scorer.formula, reason=ranking.reason)

    def similar(self, document: Path | int, k: int | None = 10, **formula: Unpack[FormulaOptions]) -> Result:
        """Return the `k` documents nearest by cosine to `document`: a document's name or path, or an external file."""
        from tfidf_cli.search.searcher import find_similar_documents

        validate_positive("-k", k)
        scorer = self._create_scorer(formula)
        name = os.fspath(document) if isinstance(document, os.PathLike) else str(document)
        ranking = find_similar_documents(self._indexed, scorer, name, self.config.input_config, k)
        return Result.from_batch(ranking.records, scorer.formula, reason=ranking.reason)

    def related(self, k: int | None = 10, min_score: float | None = None, **formula: Unpack[FormulaOptions]) -> Result:
        """Return the result of `similar` for every document, without the pairs that score less than `min_score`."""
        from tfidf_cli.search.related import NeighborSearch

        validate_positive("-k", k)
        if min_score is not None and not (isinstance(min_score, Real) and -1 <= min_score <= 1):
            raise UsageError(f"--min-score is {min_score!r}, but a cosine is from -1 to 1", "Use a value such as 0.9")
        scorer = self._create_scorer(formula)
        return Result(NeighborSearch(self._indexed, scorer, k, min_score, self.config.jobs).map_batches, scorer.formula)

    def to_background(self) -> Background:
        """Return the statistics and the analysis that `save` writes. `background=` accepts the result."""
        if self.config.background:
            raise UsageError("a background cannot be fitted with --background", "Omit --background")
        indexed = self._indexed
        indexed.validate_df_limits()
        return Background(
            indexed.chain, indexed.index.vocabularies.words, indexed.statistics.words, indexed.index.languages
        )

    def save(self, path: Path) -> None:
        """Write a background file to `path`, as `tfidf fit` does."""
        save_background(self.to_background(), path)

    def _create_keyword_request(self, k: int | None, options: FormulaOptions) -> KeywordRequest:
        validate_positive("-k", k)
        scorer = self._create_scorer(options, self._select_keyword_formula(options))
        return KeywordRequest(scorer, k, requires_support=self.config.requires_support and k is not None)

    def _select_keyword_formula(self, options: FormulaOptions) -> str:
        """Return the default formula of `top` and `explain`."""
        # A few large groups each contain nearly every word, so idf hardly distinguishes them.
        compares_groups = self.grouped and len(self) > 1 and not self.config.background
        has_components = self.config.formula_overrides.update(options).components
        return DEFAULT_GROUP_FORMULA if compares_groups and not has_components else DEFAULT_FORMULA

    def _create_scorer(
        self, options: FormulaOptions, default: str = DEFAULT_FORMULA, *, requires_terms: bool = True
    ) -> Scorer:
        """Apply `options` to the corpus's formula. With `requires_terms`, fail if the df limits leave no term."""
        validate_option_names(options, FormulaOptions.__optional_keys__)
        overrides = self.config.formula_overrides.update(options)
        overrides.validate(grouped=self.grouped)
        if requires_terms:
            self._indexed.validate_df_limits()
        return create_scorer(overrides.resolve(default), self._indexed, tags=self.config.tags)

    def _map_shards[R, S, T](
        self, function: Callable[[ShardReader, R], S], request: R, then: Callable[[S], T]
    ) -> Iterator[T]:
        # The generator references `self`, which keeps the corpus open while a result or an iterator is alive.
        yield from self._indexed.index.map(function, request, then)


def _create_executor(config: CorpusConfig, paths: list[str]) -> ShardExecutor:
    if config.cluster is None:
        return LocalExecutor(config.jobs)
    from tfidf_cli.execution.cluster import ClusterExecutor

    return ClusterExecutor(config.cluster, paths)
