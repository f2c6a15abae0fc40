"""The scores of phrases and tags, as a product of named factors. docs/keyphrases.md gives the reason for each."""

from copy import replace
from functools import reduce
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tfidf_cli.analysis.languages import ENGLISH_ID
from tfidf_cli.analysis.noun_chunker import MAX_PHRASE_TOKENS
from tfidf_cli.arrays.types import Bools, Floats, Ints
from tfidf_cli.index.count_matrix import FIRST_POSITION, WHOLE_COUNT, WORD_IDS, CountMatrix
from tfidf_cli.index.fields import Fields
from tfidf_cli.index.phrase_counts import (
    DEFINITION_COUNT,
    HALF_LETTERS,
    NAME_COUNT,
    NEGATOR_ID,
    NESTED_COUNT,
    PADDING_ID,
)
from tfidf_cli.scoring.inflections import stem_entries
from tfidf_cli.scoring.phrase_candidates import count_content_words, is_multiword, select_candidates
from tfidf_cli.scoring.phrase_overlap import WordSets
from tfidf_cli.scoring.scorer import ScoredTerms, Scorer

type _Columns = dict[str, NDArray[Any]]


class _Weights(Struct, frozen=True):
    """The constants in which phrases and tags differ."""

    nested_mention: float
    halving_position: int
    max_position: int
    overlap: float


_PHRASE_WEIGHTS = _Weights(0.2, halving_position=20, max_position=1000, overlap=0.01)
_TAG_WEIGHTS = _Weights(0.5, halving_position=5, max_position=200, overlap=0.1)

OTHER_MENTION = 0.02
MAX_NESTING_PENALTY = 0.9
ENGLISH_PHRASE_BONUS = 12
REPEATED_PHRASE_BONUS = 6
MAX_REPETITION_BONUS = 4
UNREPEATED_TAG_PENALTY = 0.5
_LENGTH_PENALTIES = 0.25 ** np.maximum(np.arange(MAX_PHRASE_TOKENS + 1) - 2, 0)
SHARED_PHRASE_BONUS = 2.5
MAX_SHARING_DOCUMENTS = 10
SHARING_EXPONENT = 0.5
DUPLICATE_PENALTY = 0.001


def get_phrase_arithmetic(scorer: Scorer) -> dict[str, str]:
    """Return the formulas that `explain` prints, as `str.format` strings over the fields of `score_phrases`."""
    weights = _TAG_WEIGHTS if scorer.tags else _PHRASE_WEIGHTS
    halving_position = weights.halving_position
    return {
        "mentions": f"{{whole}} + {weights.nested_mention} × {{nested}} + {OTHER_MENTION} × {{other}}",
        "earliness": f"{halving_position} / ({halving_position} + min({{position}}, {weights.max_position}))",
        "score": "{word_score} × {mentions} × {earliness} × {letters} × {bonus} × {name} × {nesting} × {sharing}"
        " × {overlap}",
    }


