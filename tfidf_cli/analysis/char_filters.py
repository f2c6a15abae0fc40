"""Character filters: rewrites of the text that come before tokenization."""

import re
from functools import cache
from string import ascii_letters, digits

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.components import CharFilter, SpanPattern
from tfidf_cli.analysis.languages import Language
from tfidf_cli.analysis.normalizer import BREAK, LETTER, normalize_text
from tfidf_cli.analysis.segmenter import SPACELESS, may_be_spaceless, segment_text

_ENTITY = r"&#?\w{1,31};"
_ANSI_ESCAPE = r"\x1b\[[0-9;:?]*+[a-zA-Z]|\x1b\([bB]"

_TOP_LEVEL_DOMAINS = "com|org|net|edu|gov|io|co|ly|uk|de|fr|ru|cn"
_URL_START = (
    r"[a-z][a-z0-9+]{1,20}+://|www\."
    # These product names look like hosts, as in "ASP.NET/Azure".
    rf"|(?!(?:asp|ado|vb)\.net/|socket\.io/)(?:[a-z0-9-]{{1,63}}+\.){{1,5}}(?:{_TOP_LEVEL_DOMAINS})(?:/|\?\w+=)"
)


def _build_url_rest(excluded: str = "") -> str:
    """Return the pattern for a URL's path and query, which end at any character of the class `excluded`."""
    character = rf"[^\s\"<>\[\]\\{{|}},;{excluded}]"
    # A comma or semicolon ends the URL, as in a CSV line, unless the text after it has more of a URL's syntax.
    return rf"(?:{character}++|[,;](?=[0-9]|{character}{{0,99}}?[=&/_%])){{0,99}}+"


def _decode_entities(text: str, language: Language, chain: AnalysisChain) -> str:
    return re.sub(_ENTITY, _decode_entity, text)


def _decode_entity(match: re.Match[str]) -> str:
    from html import unescape

    decoded = unescape(match[0])
    # `unescape` also decodes a known prefix of an unknown name, and then leaves the semicolon.
    return match[0] if decoded[1:].endswith(";") else decoded.replace("\n", " ")


def _remove_addresses(text: str, language: Language, chain: AnalysisChain) -> str:
    """Replace each URL and e-mail address with a break. The slow pattern runs only on lines that can contain one."""
    excluded = SPACELESS if may_be_spaceless(text) else ""
    parts, end = [], 0
    for candidate in re.finditer(r"[@/=.](?:(?<!\.)|(?<=[wW]{3}\.)).*", text):
        start = text.rfind("\n", 0, candidate.start()) + 1
        parts += [text[end:start], _compile_address_pattern(excluded).sub(BREAK, text[start : candidate.end()])]
        end = candidate.end()
    return "".join([*parts, text[end:]])


@cache
def _compile_address_pattern(excluded: str) -> re.Pattern[str]:
    """`excluded` is a class of letters that can directly precede or follow an address without being part of it."""
    letter = f"{LETTER[:-1]}{excluded}]"
    email_address = rf"(?:{letter}|[_.+'-]){{1,64}}+@(?:{letter}|-)++(?:\.(?:{letter}|-)++)++(?<![0-9])"
    return re.compile(rf"(?<!{letter})(?:(?i:{_URL_START}){_build_url_rest(excluded)}|{email_address})")


_URL_REST = _build_url_rest().encode()

HTML_ENTITIES = CharFilter(_decode_entities, (SpanPattern(b"&", _ENTITY.encode(), {1: f"#{ascii_letters}".encode()}),))
UNICODE_NORMALIZATION = CharFilter(
    lambda text, language, chain: normalize_text(text, keep_middle_dot="·" in chain.lexicon.word_joiners)
)
ANSI_ESCAPES = CharFilter(
    lambda text, language, chain: re.sub(_ANSI_ESCAPE, "", text), (SpanPattern(b"\x1b", _ANSI_ESCAPE.encode()),)
)
ADDRESSES = CharFilter(
    _remove_addresses,
    # The host is a pre-token already, so a URL is protected from the end of its scheme or of its top-level domain.
    (
        SpanPattern(b":", _URL_REST, {1: b"/", 2: b"/"}),
        *(SpanPattern(b":", _URL_REST, {-length: b".", 1: digits.encode()}) for length in (3, 4)),
        *(SpanPattern(sign, _URL_REST, {-length: b"."}) for sign in (b"/", b"?") for length in range(3, 8)),
    ),
    get_word_bytes=lambda chain: b"@",
)
WORD_SEGMENTATION = CharFilter(
    lambda text, language, chain: segment_text(text, language, chain.lexicon.mixed_script_words)
)
LOWERCASE = CharFilter(
    lambda text, language, chain: text.lower(),
    # `str.lower` looks past these to choose between σ and the final ς.
    get_word_bytes=lambda chain: b"'.:^`",
)
