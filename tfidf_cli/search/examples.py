"""`--examples`: the source sentences of keywords and search matches, from a second analysis of the stored text."""

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.analysis.analyzer import analyze_batch
from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.noun_chunker import find_phrase_spans
from tfidf_cli.arrays.arrow import copy_array, dictionary_encode, look_up, take, to_arrow, to_numpy
from tfidf_cli.arrays.nested import build_lists
from tfidf_cli.arrays.ragged import (
    compute_offsets,
    compute_row_ids,
    find_run_starts,
    pack_pair,
    rank_within_keys,
    reduce_rows,
    sort_stably,
)
from tfidf_cli.arrays.types import Array, Bools, Floats, Ints, Strings
from tfidf_cli.execution.executor import identity
from tfidf_cli.index.count_matrix import CountMatrix
from tfidf_cli.index.indexed_corpus import IndexedCorpus
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.index.stored_text import decode_batch
from tfidf_cli.index.term_counts import CountedSpans, count_spans, count_terms
from tfidf_cli.ingest.batch import DocumentBatch
from tfidf_cli.scoring.collectors import KeywordRequest, build_keyword_records, select_keywords
from tfidf_cli.scoring.top_k import select_top_k
from tfidf_cli.search.query import get_names
from tfidf_cli.search.searcher import Ranking
from tfidf_cli.search.snippets import MAX_SNIPPET_LENGTH, SNIPPET_FIELDS, Matches, SnippetSource
from tfidf_cli.search.token_offsets import locate_spans

_MIN_EXAMPLES_PER_MERGE = 1 << 16
_SCORE_DECIMALS = 12
"""Rounding makes a sum of weights independent of the order of the words."""
_TERMINATOR_BONUS = 1e-13
"""Breaks a tie in favor of a complete sentence, since a heading often only repeats the term."""
# A target is one list of examples: a keyword's, or a search match's.
_EXAMPLE_FIELDS = {"target": pa.int64(), "member": pa.int64(), "score": pa.float64(), "document": pa.string()}
_NO_EXAMPLES = pa.record_batch(
    {name: pa.nulls(0).cast(kind) for name, kind in (_EXAMPLE_FIELDS | SNIPPET_FIELDS).items()}
)


class _Targets(Struct, frozen=True):
    """An occurrence of `term_ids[i]` in `document_ids[i]` is a candidate example of `target_ids[i]`."""

    document_ids: Ints
    term_ids: Ints
    target_ids: Ints
    weights: Floats
    """A sentence's score is the sum of the weights of its target's distinct terms."""

    @staticmethod
    def from_keywords(document_ids: Ints, term_ids: Ints) -> _Targets:
        return _Targets(document_ids, term_ids, np.arange(len(term_ids)), np.ones(len(term_ids)))


class _ExampleRequest(Struct, frozen=True):
    chain: AnalysisChain
    limit: int
    uses_phrases: bool
    group_names: Strings | None
    is_corpus_wide: bool = False
    """Whether all members count as one group, with document id 0."""

    @property
    def requires_distinct_members(self) -> bool:
        return self.is_corpus_wide or self.group_names is not None


class KeywordExampleRequest(Struct, frozen=True):
    keywords: KeywordRequest
    examples: _ExampleRequest
    merged_examples: dict[int, Array]
    """By `document_base`, the example lists of each shard that was merged from others and so has no stored text."""


def create_keyword_example_request(
    corpus: IndexedCorpus, keywords: KeywordRequest, limit: int
) -> KeywordExampleRequest:
    request = _create_request(corpus, limit, uses_phrases=corpus.has_phrases)
    merged = list(filter(None, corpus.index.map(_select_merged_keywords, keywords, identity)))
    if not merged:
        return KeywordExampleRequest(keywords, request, {})
    bases, document_ids, term_ids = zip(*merged, strict=True)
    targets = _Targets.from_keywords(np.concatenate(document_ids), np.concatenate(term_ids))
    lists = _collect_examples(corpus, request, targets, len(targets.term_ids))
    offsets = compute_offsets(np.array(list(map(len, term_ids))))
    lists_by_base = {base: copy_array(lists[offsets[i] : offsets[i + 1]]) for i, base in enumerate(bases)}
    return KeywordExampleRequest(keywords, request, lists_by_base)


