"""Each analyzer as a list of components. A new token rule is one entry here."""

from tfidf_cli.analysis import char_filters, markup_filters, tokenizers
from tfidf_cli.analysis.acronyms import mark_acronyms
from tfidf_cli.analysis.components import Analyzer
from tfidf_cli.analysis.keep_words import (
    KEEP_WORD_PLACEHOLDERS,
    mark_keep_words,
    merge_keep_phrases,
    restore_placeholders,
)
from tfidf_cli.analysis.stemmers import stem_tokens
from tfidf_cli.analysis.stop_filter import mark_secondary_stop_words, mark_stop_words
from tfidf_cli.analysis.token_filters import (
    drop_hashes,
    drop_long_tokens,
    drop_numbers_and_symbols,
    drop_single_characters,
    fold_token_case,
    lowercase_tokens,
    mark_han_nouns,
)
from tfidf_cli.analysis.user_stop_words import apply_stop_words

_USER_LIST_FILTERS = (merge_keep_phrases, apply_stop_words, mark_keep_words)

STANDARD = Analyzer(
    markup_filters=(
        *markup_filters.RESTRUCTURED_TEXT,
        markup_filters.POD,
        markup_filters.HTML,
        markup_filters.LATEX,
        *markup_filters.SOUND_CAPTIONS,
        markup_filters.LEADING_HANDLES,
    ),
    char_filters=(
        char_filters.HTML_ENTITIES,
        char_filters.UNICODE_NORMALIZATION,
        char_filters.ANSI_ESCAPES,
        char_filters.ADDRESSES,
        KEEP_WORD_PLACEHOLDERS,
        char_filters.WORD_SEGMENTATION,
    ),
    tokenizer=tokenizers.STANDARD,
    token_filters=(
        restore_placeholders,
        lowercase_tokens,
        drop_single_characters,
        mark_han_nouns,
        drop_long_tokens,
        drop_numbers_and_symbols,
        drop_hashes,
        mark_stop_words,
        stem_tokens,
        fold_token_case,
    ),
    stream_filters=(mark_secondary_stop_words, mark_acronyms, *_USER_LIST_FILTERS),
    ngrams_skip_stop_words=False,
)

SKLEARN = Analyzer(
    markup_filters=(),
    char_filters=(char_filters.LOWERCASE,),
    tokenizer=tokenizers.SKLEARN,
    token_filters=(drop_single_characters, stem_tokens),
    stream_filters=_USER_LIST_FILTERS,
    ngrams_skip_stop_words=True,
)

WHITESPACE = Analyzer(
    markup_filters=(),
    char_filters=(char_filters.LOWERCASE,),
    tokenizer=tokenizers.WHITESPACE,
    token_filters=(stem_tokens,),
    stream_filters=_USER_LIST_FILTERS,
    ngrams_skip_stop_words=True,
)
