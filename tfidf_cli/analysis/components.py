"""The kinds of component that an analyzer consists of. `analyzers.py` lists each analyzer's components."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct, field

from tfidf_cli.analysis.languages import Language

if TYPE_CHECKING:
    from tfidf_cli.analysis.chain import AnalysisChain
    from tfidf_cli.analysis.token_stream import TokenStream, TokenTable


class SpanPattern(Struct, frozen=True, eq=False):
    """A regular expression on UTF-8 bytes that is tried only at the occurrences of one byte, its trigger."""

    trigger: bytes
    pattern: bytes
    """Matches from the trigger to the end of the span, within one document."""
    context: dict[int, bytes] = field(default_factory=dict)
    """The byte values allowed at each offset from the trigger. This vectorized test avoids most regex calls."""
    max_prefix_length: int = 0
    """If set, `pattern` instead matches at most this many bytes before the trigger, and ends with the trigger."""
    max_document_offset: int | None = None
    """If set, the trigger must be at most this many bytes from the start of its document."""


class CharFilter(Struct, frozen=True, eq=False):
    """Rewrites text before it is tokenized."""

    apply: Callable[[str, Language, AnalysisChain], str]
    """Receives the distinct pre-tokens, one per line, and must preserve the number of lines."""
    protected_spans: tuple[SpanPattern, ...] = ()
    """What the filter must see whole. The pre-tokenizer does not split these spans."""
    get_word_bytes: Callable[[AnalysisChain], bytes] = lambda chain: b""
    """Returns the ASCII bytes at which the pre-tokenizer must never split."""


class Tokenizer(Struct, frozen=True, eq=False):
    tokenize: Callable[[str, Language, AnalysisChain], str]
    """Returns the tokens, separated by spaces. An empty token is a phrase break, and each line end is a token."""
    word_bytes: bytes
    """The ASCII bytes that a token can contain anywhere. The pre-tokenizer splits at the others."""
    joiner_bytes: bytes = b""
    """The ASCII bytes that a token can contain only between two letters or digits."""
    separators: str = ""
    """Common three-byte punctuation that no token contains. Without it, a Chinese paragraph would be one pre-token."""
    protected_spans: tuple[SpanPattern, ...] = ()
    plain_categories: tuple[str, ...] = ("Ll", "Lo")
    """Unicode letter categories. No character filter changes a word of these letters, and it is a single token."""
    preserves_sentences: bool = False
    """Whether punctuation breaks phrases, and tokens that had no space between them are joined without one."""


type TokenFilter = Callable[[TokenTable, Language, AnalysisChain], None]
"""Updates the distinct tokens of one language in place, regardless of their context."""

type StreamFilter = Callable[[TokenStream, AnalysisChain], TokenStream]
"""A token filter that depends on neighboring tokens or on the document."""


class Analyzer(Struct, frozen=True, eq=False):
    """The components, in the order in which `analyzer.analyze_batch` applies them."""

    markup_filters: tuple[SpanPattern, ...]
    """Spans that are not text. They depend on their context, so they are removed before pre-tokenization."""
    char_filters: tuple[CharFilter, ...]
    tokenizer: Tokenizer
    token_filters: tuple[TokenFilter, ...]
    stream_filters: tuple[StreamFilter, ...]
    ngrams_skip_stop_words: bool
    """Whether an n-gram joins the words on both sides of a removed token, as in scikit-learn."""

    @property
    def protected_spans(self) -> tuple[SpanPattern, ...]:
        return (
            *(span for entry in self.char_filters for span in entry.protected_spans),
            *self.tokenizer.protected_spans,
        )
