"""The supported languages. `--help` imports this module, so it must not import NumPy or Arrow."""

from msgspec import Struct

from tfidf_cli.errors import UsageError


class Language(Struct, frozen=True):
    code: str
    stemmer: str | None = None
    """The name of its Snowball algorithm."""
    script: str = "Latin"
    """The Unicode name of its most characteristic script."""
    has_curated_stop_list: bool = False
    """Whether its stop list is this project's. The others come from Stopwords ISO, and contain content words."""
    elisions: str = ""
    """A pattern for the prefixes that an apostrophe joins to the next word. Each becomes a token of its own."""
    clitics: str = "'(?:s|ll|ve|re|d|m)"
    """A pattern for the suffixes that the tokenizer removes from a word."""
    has_dotless_i: bool = False


_ENTRIES = [
    Language("en", "english", has_curated_stop_list=True),
    Language("ar", "arabic", "Arabic"),
    Language("ca", "catalan", elisions="[dlmnst]"),
    Language("cs", "czech"),
    Language("da", "danish"),
    Language("de", "german", has_curated_stop_list=True),
    Language("el", "greek", "Greek"),
    Language("eo", "esperanto"),
    Language("es", "spanish", has_curated_stop_list=True),
    Language("et", "estonian"),
    Language("eu", "basque"),
    Language("fa", "persian", "Arabic"),
    Language("fi", "finnish"),
    Language(
        "fr",
        "french",
        has_curated_stop_list=True,
        elisions="[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu",
        clitics="'s|(?:-t)?-(?:je|tu|ils?|elles?|on|ce|ci|là|moi|toi|lui|y)|(?<!rendez)(?<!chez)-[nv]ous",
    ),
    Language("ga", "irish"),
    Language("hi", "hindi", "Devanagari"),
    Language("hu", "hungarian"),
    Language("hy", "armenian", "Armenian"),
    Language("id", "indonesian"),
    Language(
        "it",
        "italian",
        has_curated_stop_list=True,
        elisions="[cdlmnstv]|un|all|dall|dell|nell|sull|coll|quell|quest|nessun|senz|tutt|com|dov|cos|anch|gl",
    ),
    Language("lt", "lithuanian"),
    Language("ne", "nepali", "Devanagari"),
    Language("nl", "dutch", has_curated_stop_list=True),
    Language("no", "norwegian"),
    Language("pl", "polish"),
    Language("pt", "portuguese", has_curated_stop_list=True, clitics="'s|-(?:se|me|te|lhes?|nos|l[oa]s?)"),
    Language("ro", "romanian"),
    Language("ru", "russian", "Cyrillic", has_curated_stop_list=True),
    Language("sr", "serbian"),
    Language("st", "sesotho"),
    Language("sv", "swedish"),
    Language("ta", "tamil", "Tamil"),
    Language("tr", "turkish", has_curated_stop_list=True, clitics=r"'[^\W_]++", has_dotless_i=True),
    Language("yi", "yiddish", "Hebrew"),
    Language("af"),
    Language("bg", script="Cyrillic"),
    Language("bn", script="Bengali"),
    Language("br"),
    Language("gl"),
    Language("gu", script="Gujarati"),
    Language("ha"),
    Language("he", script="Hebrew"),
    Language("hr"),
    Language("ja", script="Hiragana"),
    Language("km", script="Khmer"),
    Language("ko", script="Hangul"),
    Language("ku", script="Arabic"),
    Language("la"),
    Language("lo", script="Lao"),
    Language("lv"),
    Language("mr", script="Devanagari"),
    Language("ms"),
    Language("my", script="Myanmar"),
    Language("sk"),
    Language("sl"),
    Language("so"),
    Language("sw"),
    Language("th", script="Thai"),
    Language("tl"),
    Language("uk", script="Cyrillic"),
    Language("ur", script="Arabic"),
    Language("vi"),
    Language("yo"),
    Language("zh", script="Han", has_curated_stop_list=True),
    Language("zu"),
]
LANGUAGES = {language.code: language for language in _ENTRIES}
CODES = tuple(LANGUAGES)
"""A language id is an index in this tuple. In a tie, the language detector prefers the lower id."""
ENGLISH_ID = CODES.index("en")

SCRIPT_LANGUAGES = [LANGUAGES[code] for code in ("ru", "zh", "ja", "th", "ko", "el", "he", "ar", "hi")]
"""The default language of each script other than Latin, whose default is English."""


def get_fallback_languages(language: Language) -> list[Language]:
    """Return the default language of each other script, such as English for the Latin words in a Chinese text."""
    return [entry for entry in (LANGUAGES["en"], *SCRIPT_LANGUAGES) if entry.script != language.script]


def parse_language(value: str) -> str:
    """Return "auto" or a code in `LANGUAGES`. The region and letter case of `pt-BR`, `zh_TW` or `EN` are ignored."""
    code = value.lower().replace("_", "-").split("-")[0]
    if code != "auto" and code not in LANGUAGES:
        raise UsageError(f"--language cannot be {value!r}", f"Choose auto or one of {', '.join(sorted(CODES))}")
    return code
