"""Records about the terms of the whole corpus: its vocabulary, its themes, and the term data of a report."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.arrays.arrow import take, to_arrow
from tfidf_cli.arrays.nested import build_lists
from tfidf_cli.arrays.ragged import compute_row_ids, sort_stably
from tfidf_cli.arrays.types import Array, Bools, Ints
from tfidf_cli.execution.executor import identity
from tfidf_cli.index.count_matrix import SUPPORT
from tfidf_cli.index.indexed_corpus import IndexedCorpus
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.index.statistics import sort_terms_descending
from tfidf_cli.index.vocabulary import Vocabulary
from tfidf_cli.scoring.collectors import KeywordRequest, collect_keyword_ids
from tfidf_cli.scoring.scorer import Scorer

MAX_SUMMARY_GROUPS = 1000


class TermList(Struct, frozen=True):
    records: pa.RecordBatch
    total: int
    """The number of records before `k`."""


def list_terms(corpus: IndexedCorpus, scorer: Scorer, k: int | None) -> TermList:
    """Return the first `k` words by descending df, or themes if the corpus has phrases."""
    statistics = scorer.statistics.keywords
    counts = corpus.own_statistics.keywords.collection_frequency
    listable_ids = _find_listable_terms(corpus, scorer)
    surface_forms = corpus.index.vocabularies.keywords.surface_forms
    term_ids = sort_terms_descending(listable_ids, [statistics.df, counts], surface_forms, k)
    columns = {
        "term": take(scorer.display_forms.keywords, term_ids),
        "df": to_arrow(statistics.df[term_ids]),
        "count": to_arrow(counts[term_ids]),
        "idf": to_arrow(scorer.compute_idf(statistics, term_ids)),
    }
    if corpus.grouped:
        columns["support"] = to_arrow(corpus.member_statistics.keywords.df[term_ids])
    return TermList(pa.record_batch(columns), len(listable_ids))


def summarize_terms(
    corpus: IndexedCorpus,
    request: KeywordRequest,
    theme_count: int,
    find_examples: Callable[[Ints, Bools], Array] | None = None,
) -> pa.RecordBatch:
    """Return a record for each term that `request` lists, and for the `theme_count` terms in the most members.

    The fields are `term`; `theme_rank`, from 1, or 0; `support` in the whole corpus; `forms`, its normalized and
    surface forms; and `groups`, its `support` in each group that contains it, by `number`. `find_examples`
    takes the term ids and whether each is a theme, and returns the further field `examples`.
    """
    members, vocabulary = corpus.member_statistics.keywords, corpus.index.vocabularies.keywords
    listable_ids = _find_listable_terms(corpus, request.scorer)
    sort_columns = [members.df, members.collection_frequency]
    theme_ids = sort_terms_descending(listable_ids, sort_columns, vocabulary.surface_forms, theme_count)
    theme_ranks = np.zeros(len(members.df), np.int64)
    theme_ranks[theme_ids] = np.arange(1, len(theme_ids) + 1)
    term_mask = theme_ranks > 0
    for keyword_ids in corpus.index.map(collect_keyword_ids, request, identity):
        term_mask[keyword_ids] = True
    term_ids = np.flatnonzero(term_mask)
    return pa.record_batch(
        {
            "term": take(request.scorer.display_forms.keywords, term_ids),
            "theme_rank": to_arrow(theme_ranks[term_ids]),
            "support": to_arrow(members.df[term_ids]),
            "forms": _list_forms(vocabulary, term_mask),
            "groups": _list_group_support(corpus, term_mask),
        }
        | ({"examples": find_examples(term_ids, theme_ranks[term_ids] > 0)} if find_examples else {})
    )


def _find_listable_terms(corpus: IndexedCorpus, scorer: Scorer) -> Ints:
    if not corpus.has_phrases:
        return np.flatnonzero(corpus.is_present.words)
    from tfidf_cli.scoring.themes import find_themes

    return find_themes(corpus, scorer)


def _list_forms(vocabulary: Vocabulary, term_mask: Bools) -> Array:
    inflections = vocabulary.inflections
    term_ids = np.concatenate([vocabulary.term_ids, vocabulary.term_ids[inflections.term_ids]])
    rows = np.flatnonzero(term_mask[term_ids])
    order, offsets = _group_by_term(term_ids[rows], term_mask)
    return build_lists(take(pa.concat_arrays([vocabulary.normalized_forms, inflections.forms]), rows[order]), offsets)


def _list_group_support(corpus: IndexedCorpus, term_mask: Bools) -> Array:
    postings: list[Ints] = [np.zeros((3, 0), np.int64)]
    if corpus.grouped and corpus.index.document_count <= MAX_SUMMARY_GROUPS:
        postings.extend(corpus.index.map(_collect_support, term_mask, identity))
    term_ids, numbers, support = np.hstack(postings)
    order, offsets = _group_by_term(term_ids, term_mask)
    return build_lists({"number": to_arrow(numbers[order]), "support": to_arrow(support[order])}, offsets)


def _collect_support(reader: ShardReader, term_mask: Bools) -> Ints:
    """Return three rows: the term id, the group number and the support of each entry of the masked terms."""
    counts = reader.counts.keywords
    counts = counts.filter_entries(term_mask[counts.term_ids])
    numbers = reader.document_base + 1 + compute_row_ids(counts.offsets)
    return np.stack([counts.term_ids, numbers, counts.features[SUPPORT]])


def _group_by_term(term_ids: Ints, term_mask: Bools) -> tuple[Ints, Ints]:
    """Return the stable sort order of `term_ids`, and its offsets with one row per masked term."""
    order, sorted_ids = sort_stably(term_ids)
    return order, np.append(np.searchsorted(sorted_ids, np.flatnonzero(term_mask)), len(term_ids))