def score_phrases(counted: CountMatrix, words: ScoredTerms, language_ids: Ints, scorer: Scorer) -> ScoredTerms:
    """Score the candidates in `counted` as phrases or tags. `language_ids` has each row's language."""
    weights = _TAG_WEIGHTS if scorer.tags else _PHRASE_WEIGHTS
    is_candidate = select_candidates(counted, scorer)
    phrases = counted.filter_entries(is_candidate)
    stemmed = stem_entries(words.counts, phrases, language_ids, scorer.word_forms)
    word_sets = WordSets.create(stemmed.phrases, stemmed.words)

    def pool_forms(values: NDArray[Any], operation: np.ufunc = np.add) -> NDArray[Any]:
        if not stemmed.is_declined.any():
            return values
        return np.where(stemmed.is_declined, word_sets.reduce_sets(operation, values), values)

    features, sizes = phrases.features, count_content_words(phrases)
    count, whole, nested = map(pool_forms, (phrases.counts, features[WHOLE_COUNT], features[NESTED_COUNT]))
    other = count - whole - nested
    position = pool_forms(features[FIRST_POSITION], np.minimum)
    name_shares = np.where(pool_forms(features[DEFINITION_COUNT]), 1, pool_forms(features[NAME_COUNT]) / count)
    # A negation is no mention of the word that it negates.
    container_counts = word_sets.compute_superset_maximum(count * (features[WORD_IDS][:, 0] != NEGATOR_ID))
    nested_shares = np.minimum(container_counts / count, 1)
    is_english = np.repeat(language_ids == ENGLISH_ID, phrases.row_lengths)
    if scorer.formula.for_groups and not scorer.uses_background:
        word_score = pool_forms(_compute_keyness(counted, is_candidate, scorer))
    else:
        word_score = word_sets.average_word_scores(words.scores)
    if scorer.tags:
        bonus = _compute_tag_bonus(phrases, count)
    else:
        bonus = _compute_phrase_bonus(phrases, count, sizes, is_english)
    factors: _Columns = {
        "word_score": word_score,
        "mentions": whole + weights.nested_mention * nested + OTHER_MENTION * other,
        "earliness": weights.halving_position / (weights.halving_position + np.minimum(position, weights.max_position)),
        "letters": pool_forms(features[HALF_LETTERS]) / (2.0 * sizes * count),
        "bonus": bonus,
        "name": np.exp2(name_shares),
        "nesting": 1 - MAX_NESTING_PENALTY * np.square(np.square(nested_shares)),
        "sharing": _compute_sharing(phrases, scorer),
    }
    scores = reduce(np.multiply, factors.values())

    is_duplicate = word_sets.find_duplicates(np.where(stemmed.is_declined, stemmed.preferences, scores))
    is_contained = word_sets.compute_superset_maximum(np.where(is_duplicate, 0, scores)) >= scores
    # Multiplying a negative score would promote it.
    factors["overlap"] = np.select(
        [scores <= 0, is_duplicate, is_contained], [1, DUPLICATE_PENALTY, weights.overlap], 1
    )
    inputs = {"count": phrases.counts, "whole": whole, "nested": nested, "other": other, "position": position}
    return ScoredTerms(phrases, scores * factors["overlap"], lambda: inputs | factors)


def _compute_keyness(counted: CountMatrix, is_candidate: Bools, scorer: Scorer) -> Floats:
    """Score each candidate as a term of its own. Groups that say "safe" and "not safe" have the same words."""
    statistics = scorer.statistics.keywords
    unpruned = replace(statistics, term_mask=np.broadcast_to(True, len(statistics.term_mask)))
    return replace(scorer, statistics=Fields(unpruned)).score_terms(counted).scores[is_candidate]


def _compute_phrase_bonus(phrases: CountMatrix, counts: Ints, sizes: Ints, is_english: Bools) -> Floats:
    """Return the factor for a phrase's length. `sizes` has each phrase's number of content words."""
    is_repeated = is_multiword(phrases) & (counts > 1)
    bonus: Floats = np.where((sizes > 1) | is_repeated, float(ENGLISH_PHRASE_BONUS), 1)
    # The chunks of the other languages are less reliable, so repetition is their evidence of a phrase.
    others = np.flatnonzero(~is_english)
    bonus[others] = np.where(is_repeated[others], REPEATED_PHRASE_BONUS, 1) * _LENGTH_PENALTIES[sizes[others]]
    bonus[others] *= np.minimum(counts[others], MAX_REPETITION_BONUS)
    return bonus


def _compute_tag_bonus(phrases: CountMatrix, counts: Ints) -> Floats:
    lengths = np.count_nonzero(phrases.features[WORD_IDS] != PADDING_ID, axis=1)
    bonus: Floats = np.where((lengths > 1) & (counts == 1), UNREPEATED_TAG_PENALTY, 1) * _LENGTH_PENALTIES.take(lengths)
    return bonus


def _compute_sharing(phrases: CountMatrix, scorer: Scorer) -> Floats:
    """Return the factor for the other documents in which a phrase is whole."""
    unit_df = scorer.statistics.keywords.unit_df
    if unit_df is None or scorer.uses_background:
        # Against a background, a document's scores do not depend on the other input.
        return np.ones(len(phrases.term_ids))
    other_documents = unit_df.take(phrases.term_ids) - (phrases.features[WHOLE_COUNT] > 0)
    if scorer.tags:
        factors: Floats = np.arange(1, MAX_SHARING_DOCUMENTS + 2) ** SHARING_EXPONENT
        return factors.take(other_documents, mode="clip")
    return np.where(is_multiword(phrases) & (other_documents > 0), SHARED_PHRASE_BONUS, 1)
