"""Which of a document's phrases have the same words, and which contain the words of others."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tfidf_cli.analysis.noun_chunker import MAX_PHRASE_TOKENS
from tfidf_cli.arrays.hashing import find_first_equal
from tfidf_cli.arrays.types import Bools, Floats, Ints
from tfidf_cli.index.count_matrix import WORD_IDS, CountMatrix
from tfidf_cli.index.phrase_counts import LINK_ID, PADDING_ID

type _Hashes = NDArray[np.uint64]


class WordSets(Struct, frozen=True):
    """The sets of words of a shard's phrases. A set belongs to one document, and ignores word order and links.

    Sets are compared by a 64-bit hash, the sum of the document's and the words' hashes. A set's id is the index of
    its first phrase entry; a higher id is a set that is no phrase.
    """

    set_ids: Ints
    """Each phrase entry's set."""
    word_set_ids: Ints
    """Each word entry's set of one word."""
    multiword_entries: Ints
    token_set_ids: Ints
    """`token_set_ids[i, j]` is the set of token i of `multiword_entries[j]` alone, or -1 if that is no content word."""
    supersets: Ints
    subset_ids: Ints
    """Phrase entry `supersets[i]` has the words of set `subset_ids[i]`, and more."""

    @classmethod
    def create(cls, phrases: CountMatrix, words: CountMatrix) -> Self:
        word_ids, row_hashes = phrases.features[WORD_IDS], _hash_rows(phrases)
        entries = np.flatnonzero(word_ids[:, 1] != PADDING_ID)
        columns = np.ascontiguousarray(word_ids.take(entries, axis=0).T)
        is_member = (columns != PADDING_ID) & (columns != LINK_ID)
        token_hashes, sizes = _hash_integers(columns) * is_member, is_member.sum(axis=0, dtype=np.int8)
        hashes = _hash_integers(word_ids[:, 0])
        hashes[entries] = token_hashes.sum(axis=0)
        hash_arrays = [hashes + row_hashes, _hash_integers(words.term_ids) + _hash_rows(words)]

        row_hashes, selections = row_hashes.take(entries), []
        for size in range(1, MAX_PHRASE_TOKENS):
            for indices in map(list, combinations(range(MAX_PHRASE_TOKENS), size)):
                is_subset = columns[indices[0]] >= 0 if size == 1 else is_member[indices].all(axis=0) & (sizes > size)
                selections.append(selected := np.flatnonzero(is_subset))
                hash_arrays.append(sum((token_hashes[i].take(selected) for i in indices), row_hashes.take(selected)))
        ids = find_first_equal(np.concatenate(hash_arrays))
        set_ids, word_set_ids, subset_ids = np.split(ids, np.cumsum([len(hashes), len(words.term_ids)]))

        token_set_ids = np.full(columns.shape, -1, np.int32)
        token_set_ids[columns >= 0] = subset_ids[: np.count_nonzero(columns >= 0)]
        is_phrase = subset_ids < len(set_ids)
        supersets = entries.take(np.concatenate(selections)[is_phrase])
        return cls(set_ids, word_set_ids, entries, token_set_ids, supersets, subset_ids[is_phrase])

    def average_word_scores(self, word_scores: Floats) -> Floats:
        """Return the geometric mean of each phrase's word scores, or their arithmetic mean unless all are positive.

        `word_scores` has one value per word entry. A word without an entry scores 0.
        """
        absent_id = len(self.set_ids) + len(self.word_set_ids)
        set_scores = np.bincount(self.word_set_ids, word_scores, absent_id + 1)
        is_word = self.token_set_ids >= 0
        scores, sizes = set_scores[np.minimum(self.token_set_ids, absent_id)], is_word.sum(axis=0, dtype=np.int8)
        geometric_means = np.where(is_word, np.abs(scores), 1).prod(axis=0) ** (1 / sizes)
        means: Floats = set_scores.take(self.set_ids)
        is_positive = ((scores > 0) == is_word).all(axis=0)
        means[self.multiword_entries] = np.where(is_positive, geometric_means, scores.sum(axis=0) / sizes)
        return means

    def reduce_sets(self, operation: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """Return, for each phrase entry, the reduction of `values` over the entries with the same words."""
        reduced = values.copy()
        repeats = np.flatnonzero(self.set_ids != np.arange(len(values)))
        operation.at(reduced, self.set_ids[repeats], values[repeats])
        reduced[repeats] = reduced[self.set_ids[repeats]]
        return reduced

    def compute_superset_maximum(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return, for each phrase entry, the maximum of 0 and of `values` over the longer entries with its words."""
        maxima = np.zeros_like(values)
        np.maximum.at(maxima, self.subset_ids, values.take(self.supersets))
        return maxima.take(self.set_ids)

    def find_duplicates(self, preferences: Floats) -> Bools:
        """Of the phrase entries with the same words, return all but the first with the highest of `preferences`."""
        indices = np.arange(len(preferences))
        is_preferred = preferences == self.reduce_sets(np.maximum, preferences)
        is_duplicate: Bools = indices != self.reduce_sets(np.minimum, np.where(is_preferred, indices, len(indices)))
        return is_duplicate


def _hash_rows(counts: CountMatrix) -> _Hashes:
    """Return a hash of each entry's row. The offset makes it differ from the hash of any word id."""
    return np.repeat(_hash_integers(np.arange(counts.row_count) + 2**32), counts.row_lengths)


def _hash_integers(values: Ints) -> _Hashes:
    """The offset keeps every hash nonzero, so that no word is lost in a sum."""
    hashes: _Hashes = np.add(values, 2**40, dtype=np.int64).view(np.uint64)
    for _ in range(2):
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes
