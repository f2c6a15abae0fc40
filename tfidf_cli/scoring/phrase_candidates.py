"""Which of a document's counted phrases are listed."""

from itertools import combinations

import numpy as np

from tfidf_cli.arrays.types import Bools, Ints
from tfidf_cli.index.count_matrix import WHOLE_COUNT, WORD_IDS, CountMatrix
from tfidf_cli.index.phrase_counts import PADDING_ID
from tfidf_cli.scoring.scorer import Scorer

MAX_TAG_WORDS = 2


def select_candidates(phrases: CountMatrix, scorer: Scorer) -> Bools:
    """Return the entries that get a score: single words, whole noun phrases, and other phrases that repeat."""
    word_ids = phrases.features[WORD_IDS]
    mask: Bools = ~is_multiword(phrases) | (phrases.features[WHOLE_COUNT] > 0) | (phrases.counts > 1)
    for first, second in combinations(word_ids.T, 2):
        mask &= (first != second) | (first < 0)  # "side of side"
    mask &= scorer.statistics.keywords.term_mask.take(phrases.term_ids)
    if scorer.has_pruned_words:
        mask &= np.append(scorer.statistics.words.term_mask, False)[np.maximum(word_ids, -1)].any(axis=1)
    return mask


def is_multiword(phrases: CountMatrix) -> Bools:
    mask: Bools = phrases.features[WORD_IDS][:, 1] != PADDING_ID
    return mask


def count_content_words(phrases: CountMatrix) -> Ints:
    counts: Ints = np.sum([column >= 0 for column in phrases.features[WORD_IDS].T], axis=0, dtype=np.int8)
    return counts