def collect_keywords_with_examples(reader: ShardReader, request: KeywordExampleRequest) -> pa.RecordBatch:
    """Return the records of `collect_keywords`, with each keyword's examples."""
    counts, scores = select_keywords(reader, request.keywords)
    if reader.shard.stored_text is None:
        lists = request.merged_examples[reader.document_base]
    else:
        targets = _Targets.from_keywords(_get_document_ids(reader, counts), counts.term_ids)
        lists = _build_example_lists(_find_examples(reader, (request.examples, targets)), len(scores))
    return build_keyword_records(reader, request.keywords.scorer, counts, scores, {"examples": lists})


def add_match_examples(corpus: IndexedCorpus, ranking: Ranking, limit: int) -> pa.RecordBatch:
    """Return the ranking's records, each with its sentences that contain the most and the rarest query terms."""
    match_count, term_ids = len(ranking.records), ranking.query_term_ids
    target_ids = np.repeat(np.arange(match_count), len(term_ids))
    weights = 1 + 1 / (1 + corpus.member_statistics.words.df[term_ids])
    targets = _Targets(
        ranking.document_ids[target_ids], np.tile(term_ids, match_count), target_ids, np.tile(weights, match_count)
    )
    lists = _collect_examples(corpus, _create_request(corpus, limit, uses_phrases=False), targets, match_count)
    return ranking.records.append_column("examples", lists)


def find_theme_examples(corpus: IndexedCorpus, limit: int, term_ids: Ints, is_theme: Bools) -> Array:
    """Return a list for each of `term_ids`: a theme's examples from the whole corpus, and none for another term."""
    themes = np.flatnonzero(is_theme)
    targets = _Targets(np.zeros_like(themes), term_ids[themes], themes, np.ones(len(themes)))
    request = _ExampleRequest(corpus.chain, limit, corpus.has_phrases, None, is_corpus_wide=True)
    examples = _NO_EXAMPLES
    for shard_examples in corpus.member_index.map_source_shards(_find_examples, (request, targets), identity):
        examples = _select_examples([examples, shard_examples], request)
        # Themes are frequent, so the first shard usually has enough examples of the highest possible score.
        if (to_numpy(examples["score"]) > 1).sum() == limit * len(themes):
            break
    return _build_example_lists(examples, len(term_ids))


def _create_request(corpus: IndexedCorpus, limit: int, *, uses_phrases: bool) -> _ExampleRequest:
    group_names = pa.concat_arrays(list(corpus.index.map(get_names, None, identity))) if corpus.grouped else None
    return _ExampleRequest(corpus.chain, limit, uses_phrases, group_names)


def _get_document_ids(reader: ShardReader, counts: CountMatrix) -> Ints:
    return reader.document_base + compute_row_ids(counts.offsets)


def _select_merged_keywords(reader: ShardReader, request: KeywordRequest) -> tuple[int, Ints, Ints] | None:
    if reader.shard.stored_text is not None:
        return None
    counts, _ = select_keywords(reader, request)
    return reader.document_base, _get_document_ids(reader, counts), counts.term_ids


def _collect_examples(corpus: IndexedCorpus, request: _ExampleRequest, targets: _Targets, target_count: int) -> Array:
    """Search every stored batch. The results are reduced as they arrive, so memory depends only on `target_count`."""
    pending, remaining_count = [_NO_EXAMPLES], _MIN_EXAMPLES_PER_MERGE
    for examples in corpus.member_index.map_source_shards(_find_examples, (request, targets), identity):
        pending.append(examples)
        remaining_count -= len(examples)
        if remaining_count < 0:
            pending = [_select_examples(pending, request)]
            remaining_count = max(_MIN_EXAMPLES_PER_MERGE, len(pending[0]))
    return _build_example_lists(_select_examples(pending, request), target_count)


