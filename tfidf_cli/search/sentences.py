"""Rule-based sentence segmentation. A doubtful boundary is omitted, since extra context is better than a fragment."""

import re
from itertools import chain, groupby

import numpy as np

from tfidf_cli.arrays.ragged import sort_stably
from tfidf_cli.arrays.types import Bools, Ints

_ABBREVIATIONS = """
    al approx apr assn aug ave capt cf ch co col corp dec dept dr eq esp est etc feb fig figs gen gov inc incl jan jr
    jul jun lt ltd mr mrs ms mt nov oct pp prof resp rev sec sen sep sept sgt sr st univ viz vol vs
    abb bspw bzw ca evtl ggf hr inkl nr sog str usw vgl av dra env mlle mme pág sra srta ud dott ecc sig bijv dhr
    doç örn vb др им рис руб см стр тыс ул
""".split()  # noqa: SIM905
# Words that are capitalized only at the start of a sentence.
_SENTENCE_STARTERS = """
    The This That These Those There It Its He She We They You My Our Your His Her Their But However If When Then So
    Der Die Das Ein Eine Es Wir Ich Il Elle Nous Je Une Un Una Esto Este Esta Это Он Она Мы
""".split()  # noqa: SIM905

# The lookahead rejects most words before the alternatives are tried one by one.
_STARTER = rf"(?=[A-ZА-Я])(?:{'|'.join(_SENTENCE_STARTERS)})\b"
_CLOSER = "[\"'’”»«“)\\]*_]"
_LOWERCASE = "[a-zß-öø-ÿα-ωа-я]"
_LETTER = r"[^\W\d_]"
# Full stops and other terminators of scripts that need no space after them.
_UNSPACED_TERMINATORS = "。！？｡।॥؟۔։።။។"
# A lookbehind has a fixed width, so each abbreviation length needs its own.
_NOT_ABBREVIATION = "".join(
    rf"(?<!\b(?:{'|'.join(words)})\.)"
    for _, words in groupby(sorted([*_ABBREVIATIONS, *map(str.capitalize, _ABBREVIATIONS)], key=len), len)
)

_TERMINATOR_PATTERN = re.compile(
    rf"""
    [.!?…{_UNSPACED_TERMINATORS}]                       # A leading character set lets the search skip other text.
    (?:
        (?<=[.!?…]) {_CLOSER}* (?=\s)
        (?: (?<!{_CLOSER}|…) (?<!\.\.)
            (?<![\s.(]{_LETTER}\.)                      # An initial, or the end of "e.g." or "U.S."
            (?<!\b(?:am|im|um)\ \d\.) (?<!\b(?:am|im|um)\ \d\d\.)  # A German ordinal
            (?!(?<=\b[Nn]o\.)\ \d)
            {_NOT_ABBREVIATION}
          | (?:(?<={_CLOSER}|…)|(?<=\.\.)) (?!\s+{_LOWERCASE})
          | (?=\s++{_STARTER})
        )
      | (?<=[!?]) (?=[\u3040-\u9fff])
      | (?<=[{_UNSPACED_TERMINATORS}]) [{_UNSPACED_TERMINATORS}!?]* [”’」』）)]*
    )
    """,
    re.VERBOSE,
)
# A separator belongs to neither of the sentences beside it.
_SEPARATOR_PATTERNS = [
    re.compile(
        rf"""
        \n [ \t]*+
        (?: (?=\n)                                      # A blank line
          | (?: [-*+•] | \d\d?[.)] ) [ \t]              # A list marker
          | [-=~^*_\#]{{3,}} [ \t]* (?=\n)              # A rule, or a heading's underline
          | (?= {_STARTER} | \| | \[?\d\d+[-:]\d\d[-:\]] | [A-Z]\w*:\s )  # Also a table row, a timestamp or a label
        )
        """,
        re.VERBOSE,
    ),
    re.compile(r"<(?i:br ?/?|/?(?:p|li|div))>"),
]
# Three or more short, capitalized lines are a list, not a hard-wrapped paragraph.
_LINE_LIST_PATTERN = re.compile(r"\n[A-Z].{0,50}+(?:\n[A-Z].{0,50}+(?=\n)){2,}")


def find_sentence_offsets(text: str) -> tuple[Ints, Bools]:
    """Divide `text`, which must start with a newline, into sentences and separators.

    Return the ascending offsets of the boundaries, and whether each one follows a terminator.
    """
    offsets = list(map(re.Match.end, _TERMINATOR_PATTERN.finditer(text)))
    terminator_count = len(offsets)
    offsets += [0, len(text)]
    for pattern in _SEPARATOR_PATTERNS:
        offsets += chain.from_iterable(map(re.Match.span, pattern.finditer(text)))
    for match in _LINE_LIST_PATTERN.finditer(text):
        offsets += [match.start() + newline.start() for newline in re.finditer("\n", match[0])]
    order, sorted_offsets = sort_stably(np.array(offsets))
    return sorted_offsets, order < terminator_count
