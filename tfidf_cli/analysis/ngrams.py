"""N-grams: the spans of a token stream that qualify, and their strings."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.segmenter import SPACELESS, match_spaceless
from tfidf_cli.analysis.token_stream import CONTENT, DROPPED, TokenStream
from tfidf_cli.arrays.arrow import dictionary_encode, join_strings, take, to_arrow, to_numpy, to_strings
from tfidf_cli.arrays.ragged import pack_pair, unpack_pair
from tfidf_cli.arrays.types import Bools, Ints, Strings


class Forms(Struct):
    """The strings of distinct spans, with the meanings that they have in `TokenTable`."""

    surface_forms: Strings
    normalized_forms: Strings
    original_forms: Strings | None
    """Only with `case="original"`."""


def find_ngram_spans(stream: TokenStream, min_length: int, max_length: int) -> tuple[Ints, Ints]:
    """Return the starts and lengths of the unbroken spans with a content word at each end, by start, then length."""
    kinds, padding = stream.table.kinds.take(stream.ids), np.zeros(max_length, bool)
    is_content = np.append(kinds == CONTENT, padding)
    continues_span = np.append(stream.is_adjacent & (kinds != DROPPED), padding)
    is_ngram = np.zeros((len(kinds), max_length), bool)
    is_unbroken = is_content[: len(kinds)].copy()
    for last in range(max_length):
        if last:
            is_unbroken &= continues_span[last : last + len(kinds)]
        if last + 1 >= min_length:
            is_ngram[:, last] = is_unbroken & is_content[last : last + len(kinds)]
    starts, lasts = np.divmod(np.flatnonzero(is_ngram), max_length)
    return starts, lasts + 1


def build_ngram_strings(stream: TokenStream, starts: Ints, lengths: Ints, chain: AnalysisChain) -> tuple[Ints, Forms]:
    """Return the form id of each span `stream.ids[start:start + length]`, and the forms.

    The first forms are the rows of `stream.table`. Spans grow by one token per iteration, and each distinct pair of a
    prefix and a next token is joined once.
    """
    table = stream.table
    columns = [
        table.surface_forms,
        table.normalized_forms,
        *([table.original_forms] if chain.case == "original" else []),
    ]
    layers = [columns]
    form_ids = stream.ids.take(starts)
    if (max_length := int(lengths.max(initial=1))) > 1:
        no_space_before, no_space_after = _find_unspaced_tokens(table.surface_forms, chain)
        separators, ends_unspaced = to_strings([" ", ""]), no_space_after
        span_indices, prefix_ids, layer_base = np.arange(len(starts)), form_ids, 0
        for length in range(1, max_length):
            is_longer = lengths[span_indices] > length
            span_indices = span_indices[is_longer]
            pairs = pack_pair(prefix_ids[is_longer], stream.ids[starts[span_indices] + length])
            prefix_ids, distinct_pairs = dictionary_encode(to_arrow(pairs))
            prefixes, next_tokens = unpack_pair(to_numpy(distinct_pairs))
            separator = take(separators, (ends_unspaced[prefixes] | no_space_before[next_tokens]).view(np.int8))
            layer_base += len(layers[-1][0])
            form_ids[span_indices] = layer_base + prefix_ids
            ends_unspaced = no_space_after[next_tokens]
            layers.append(
                [
                    join_strings(take(shorter, prefixes), take(column, next_tokens), separator=separator)
                    for shorter, column in zip(layers[-1], columns, strict=True)
                ]
            )
        columns = [pa.concat_arrays(list(column_layers)) for column_layers in zip(*layers, strict=True)]
    return form_ids, Forms(columns[0], columns[1], columns[2] if len(columns) > 2 else None)


def _find_unspaced_tokens(surface_forms: Strings, chain: AnalysisChain) -> tuple[Bools, Bools]:
    """Return which tokens take no space before them (Chinese), and which none after (Chinese, and elisions)."""
    if not chain.analyzer.tokenizer.preserves_sentences:
        no_tokens = np.zeros(len(surface_forms), bool)
        return no_tokens, no_tokens
    is_spaceless = match_spaceless(surface_forms, f"^[{SPACELESS}]")
    return is_spaceless, is_spaceless | to_numpy(pc.ends_with(surface_forms, "'"))
