"""English negation: "not waterproof" is a phrase, and is no mention of "waterproof"."""

from copy import replace

import numpy as np

from tfidf_cli.analysis.pos_tagger import TaggedTokens
from tfidf_cli.analysis.pos_tags import PosTag
from tfidf_cli.analysis.token_stream import TokenStream
from tfidf_cli.arrays.arrow import is_in, replace_at, take, to_strings
from tfidf_cli.arrays.types import Ints


def find_negations(tokens: TaggedTokens, max_length: int) -> tuple[Ints, Ints]:
    """Return the starts and lengths of the spans from a negator to the word that it negates."""
    has, precedes = tokens.has, tokens.precedes
    common_word = has(PosTag.CONTENT) & ~has(PosTag.PROPER | PosTag.ACRONYM)
    adjective = has(PosTag.ADJECTIVE)
    noun = common_word & ~has(
        PosTag.ADJECTIVE | PosTag.ADVERB | PosTag.VERB | PosTag.MOSTLY_VERB | PosTag.PARTICIPLE | PosTag.GERUND
    )
    # "not a good fit"
    attribute = adjective & tokens.follows(has(PosTag.SINGULAR)) & precedes(common_word)
    # "not water resistant", "not properly sealed"
    qualifier = (noun & ~has(PosTag.ALSO_VERB) & precedes(has(PosTag.ADJECTIVE | PosTag.ALSO_ADJECTIVE))) | (
        has(PosTag.ADVERB) & precedes(common_word)
    )
    continues = has(PosTag.INTENSIFIER) | (has(PosTag.SINGULAR) & precedes(attribute)) | attribute | qualifier

    # "No longer works", but not "no signal"
    starts = np.flatnonzero(has(PosTag.NEGATOR) & (~has(PosTag.DETERMINER) | precedes(has(PosTag.INTENSIFIER))))
    lengths = np.zeros_like(starts)
    pending = np.arange(len(starts))
    for length in range(2, max_length + 1):
        # Past the end of the stream, the index wraps to token 0, which is adjacent to nothing.
        lasts = (starts[pending] + length - 1) % len(adjective)
        is_adjacent = tokens.is_adjacent[lasts]
        lengths[pending[is_adjacent & common_word[lasts] & ~continues[lasts]]] = length
        pending = pending[is_adjacent & continues[lasts]]
    return starts[lengths > 0], lengths[lengths > 0]


def normalize_negators(stream: TokenStream, table_tags: Ints) -> TokenStream:
    """Return `stream` with contractions normalized to "not", so that "isn't safe" and "not safe" are one term."""
    table = stream.table
    rows = np.flatnonzero(table_tags & PosTag.NEGATOR.value)
    rows = rows[~is_in(take(table.surface_forms, rows), to_strings(["never", "no"]))]
    normalized_forms = replace_at(table.normalized_forms, rows, to_strings(["not"] * len(rows)))
    return replace(stream, table=replace(table, normalized_forms=normalized_forms))
