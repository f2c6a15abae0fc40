"""The exact source range of a token. The stream records only its pre-token's, which in Chinese can be a paragraph."""

import unicodedata
from functools import cache
from itertools import accumulate

import numpy as np

from tfidf_cli.analysis.token_stream import TokenStream
from tfidf_cli.arrays.arrow import get_string_offsets, take, to_list
from tfidf_cli.arrays.ragged import compute_offsets, concatenate_ranges
from tfidf_cli.arrays.types import Ints


def locate_spans(stream: TokenStream, starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Return the start and end offsets in `stream.source.data` of each span of tokens."""
    multi_token = np.flatnonzero(lengths > 1)
    last_tokens = starts[multi_token] + lengths[multi_token] - 1
    token_indices, inverse = np.unique(np.concatenate([starts, last_tokens]), return_inverse=True)
    byte_starts, byte_ends = (offsets[inverse] for offsets in _locate_tokens(stream, token_indices))
    byte_ends[multi_token] = byte_ends[len(starts) :]
    return byte_starts[: len(starts)], byte_ends[: len(starts)]


def _locate_tokens(stream: TokenStream, indices: Ints) -> tuple[Ints, Ints]:
    starts, ends = (offsets.astype(np.int64) for offsets in stream.source.locate(indices))
    form_sizes = np.diff(get_string_offsets(stream.table.original_forms)).take(stream.ids.take(indices))
    partial = np.flatnonzero(ends - starts != form_sizes)
    pre_token_starts, pre_token_ids = np.unique(starts[partial], return_inverse=True)
    first_tokens = np.searchsorted(stream.source_offsets, pre_token_starts)
    token_counts = np.searchsorted(stream.source_offsets, pre_token_starts, "right") - first_tokens
    pre_token_ends = stream.source.locate(first_tokens + token_counts - 1)[1]
    forms = to_list(take(stream.table.original_forms, stream.ids[concatenate_ranges(first_tokens, token_counts)]))
    form_offsets = compute_offsets(token_counts)
    spans = [
        span
        for start, end, first, count in np.column_stack(
            [pre_token_starts, pre_token_ends, form_offsets[:-1], token_counts]
        ).tolist()
        for span in _align_forms(stream.source.data[start:end].decode(), forms[first : first + count])
    ]
    span_indices = indices[partial] + (form_offsets[:-1] - first_tokens)[pre_token_ids]
    starts[partial], ends[partial] = starts[partial] + np.array(spans, np.int64).reshape(-1, 2)[span_indices].T
    return starts, ends


@cache
def _fold_character(character: str) -> str:
    """Remove what a character filter or the normalizer can change: case, marks, width, spaces and invisible codes."""
    decomposed = unicodedata.normalize("NFKD", character).casefold().replace("’", "'").replace("‐", "-")
    return "".join(part for part in decomposed if unicodedata.category(part)[0] not in "MCZ")


@cache
def _count_bytes(character: str) -> int:
    return len(character.encode())


def _align_forms(pre_token: str, forms: list[str]) -> list[tuple[int, int]]:
    """Return the byte range in `pre_token` of each of its tokens. One that is not found gets the remaining range."""
    folded_characters = list(map(_fold_character, pre_token))
    byte_offsets = list(accumulate(map(_count_bytes, pre_token), initial=0))
    folded = "".join(folded_characters)
    character_indices = [index for index, characters in enumerate(folded_characters) for _ in characters]
    spans, position, end = [], 0, 0
    for form in forms:
        folded_form = "".join(map(_fold_character, form))
        index = folded.find(folded_form, position) if folded_form else -1
        if index < 0:
            spans.append((byte_offsets[min(end, len(pre_token) - 1)], byte_offsets[-1]))
            continue
        position = index + len(folded_form)
        end = character_indices[position - 1] + 1
        while end < len(pre_token) and unicodedata.category(pre_token[end])[0] == "M":
            end += 1
        spans.append((byte_offsets[character_indices[index]], byte_offsets[end]))
    return spans
