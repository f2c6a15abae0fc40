"""Acronyms that have the letters of a stop word, such as US and WHO."""

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.lexicon import parse_word_list
from tfidf_cli.analysis.token_stream import CONTENT, DROPPED, STOP, TokenStream, TokenTable
from tfidf_cli.arrays.arrow import count_characters, is_in, take, to_numpy
from tfidf_cli.arrays.types import Bools, Ints

_MAX_ACRONYM_LENGTH = 3
"""A longer upper-case word before a stop word is more likely to be emphasis, as in "I LOVE IT"."""


class _Neighbors(Struct):
    """The tokens at one distance from the candidates. All masks are False outside a candidate's phrase."""

    is_upper: Bools
    is_lower: Bools
    may_be_acronym: Bools


def mark_acronyms(stream: TokenStream, chain: AnalysisChain) -> TokenStream:
    """Make each listed acronym a content word that keeps its upper case, unless the text around it is upper case."""
    table = stream.table
    stop_rows, is_acronym = np.flatnonzero(table.kinds == STOP), np.zeros(len(table), bool)
    is_acronym[stop_rows] = is_in(take(table.original_forms, stop_rows), parse_word_list(chain.lexicon.acronyms))
    if not is_acronym.any():
        return stream
    indices = np.flatnonzero(is_acronym.take(stream.ids))
    indices = indices[~_is_in_upper_case_text(stream, indices, is_acronym)]
    rows, new_ids = np.unique(stream.ids[indices], return_inverse=True)
    forms, kinds = take(table.original_forms, rows), np.full(len(rows), CONTENT, np.uint8)
    # The normalized form stays in lower case, so that MIT is one term in German and in English documents.
    acronyms = TokenTable(forms, forms, take(table.normalized_forms, rows), kinds, table.language_ids[rows])
    return stream.replace_tokens(indices, acronyms, new_ids)


def _is_in_upper_case_text(stream: TokenStream, indices: Ints, is_acronym: Bools) -> Bools:
    """True for "LOVE IT", "WHO IS" and "IT WORKS"; false for "the NHS IT system", "the US GDP" and "US GDP grew"."""
    second_before, before, after, second_after = (
        _classify_neighbors(stream, indices, distance, is_acronym) for distance in (-2, -1, 1, 2)
    )
    next_ids = stream.ids.take(indices + 1, mode="clip")
    precedes_stop_word = (stream.table.kinds[next_ids] == STOP) & ~is_acronym[next_ids]
    follows_emphasis = before.is_upper & ~(before.may_be_acronym & second_before.is_lower)
    precedes_emphasis = after.is_upper & (precedes_stop_word | ~(before.is_lower | second_after.is_lower))
    return follows_emphasis | precedes_emphasis


def _classify_neighbors(stream: TokenStream, indices: Ints, distance: int, is_acronym: Bools) -> _Neighbors:
    """Return the letter case of the token `distance` after each of `indices`. `is_acronym` is by table row."""
    neighbors = np.clip(indices + distance, 0, len(stream.ids) - 1)
    rows = stream.ids[neighbors]
    kinds, forms = stream.table.kinds[rows], take(stream.table.original_forms, rows)
    # Of the neighbor and the token on its near side, the later one must be adjacent to the earlier.
    is_adjacent = stream.compute_adjacency(np.minimum(neighbors + (distance < 0), len(stream.ids) - 1))
    is_word = (neighbors == indices + distance) & is_adjacent & (kinds != DROPPED)
    lengths = count_characters(forms)
    # "A" and "I" are upper case in any sentence.
    is_upper = to_numpy(pc.utf8_is_upper(forms)) & (lengths > 1)
    may_be_acronym = is_acronym[rows] | ((kinds == CONTENT) & (lengths <= _MAX_ACRONYM_LENGTH))
    return _Neighbors(is_word & is_upper, is_word & ~is_upper, is_word & may_be_acronym)