def _find_examples(reader: ShardReader, shared: tuple[_ExampleRequest, _Targets]) -> pa.RecordBatch:
    """Return the best examples of each target in the shard's stored text."""
    request, targets = shared
    member_ids = reader.document_base + np.arange(len(reader.names))
    document_ids: Ints = np.zeros_like(member_ids) if request.is_corpus_wide else member_ids
    if request.group_names is not None:
        document_ids = look_up(reader.names, request.group_names)
    entries = np.flatnonzero(np.isin(targets.document_ids, document_ids))
    if not len(entries):
        return _NO_EXAMPLES
    assert reader.shard.stored_text is not None
    batch = decode_batch(reader.shard.stored_text)
    spans = _count_spans(batch, request)
    corpus_term_ids = reader.term_ids.keywords if request.uses_phrases else reader.term_ids.words

    # Join the occurrences with the targets on (document, term), and order them by target.
    occurrences = np.flatnonzero(np.isin(corpus_term_ids, targets.term_ids[entries]).take(spans.term_ids))
    rows = np.searchsorted(spans.stream.offsets, spans.starts[occurrences], "right") - 1
    matching_entries = look_up(
        to_arrow(pack_pair(document_ids[rows], corpus_term_ids[spans.term_ids[occurrences]])),
        to_arrow(pack_pair(targets.document_ids[entries], targets.term_ids[entries])),
    )
    order = np.flatnonzero(matching_entries >= 0)
    order = order[sort_stably(targets.target_ids[entries[matching_entries[order]]])[0]]
    occurrences, rows, entries = occurrences[order], rows[order], entries[matching_entries[order]]

    source = SnippetSource(batch)
    matches = source.locate_matches(*locate_spans(spans.stream, spans.starts[occurrences], spans.lengths[occurrences]))
    candidates, scores = _rank_passages(matches, targets, entries)
    target_ids = targets.target_ids[entries[candidates]]
    is_pending = np.ones(len(candidates), bool)
    if request.requires_distinct_members:
        is_pending = _is_first(pack_pair(target_ids, rows[candidates]))

    # Snippets are built only for the best candidates. More are needed where some turn out to be duplicates.
    examples, candidate_count = _NO_EXAMPLES, request.limit
    while len(pending := np.flatnonzero(is_pending)):
        chosen = pending[rank_within_keys(target_ids[pending]) < candidate_count]
        chosen_rows = rows[candidates[chosen]]
        numbers = {"target": target_ids[chosen], "member": member_ids[chosen_rows], "score": scores[chosen]}
        columns = {name: to_arrow(column) for name, column in numbers.items()}
        columns |= {"document": take(batch.names, chosen_rows)} | source.build_snippets(matches, candidates[chosen])
        examples = _select_examples([examples, pa.record_batch(columns)], request)
        is_pending[chosen] = False
        is_pending &= np.bincount(to_numpy(examples["target"]))[target_ids] < request.limit
        candidate_count *= 4
    return examples


def _count_spans(batch: DocumentBatch, request: _ExampleRequest) -> CountedSpans:
    """Repeat the shard's counting. It is deterministic, so the local term ids are the shard's."""
    stream = analyze_batch(batch, request.chain)
    if not request.uses_phrases:
        return count_terms(stream, request.chain)
    spans = find_phrase_spans(stream)
    return count_spans(spans.stream, spans.starts, spans.lengths, request.chain)


def _rank_passages(matches: Matches, targets: _Targets, entries: Ints) -> tuple[Ints, Floats]:
    """Return the heaviest match of each passage, by descending passage score and then in order, and the scores.

    A passage is a target's matches in one sentence. A sentence is divided where two matches are a snippet apart.
    """
    is_distant = np.diff(matches.starts, prepend=0) > MAX_SNIPPET_LENGTH
    starts = find_run_starts(targets.target_ids[entries], matches.sentence_starts, np.cumsum(is_distant))
    offsets = np.append(starts, len(entries))
    weights = targets.weights[entries] * _is_first(pack_pair(compute_row_ids(offsets), entries))
    scores = np.round(reduce_rows(np.add, weights, offsets), _SCORE_DECIMALS)
    scores += _TERMINATOR_BONUS * matches.is_terminated[starts]
    order = np.argsort(-scores, kind="stable")
    return select_top_k(weights, offsets, 1)[0][order], scores[order]


def _select_examples(parts: list[pa.RecordBatch], request: _ExampleRequest) -> pa.RecordBatch:
    """Return each target's best `limit` examples with distinct texts and, in a group, distinct members."""
    examples = pa.concat_batches(parts)
    target_ids = to_numpy(examples["target"])
    order = np.lexsort((-to_numpy(examples["score"]), target_ids))
    if request.requires_distinct_members:
        order = order[_is_first(pack_pair(target_ids, to_numpy(examples["member"]))[order])]
    order = order[_is_first(pack_pair(target_ids, dictionary_encode(examples["text"])[0])[order])]
    return examples.take(to_arrow(order[rank_within_keys(target_ids[order]) < request.limit]))


def _is_first(keys: Ints) -> Bools:
    """Return whether each key differs from all earlier ones."""
    return np.diff(np.maximum.accumulate(dictionary_encode(to_arrow(keys))[0]), prepend=-1) > 0


def _build_example_lists(examples: pa.RecordBatch, target_count: int) -> Array:
    offsets = np.searchsorted(to_numpy(examples["target"]), np.arange(target_count + 1))
    return build_lists({name: examples[name] for name in ["document", *SNIPPET_FIELDS]}, offsets)
