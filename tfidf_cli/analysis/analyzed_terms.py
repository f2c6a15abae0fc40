"""Terms that the user typed, such as stop words, analyzed by the same chain as the documents."""

from copy import replace

import numpy as np
from msgspec import Struct

from tfidf_cli.analysis.analyzer import analyze_batch
from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.ngrams import build_ngram_strings
from tfidf_cli.analysis.token_stream import BREAK_ID, TokenStream
from tfidf_cli.arrays.arrow import is_in, take, to_strings
from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.arrays.types import Ints, Strings
from tfidf_cli.ingest.batch import DocumentBatch


class AnalyzedTerms(Struct):
    """Term i is the span tokens.ids[starts[i]:starts[i] + lengths[i]]."""

    tokens: TokenStream
    indices: Ints
    """Each term's index among the given ones."""
    starts: Ints
    lengths: Ints
    normalized_forms: Strings
    surface_forms: Strings


def analyze_terms(terms: tuple[str, ...], language: str, chain: AnalysisChain) -> AnalyzedTerms:
    """Analyze each of `terms` without `--stop-words`, and trim its breaks. A term that has no token is omitted."""
    lines = [term.encode(errors="replace") + b"\n" for term in terms]
    offsets = compute_offsets(np.array(list(map(len, lines)), np.int64))
    batch = DocumentBatch(b"".join(lines), offsets, to_strings([""] * len(lines)), np.zeros(len(lines), np.intp))
    stream = analyze_batch(batch, replace(chain, config=replace(chain.config, language=language, stop_words=())))
    word_indices = np.flatnonzero(stream.ids != BREAK_ID)
    word_offsets = np.searchsorted(word_indices, stream.offsets)
    nonempty = np.flatnonzero(np.diff(word_offsets))
    starts = word_indices[word_offsets[nonempty]]
    lengths = word_indices[word_offsets[nonempty + 1] - 1] + 1 - starts
    form_ids, forms = build_ngram_strings(stream, starts, lengths, chain)
    return AnalyzedTerms(
        stream, nonempty, starts, lengths, take(forms.normalized_forms, form_ids), take(forms.surface_forms, form_ids)
    )


def find_multiword_terms(
    stream: TokenStream, terms: AnalyzedTerms, language_id: int, chain: AnalysisChain
) -> tuple[Ints, Ints]:
    """Return the start and length of each occurrence of those `terms` that have several tokens, longest first."""
    table, found_starts, found_lengths = stream.table, [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
    for length in np.unique(terms.lengths[terms.lengths > 1]).tolist()[::-1]:
        first_words = take(terms.tokens.table.normalized_forms, terms.tokens.ids[terms.starts[terms.lengths == length]])
        is_first_word = (table.language_ids == language_id) & is_in(table.normalized_forms, first_words)
        starts = np.flatnonzero(is_first_word[stream.ids[: 1 - length]])
        for offset in range(1, length):
            starts = starts[stream.compute_adjacency(starts + offset)]
        lengths = np.full(len(starts), length)
        form_ids, forms = build_ngram_strings(stream, starts, lengths, chain)
        is_listed = is_in(forms.normalized_forms, terms.normalized_forms)[form_ids]
        found_starts.append(starts[is_listed])
        found_lengths.append(lengths[is_listed])
    return np.concatenate(found_starts), np.concatenate(found_lengths)
