"""The characters of a PDF page, and the repairs that their positions allow within a line."""

import re
import struct
import unicodedata
from functools import partial
from itertools import groupby, pairwise
from operator import itemgetter
from statistics import median

import pypdfium2 as pdfium
from msgspec import Struct

_ACCENTS = {
    **dict(zip("`´ˆ^˜~¯˘", "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306", strict=True)),
    **dict(zip("˙¨˚˝ˇ¸˛", "\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)),
}
"""The combining character for each spacing accent."""
_ACCENT_PATTERN = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_ARABIC_WORD_PATTERN = re.compile("[\u0621-\u0652\u0671-\u06d3]{2,}")
# The patterns start with a literal or a character class, which `re` finds much faster than an assertion.
_CITATION_PATTERN = re.compile(r"[0-9](?<=[^\W\d]{3}.)[0-9]{0,2}\b")
_SPACED_LETTERS_PATTERN = re.compile(r" \S (?:\S\S? )+\S\S?(?!\w)")
_FIRST_LETTERS_PATTERN = re.compile(r"(?<!\w)(?:\w\w? )?\w\w?\Z")
_INITIAL_PATTERN = re.compile(r"[A-ZÀ-ÞΑ-ΩА-Я](?<!\w.)")
_LINE_START_PATTERN = re.compile(r"^ ?[^\W\d_]", re.MULTILINE)
_MIN_DROP_CAP_SCALE = 1.8
_ONE_LETTER_WORDS = "AEIOYÀÉАВИКОСУЯ"
_MAX_PARAGRAPH_LENGTH = 3000
_LONG_WORD_PATTERN = re.compile(r"[^\W\d_][^\s\ufffe]{2,}")
_ASTRAL_PATTERN = re.compile("[\U00010000-\U0010ffff]")
_unpack_rectangle = struct.Struct("4f").unpack


class Box(Struct):
    left: float
    right: float
    bottom: float
    height: float


class PageCharacters:
    """`text` has one item per UTF-16 code unit, as PDFium counts. `replacements[i]` is the output for `text[i]`."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._handle = text_page.raw
        self._rectangle = pdfium.raw.FS_RECTF()
        self.text = _ASTRAL_PATTERN.sub(_split_into_surrogates, text_page.get_text_range(errors="replace"))
        self.replacements = list(self.text)
        # The text omits characters that have no Unicode value. Without those, its indices need no translation.
        is_complete = len(self.text) == text_page.count_chars()
        self._translate_index = (
            int if is_complete else partial(pdfium.raw.FPDFText_GetCharIndexFromTextIndex, self._handle)
        )

    def get_box(self, index: int) -> Box:
        """Return the box that the font gives the character at `index`, or zeros."""
        if not pdfium.raw.FPDFText_GetLooseCharBox(self._handle, self._translate_index(index), self._rectangle):
            return Box(0, 0, 0, 0)
        left, top, right, bottom = _unpack_rectangle(self._rectangle)
        return Box(left, right, bottom, top - bottom)

    def is_typed_space(self, index: int) -> bool:
        """Return whether there is a space character at `index` that PDFium did not infer from a gap."""
        return self.text.startswith(" ", index) and not pdfium.raw.FPDFText_IsGenerated(
            self._handle, self._translate_index(index)
        )


def _split_into_surrogates(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def repair_characters(page: PageCharacters, *, has_wide_spacing: bool) -> None:
    """Edit `page.replacements`. Each repair looks up boxes only where the text suggests it, as lookups are slow."""
    if has_wide_spacing:
        _separate_glued_words(page)
    _combine_accents(page)
    _reorder_arabic_words(page)
    _join_spaced_letters(page)
    _join_drop_caps(page)
    _separate_citations(page)


def _separate_glued_words(page: PageCharacters) -> None:
    """PDFium misses a word gap that is set as character spacing (Tc) within one string."""
    for word in _LONG_WORD_PATTERN.finditer(page.text):
        boxes = list(map(page.get_box, range(*word.span())))
        gaps = [after.left - before.right for before, after in pairwise(boxes)]
        threshold = max(min(gaps), 0) + 0.15 * boxes[0].height
        if max(gaps) > threshold > 0:
            for index, gap in enumerate(gaps, word.start()):
                if gap > threshold and page.text[index + 1].isalpha():
                    page.replacements[index] += " "


def _combine_accents(page: PageCharacters) -> None:
    """TeX's default font encoding draws an accent as a separate glyph over or under its letter."""
    text = page.text
    for match in _ACCENT_PATTERN.finditer(text):
        index = match.start()
        accent = page.get_box(index)
        center = (accent.left + accent.right) / 2
        # PDFium may infer a space or a line break between the two glyphs.
        after = text[index + 1 : index + 4]
        before = text[max(index - 3, 0) : index]
        for letter_index in (
            index + 1 + len(after) - len(after.lstrip()),
            index - 1 - len(before) + len(before.rstrip()),
        ):
            letter = text[letter_index : letter_index + 1].replace("ı", "i")
            if not letter.isalpha() or letter in _ACCENTS:
                continue
            box = page.get_box(letter_index)
            if box.left < center < box.right and abs(box.bottom - accent.bottom) < 0.5 * box.height:
                for removed_index in range(min(index, letter_index), max(index, letter_index) + 1):
                    page.replacements[removed_index] = ""
                page.replacements[letter_index] = unicodedata.normalize("NFC", letter + _ACCENTS[match[0]])
                break


def _reorder_arabic_words(page: PageCharacters) -> None:
    """PDFium reverses right-to-left text by character, even within a ligature, and leaves some words unreversed."""
    for word in _ARABIC_WORD_PATTERN.finditer(page.text):
        boxes = list(map(page.get_box, range(*word.span())))
        # The letters of a ligature share one box.
        glyphs = [
            "".join(letter for letter, _ in group)
            for _, group in groupby(zip(word[0], boxes, strict=True), itemgetter(1))
        ]
        is_visual_order = boxes[-1].left >= boxes[0].left + 0.1 * boxes[0].height
        ordered_glyphs = reversed(glyphs) if is_visual_order else (glyph[::-1] for glyph in glyphs)
        page.replacements[word.start() : word.end()] = "".join(ordered_glyphs)


def _join_spaced_letters(page: PageCharacters) -> None:
    """PDFium infers a space after each letter of a letter-spaced heading. Only the wider gaps separate words."""
    text = page.text
    for run in _SPACED_LETTERS_PATTERN.finditer(text):
        # The pattern starts at a space, for speed, so the run's first letters precede the match.
        first_letters = _FIRST_LETTERS_PATTERN.search(text, max(run.start() - 6, 0), run.start())
        start = first_letters.start() if first_letters else run.start() + 1
        tokens = text[start : run.end()].split()
        if sum(len(token) == 1 and token.isalpha() for token in tokens) < max(0.7 * len(tokens), 4):
            continue
        space_indices = [index for index in range(start, run.end()) if text[index] == " "]
        gaps = [page.get_box(index + 1).left - page.get_box(index - 1).right for index in space_indices]
        height = page.get_box(start).height
        max_letter_gap = min(median(gaps) + 0.12 * height, 0.7 * height)
        joined = page.replacements[start : run.end()]
        for index, gap in zip(space_indices, gaps, strict=True):
            if gap < max_letter_gap and not page.is_typed_space(index):
                joined[index - start] = ""
        # A formula also has spaced letters, but rarely in the letter case of a word.
        if all(word in (word.upper(), word.lower(), word.title()) for word in "".join(joined).split()):
            page.replacements[start : run.end()] = joined


def _join_drop_caps(page: PageCharacters) -> None:
    """A drop cap is a large first letter to the left of the line that continues its word. It may be drawn later."""
    text = page.text
    sampled_heights = [page.get_box(index).height for index in range(0, len(text), len(text) // 7 + 1)]
    min_height = _MIN_DROP_CAP_SCALE * median([height for height in sampled_heights if height] or [0])
    for match in _INITIAL_PATTERN.finditer(text):
        index = match.start()
        initial = page.get_box(index)
        if initial.height <= min_height or page.is_typed_space(index + 1):
            continue
        next_index = index + 1 + {" ": 1, "\r": 2}.get(text[index + 1 : index + 2], 0)
        if initial.height <= _MIN_DROP_CAP_SCALE * page.get_box(next_index).height:
            continue
        line_starts = _LINE_START_PATTERN.finditer(text, max(index - _MAX_PARAGRAPH_LENGTH, 0), next_index + 1)
        for start in (*(line.end() - 1 for line in line_starts), next_index):
            if text[start : start + 1].isalpha() and _is_beside_drop_cap(page.get_box(start), initial):
                separator = " " * _is_separate_word(page, match[0], start)
                page.replacements[start] = match[0] + separator + page.replacements[start]
                page.replacements[index:next_index] = [""] * (next_index - index)
                break


def _is_separate_word(page: PageCharacters, initial: str, start: int) -> bool:
    """Return whether the drop cap `initial` is a whole word, as in "A storm". The text beside it is at `start`.

    Without a typed space, the layout is that of "Along", so the page's other words decide.
    """
    if start and page.is_typed_space(start - 1):
        return True
    next_word, *later_words = re.findall(r"\w+", page.text[start:].lower())
    other_words = {*re.findall(r"\w+", page.text[:start].lower()), *later_words}
    return initial in _ONE_LETTER_WORDS and next_word in other_words and initial.lower() + next_word not in other_words


def _is_beside_drop_cap(box: Box, initial: Box) -> bool:
    return (
        initial.height > _MIN_DROP_CAP_SCALE * box.height
        and abs(box.left - initial.right) < 1.5 * box.height
        and 0 <= box.bottom - initial.bottom < initial.height
    )


def _separate_citations(page: PageCharacters) -> None:
    """A small raised number is not part of the preceding word."""
    for match in _CITATION_PATTERN.finditer(page.text):
        letter, digit = page.get_box(match.start() - 1), page.get_box(match.start())
        if digit.height < 0.9 * letter.height and digit.bottom > letter.bottom + 0.2 * letter.height:
            page.replacements[match.start() - 1] += " "
