"""Themes: the phrases that describe the whole corpus, without the fragments of longer phrases."""

from copy import replace

import numpy as np
import pyarrow as pa

from tfidf_cli.analysis.noun_chunker import MAX_PHRASE_TOKENS
from tfidf_cli.arrays.arrow import build_array, look_up
from tfidf_cli.arrays.ragged import find_run_starts, sort_stably
from tfidf_cli.arrays.types import Array, Bools, Ints
from tfidf_cli.execution.executor import identity
from tfidf_cli.index.count_matrix import WHOLE_COUNT, WORD_IDS, CountMatrix
from tfidf_cli.index.indexed_corpus import IndexedCorpus
from tfidf_cli.index.phrase_counts import PADDING_ID
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.scoring.collectors import KeywordRequest, collect_keyword_ids
from tfidf_cli.scoring.formulas import DEFAULT_FORMULA, FORMULAS
from tfidf_cli.scoring.phrase_candidates import MAX_TAG_WORDS, count_content_words, is_multiword, select_candidates
from tfidf_cli.scoring.scorer import Scorer, create_scorer

MIN_MEMBER_SHARE = 0.25
TAGS_PER_MEMBER = 10


def find_themes(corpus: IndexedCorpus, scorer: Scorer) -> Ints:
    """Return the phrases that are a noun phrase, or end one, in `MIN_MEMBER_SHARE` of the members that contain them.

    A phrase's most frequent extension does not count. "sound quality" is therefore a theme if it follows "great",
    "poor" and "decent", but "york city" is not. A tag must also be among the first tags of that share of the members,
    which excludes generic nouns such as "year".
    """
    phrases = _merge_corpus_phrases(corpus)
    min_counts = MIN_MEMBER_SHARE * corpus.member_statistics.keywords.df[phrases.term_ids]
    is_theme = phrases.features[WHOLE_COUNT] + _count_varied_extensions(phrases) >= min_counts
    if scorer.tags:
        is_theme &= count_content_words(phrases) <= MAX_TAG_WORDS
        is_theme &= _count_tagged_members(corpus)[phrases.term_ids] >= min_counts
    else:
        # By df, single words would outrank every phrase, and `terms` lists them without `--phrases`.
        is_theme &= is_multiword(phrases)
    return phrases.term_ids[is_theme & select_candidates(phrases, scorer)]


def _count_tagged_members(corpus: IndexedCorpus) -> Ints:
    """For each phrase, count the members that have it among their first `TAGS_PER_MEMBER` tags, by default options."""
    members = replace(corpus, statistics=corpus.member_statistics, uses_background=False)
    request = KeywordRequest(create_scorer(FORMULAS[DEFAULT_FORMULA], members, tags=True), TAGS_PER_MEMBER)
    member_counts = np.zeros(len(corpus.member_statistics.keywords.df), np.int64)
    for term_ids in corpus.member_index.map(collect_keyword_ids, request, identity):
        np.add.at(member_counts, term_ids, 1)
    return member_counts


def _merge_corpus_phrases(corpus: IndexedCorpus) -> CountMatrix:
    """Return one row of the phrases that repeat or are ever whole. Its `WHOLE_COUNT` counts members."""
    statistics = corpus.member_statistics.keywords
    assert statistics.unit_df is not None
    term_mask = (statistics.unit_df > 0) | (statistics.collection_frequency > 1)
    word_ids = np.empty((len(term_mask), MAX_PHRASE_TOKENS), np.int32)
    is_known = np.zeros(len(term_mask), bool)
    for shard_term_ids, shard_word_ids in corpus.member_index.map(_collect_word_ids, term_mask, identity):
        is_new = ~is_known[shard_term_ids]
        word_ids[shard_term_ids[is_new]], is_known[shard_term_ids] = shard_word_ids[is_new], True
    term_ids = np.flatnonzero(is_known)
    features = {WORD_IDS: word_ids.take(term_ids, axis=0), WHOLE_COUNT: statistics.unit_df[term_ids]}
    return CountMatrix(np.array([0, len(term_ids)]), term_ids, statistics.collection_frequency[term_ids], features)


def _collect_word_ids(reader: ShardReader, term_mask: Bools) -> tuple[Ints, Ints]:
    """Return the shard's distinct phrases that are in `term_mask`, and the `WORD_IDS` of the first entry of each."""
    phrases, term_ids = reader.local_counts.keywords, reader.term_ids.keywords
    entries = np.flatnonzero(term_mask.take(term_ids).take(phrases.term_ids))
    order, sorted_ids = sort_stably(term_ids.take(phrases.term_ids.take(entries)))
    entries = entries.take(order.take(find_run_starts(sorted_ids)))
    distinct = phrases.take_entries(entries, np.array([0, len(entries)])).remap_terms(term_ids, reader.term_ids.words)
    return distinct.term_ids, distinct.features[WORD_IDS]


def _count_varied_extensions(phrases: CountMatrix) -> Ints:
    """For each phrase, sum `WHOLE_COUNT` over the phrases that prefix one word to it, except the most frequent."""
    word_ids, whole_counts = phrases.features[WORD_IDS], phrases.features[WHOLE_COUNT]
    extensions = np.flatnonzero((whole_counts > 0) & is_multiword(phrases) & (word_ids[:, 0] >= 0))
    suffixes = np.pad(word_ids[extensions, 1:], [(0, 0), (0, 1)], constant_values=PADDING_ID)
    repeated = np.flatnonzero(phrases.counts > 1)
    matches = look_up(_to_keys(suffixes), _to_keys(word_ids.take(repeated, axis=0)))
    targets, counts = repeated[matches[matches >= 0]], whole_counts[extensions[matches >= 0]]
    totals, maxima = np.zeros((2, len(word_ids)), np.int64)
    np.add.at(totals, targets, counts)
    np.maximum.at(maxima, targets, counts)
    varied_counts: Ints = totals - maxima
    return varied_counts


def _to_keys(word_ids: Ints) -> Array:
    """Return each row as one value that Arrow can hash."""
    return build_array(pa.binary(word_ids.shape[1] * word_ids.itemsize), len(word_ids), None, word_ids.ravel())
