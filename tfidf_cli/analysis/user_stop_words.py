"""The stop words and stop phrases of `--stop-words`."""

from functools import lru_cache

from tfidf_cli.analysis.analyzed_terms import analyze_terms, find_multiword_terms
from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.languages import CODES
from tfidf_cli.analysis.token_stream import BREAK_ID, CONTENT, STOP, TokenStream, list_language_ids
from tfidf_cli.arrays.arrow import is_in, to_arrow
from tfidf_cli.arrays.ragged import concatenate_ranges

_analyze_entries = lru_cache(maxsize=64)(analyze_terms)


def apply_stop_words(stream: TokenStream, chain: AnalysisChain) -> TokenStream:
    """Mark the listed words as stop words, and replace each occurrence of a stop phrase with breaks, in place."""
    if not chain.config.stop_words:
        return stream
    table = stream.table
    for language_id in list_language_ids(table.language_ids):
        entries = _analyze_entries(chain.config.stop_words, CODES[language_id], chain)
        # An entry that is a stop word already, such as "us", must not stop the acronym with its letters.
        is_new = entries.tokens.table.kinds[entries.tokens.ids[entries.starts]] != STOP
        new_words = entries.normalized_forms.filter(to_arrow(is_new))
        is_listed = (table.language_ids == language_id) & is_in(table.normalized_forms, new_words)
        table.kinds[is_listed & (table.kinds == CONTENT)] = STOP
        stream.ids[concatenate_ranges(*find_multiword_terms(stream, entries, language_id, chain))] = BREAK_ID
    return stream
