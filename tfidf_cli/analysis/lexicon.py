"""The word lists and rule parameters that can change between releases, as data that a background file stores."""

import re
from functools import cache
from pathlib import Path

import pyarrow.compute as pc
from msgspec import Struct

from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.arrays.arrow import count_bytes, to_arrow, to_strings
from tfidf_cli.arrays.types import Strings

_DATA_DIRECTORY = Path(__file__).parent / "data"
# Names such as ed25519 have no letter after a digit, and model numbers such as A330-200F have a few short groups.
_HASH_PATTERN = r"^[0-9a-f]*[0-9][a-f][0-9a-f]*$|^(?:[0-9a-f]{8,}-|(?:[0-9a-f]{2,}-){3})[0-9a-f-]*[0-9a-f]$"


class Lexicon(Struct, frozen=True):
    """Lists are stored as text, which is hashable, cheap to send to a worker, and parsed only when it is needed."""

    stop_words: dict[str, str]
    """By language code."""
    plural_rules: dict[str, str]
    """By language code, in the syntax of `PluralStemmer`."""
    universal_stop_words: str
    """English function words that are stop words in every language."""
    english_homographs: str
    """English words that are stop words in another language, and therefore no evidence of that language."""
    acronyms: str
    """Stop words that are terms when they are written in upper case."""
    han_nouns: str
    """The single characters that are terms."""
    mixed_script_words: str
    """Chinese words that start with Latin letters."""
    word_joiners: str = "&·"
    """Which of the special joiners, in AT&T and col·lecció, can be inside a word."""
    hash_pattern: str = _HASH_PATTERN
    """The tokens that are hashes or UUIDs, in RE2 syntax."""
    max_document_languages: int = 8
    """The number of languages whose stop words can be removed from one document."""

    def __hash__(self) -> int:
        return hash((*self.stop_words.values(), *self.plural_rules.values()))


@cache
def load_built_in_lexicon() -> Lexicon:
    curated = [code for code, language in LANGUAGES.items() if language.has_curated_stop_list]
    stop_words = {code: _read_data_file(f"stop_words/{code}.txt") for code in curated}
    for line in (
        _read_data_file("stop_words/stopwords_iso.txt") + _read_data_file("stop_words/additions.txt")
    ).splitlines():
        code, _, words = line.partition(" ")
        stop_words[code] = f"{stop_words.get(code, '')} {words}"
    plural_files = sorted(path.name for path in _DATA_DIRECTORY.joinpath("plurals").iterdir())
    return Lexicon(
        stop_words,
        {name.removesuffix(".txt"): _read_data_file(f"plurals/{name}") for name in plural_files},
        _read_data_file("stop_words/universal.txt"),
        _read_data_file("english_homographs.txt"),
        _read_data_file("acronyms.txt"),
        _read_data_file("han_nouns.txt"),
        _read_data_file("mixed_script_words.txt"),
    )


@cache
def parse_word_list(words: str) -> Strings:
    """Return the entries of `words`, which white space separates."""
    entries: Strings = pc.ascii_split_whitespace(to_strings([words])).flatten()
    return entries.filter(to_arrow(count_bytes(entries) > 0))


def _read_data_file(name: str) -> str:
    """Return the file's text without its comment lines."""
    return re.sub(r"(?m)^#.*\n", "", _DATA_DIRECTORY.joinpath(name).read_text("utf-8"))
