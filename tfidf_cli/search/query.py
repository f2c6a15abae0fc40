"""The term counts of a query: a text, a document of the corpus, or an external file."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from copy import replace

import numpy as np

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.arrays.arrow import look_up, take, to_list, to_strings
from tfidf_cli.arrays.types import Strings
from tfidf_cli.errors import InputError
from tfidf_cli.execution.executor import identity
from tfidf_cli.execution.local import LocalExecutor
from tfidf_cli.index.builder import build_index
from tfidf_cli.index.count_matrix import CountMatrix, concatenate_rows, merge_rows
from tfidf_cli.index.indexed_corpus import IndexedCorpus
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.ingest.batch import Diagnostics, InputSplit
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.encoding import format_path
from tfidf_cli.ingest.in_memory import plan_text_splits
from tfidf_cli.ingest.input_file import STDIN
from tfidf_cli.ingest.planner import plan_file_splits


def count_query_terms(text: str, corpus: IndexedCorpus) -> CountMatrix:
    """Return one row. `text` is analyzed in each of the corpus's languages, and a term takes its highest count."""
    splits = plan_text_splits([text], None, None)
    chains = map(corpus.chain.with_language, corpus.index.languages)
    rows = concatenate_rows([_count_external_terms(splits, chain, corpus, Diagnostics()) for chain in chains])
    term_ids, inverse = np.unique(rows.term_ids, return_inverse=True)
    counts = np.zeros(len(term_ids), np.int64)
    np.maximum.at(counts, inverse, rows.counts)
    return CountMatrix(np.array([0, len(term_ids)]), term_ids, counts)


def count_document_terms(
    document: str, corpus: IndexedCorpus, input_config: InputConfig
) -> tuple[CountMatrix, int | None]:
    """Return one row, and the index of `document` in the corpus, or None if it is an external file."""
    if indexed := _find_by_name(document, corpus) or _find_by_path(document, corpus, input_config):
        return indexed
    if document != STDIN and (not os.path.exists(document) or os.path.isdir(document)):
        example = next(corpus.index.map(get_names, None, identity))[0].as_py()
        raise InputError(f"{document}: not a document name or a file", f"Document names look like {example}")
    diagnostics = Diagnostics()
    # With --text, --input-format describes the corpus's tables, not this file.
    input_format = None if input_config.text else input_config.input_format
    file_config = InputConfig(encoding=input_config.encoding, input_format=input_format)
    splits = plan_file_splits([document], file_config, diagnostics)
    return _count_external_terms(splits, corpus.chain, corpus, diagnostics), None


def get_names(reader: ShardReader, _: None) -> Strings:
    return reader.names


def _find_by_name(name: str, corpus: IndexedCorpus) -> tuple[CountMatrix, int] | None:
    return next(filter(None, corpus.index.map(_find_row, name, identity)), None)


def _find_row(reader: ShardReader, name: str) -> tuple[CountMatrix, int] | None:
    (row,) = look_up(to_strings([format_path(name)]), reader.names).tolist()
    return None if row < 0 else (reader.counts.words.take_rows(np.array([row])), reader.document_base + row)


def _find_by_path(path: str, corpus: IndexedCorpus, input_config: InputConfig) -> tuple[CountMatrix, int] | None:
    """Find the document whose name is another path to the same file or directory."""
    names_are_paths = input_config.per == "folder" or (input_config.per == "file" and not input_config.text)
    if not names_are_paths or not os.path.exists(path):
        return None
    target_stat = os.stat(path)
    for names in corpus.index.map(get_names, None, identity):
        for name in to_list(names):
            with suppress(OSError, ValueError):
                if os.path.samestat(target_stat, os.stat(name)):
                    return _find_by_name(name, corpus)
    return None


def _get_word_counts(reader: ShardReader, _: None) -> CountMatrix:
    return reader.counts.words


def _count_external_terms(
    splits: Sequence[InputSplit], chain: AnalysisChain, corpus: IndexedCorpus, diagnostics: Diagnostics
) -> CountMatrix:
    """Return one row for all text in `splits`, without the terms that the vocabulary of `corpus` lacks."""
    with closing(LocalExecutor(1)) as executor:
        index = build_index(splits, chain, executor, diagnostics)
        if diagnostics.errors:
            raise diagnostics.errors[0]
        if not index.document_count:
            name = next((names[0] for names in diagnostics.skipped.values()), "the document")
            raise InputError(f"{name}: contains no text", "Give a document name, or a file in a supported format")
        counts = concatenate_rows(list(index.map(_get_word_counts, None, identity)))
    external = index.vocabularies.words
    surface_forms = take(external.surface_forms, external.term_ids)
    term_ids = np.full(len(external.surface_forms), -1)
    np.maximum.at(
        term_ids, external.term_ids, corpus.index.vocabularies.words.find(external.normalized_forms, surface_forms)
    )
    counts = replace(counts, term_ids=term_ids[counts.term_ids])
    return merge_rows(counts.filter_entries(counts.term_ids >= 0), np.zeros(counts.row_count, np.int64), 1)
