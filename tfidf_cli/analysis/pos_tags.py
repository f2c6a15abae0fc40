"""The tags that noun chunking reads, and the word lists that assign them.

`data/word_classes/LANGUAGE.txt` has sections that start with a tag in brackets. An entry is a word, or a suffix such as
`-ing`. Under a heading such as `[verb + e en]`, each entry is a stem that takes each of the listed suffixes.
"""

from collections.abc import Iterator
from enum import IntFlag, auto
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct

from tfidf_cli.arrays.arrow import count_characters, look_up, to_strings
from tfidf_cli.arrays.types import Ints, Strings

DATA_DIRECTORY = Path(__file__).parent / "data" / "word_classes"
MIN_STEM_LENGTH = 2
"""The number of characters that must precede a suffix."""


class PosTag(IntFlag):
    """A token's tags are the bits of one integer."""

    # Parts of speech. A content word has at most one, and is a noun if it has none.
    NOUN = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    VERB = auto()
    MOSTLY_VERB = auto()
    PARTICIPLE = auto()
    GERUND = auto()

    # Further tags of content words.
    VAGUE = auto()
    """Never part of a phrase: "novel"."""
    PLURAL = auto()
    ALSO_VERB = auto()
    ALSO_ADJECTIVE = auto()
    EVERYDAY = auto()
    GENERIC = auto()
    """A noun that names no subject by itself: "time"."""
    OBLIQUE = auto()
    """Has a case ending."""
    FINAL = auto()
    """Has a case ending that only the last word of a phrase takes."""
    EVALUATIVE = auto()
    """An adjective that is part of a phrase only if the phrase repeats: "good"."""
    CLASSIFIER = auto()
    """Forms a name with a number, letter or ordinal: "type 2", "first aid"."""
    LABEL = auto()
    """Forms a reference or date with a number or letter: "figure 2"."""
    MEASURE = auto()
    """Forms a quantity or date with a number: "2 days"."""

    # Tags of stop words.
    DETERMINER = auto()
    SINGULAR = auto()
    """A determiner that excludes a plural noun."""
    PREPOSITION = auto()
    CONJUNCTION = auto()
    OBJECT = auto()
    """Typically follows a verb: "the", "them", "up"."""
    SUBJECT = auto()
    """Always precedes a verb: "we", "must"."""
    BEFORE_VERB = auto()
    """Often precedes a verb: "to", "which"."""
    BEFORE_PARTICIPLE = auto()
    AUXILIARY = auto()
    LINK = auto()
    """May join two nouns in a phrase: "of"."""
    AFTER_LINK = auto()
    """An article that may follow a link in a phrase."""
    NEGATOR = auto()
    INTENSIFIER = auto()
    """May stand between a negator and the negated word: "very"."""
    ORDINAL = auto()
    QUANTITY = auto()
    """A number in words or digits, or a word such as "few"."""

    # Tags that the tagger computes.
    CONTENT = auto()
    NUMBER = auto()
    """A number that can be part of a name."""
    LETTER = auto()
    AFFIX = auto()
    """A Chinese character that is no term by itself, but can be part of one."""
    CAPITALIZED = auto()
    ACRONYM = auto()
    PROPER = auto()
    """Capitalized where neither its position nor the language requires it."""


PART_OF_SPEECH = PosTag(PosTag.VAGUE - 1)
STOP_WORD_TAGS = PosTag(PosTag.CONTENT - PosTag.DETERMINER)


class TagTable(Struct, frozen=True):
    entries: Strings
    tags: Ints
    """One value per entry, followed by 0 for strings that are not entries."""

    @classmethod
    def from_dict(cls, tags: dict[str, int]) -> TagTable:
        return cls(to_strings(list(tags)), np.array([*tags.values(), 0], np.int64))

    def get_tags(self, texts: Strings) -> Ints:
        return self.tags[look_up(texts, self.entries)]


class TagLexicon(Struct, frozen=True):
    words: TagTable
    suffixes: dict[int, TagTable]
    """By suffix length, in ascending order."""

    def guess_tags(self, words: Strings) -> Ints:
        """Return the tags of each word's longest listed suffix, or 0."""
        tags = np.zeros(len(words), np.int64)
        word_lengths = count_characters(words)
        for length, table in self.suffixes.items():
            matches = table.get_tags(pc.utf8_slice_codeunits(words, -length))
            np.copyto(tags, matches, where=(matches != 0) & (word_lengths >= length + MIN_STEM_LENGTH))
        return tags


def override_tags(tags: Ints, overrides: Ints) -> Ints:
    """Return the union of both, in which a part of speech in `overrides` replaces the one in `tags`."""
    return np.where(overrides & PART_OF_SPEECH.value, tags & ~PART_OF_SPEECH.value, tags) | overrides


@cache
def load_tag_lexicon(language: str) -> TagLexicon:
    """Parse the word lists of `language`, which may have none. The last part of speech listed for an entry applies."""
    tags: dict[str, int] = {}
    for name in ["wordnet", language] if language == "en" else [language]:
        for tag, entries in _parse_sections(DATA_DIRECTORY / f"{name}.txt"):
            mask = ~PART_OF_SPEECH.value if tag & PART_OF_SPEECH.value else -1
            tags.update({entry: tags.get(entry, 0) & mask | tag for entry in entries})
    suffixes = {entry[1:]: tags.pop(entry) for entry in list(tags) if entry[0] == "-"}
    tables = {
        length: TagTable.from_dict({suffix: tag for suffix, tag in suffixes.items() if len(suffix) == length})
        for length in sorted(set(map(len, suffixes)))
    }
    return TagLexicon(TagTable.from_dict(tags), tables)


def _parse_sections(path: Path) -> Iterator[tuple[int, list[str]]]:
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    for section in " ".join(line for line in lines if not line.startswith("#")).split("[")[1:]:
        heading, body = section.split("]")
        name, _, suffixes = heading.partition(" + ")
        entries = [stem + suffix for suffix in suffixes.split() or [""] for stem in body.split()]
        yield PosTag[name.upper()].value, entries
