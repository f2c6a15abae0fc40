"""Tokenizers: the rules for where a token starts and ends."""

import re
from functools import cache
from string import ascii_letters, digits

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.components import SpanPattern, Tokenizer
from tfidf_cli.analysis.languages import Language
from tfidf_cli.analysis.normalizer import LETTER
from tfidf_cli.analysis.segmenter import WORD_BOUNDARY

_WORD_BYTES = f"{ascii_letters}{digits}_".encode()

_WORD_END = rf"(?!{LETTER})"
# The words that most often follow a period whose space was omitted, as in "loud.The".
_SENTENCE_OPENER = (
    rf"(?<={LETTER}{{2}}\.)(?i:the|this|that|these|there|they|it|i|we|you|he|she|my|but|and|however){_WORD_END}"
)
_INNER_PERIOD = rf"(?<=[a-zA-Z0-9])\.(?=[a-zA-Z0-9])(?!{_SENTENCE_OPENER})"
_LIST_NUMBER = r"[0-9]++\.(?=[a-zA-Z]{3})"
_SHARP_NAME = rf"[a-gjA-GJ]#{_WORD_END}"
_AMPERSAND_ABBREVIATION = rf"[a-zA-Z]{{1,3}}+&[a-zA-Z]{{1,2}}+[0-9]*+{_WORD_END}"
_PLUS_PLUS = rf"\+\+(?:(?<=[cgCG]..)|(?<=(?i:notepad)..))[0-9]*+{_WORD_END}"


@cache
def _compile_standard_pattern(language: Language, word_joiners: str) -> re.Pattern[str]:
    """Each match is a token or a line end, in the only group, or else a break."""
    clitic = f"(?<={LETTER})(?i:{language.clitics}){_WORD_END}"
    elision = f"(?i:{language.elisions})'(?={LETTER})|" if language.elisions else ""
    abbreviation = f"{_AMPERSAND_ABBREVIATION}|" if "&" in word_joiners else ""
    compound = rf"{LETTER}++(?:(?:_++|(?!{clitic})['-]|{_INNER_PERIOD}){LETTER}++)*+"
    return re.compile(
        rf"{_LIST_NUMBER}|({elision}{abbreviation}{_SHARP_NAME}|{compound}(?:{_PLUS_PLUS})?|\n)|{clitic}|\S"
    )


def _tokenize_standard(text: str, language: Language, chain: AnalysisChain) -> str:
    return " ".join(_compile_standard_pattern(language, chain.lexicon.word_joiners).findall(text)).replace(
        WORD_BOUNDARY, " "
    )


STANDARD = Tokenizer(
    _tokenize_standard,
    word_bytes=_WORD_BYTES + b"+#",
    joiner_bytes=b"'-.",
    separators="。，、；：！？（）「」『』《》【】“”—…",
    protected_spans=(SpanPattern(b"&", b"&", {-1: ascii_letters.encode(), 1: ascii_letters.encode()}),),
    plain_categories=("Ll", "Lo", "Lu"),
    preserves_sentences=True,
)
SKLEARN = Tokenizer(lambda text, language, chain: " ".join(re.findall(r"\w+|\n", text)), _WORD_BYTES)
WHITESPACE = Tokenizer(
    lambda text, language, chain: " ".join(re.findall(r"\S+|\n", text)),
    word_bytes=bytes(byte for byte in range(128) if not chr(byte).isspace()),
)
