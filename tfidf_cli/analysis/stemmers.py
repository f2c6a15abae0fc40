"""Folding: the normalized form that makes several surface forms one term. A normalized form is never shown."""

from functools import cache

import numpy as np

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.languages import LANGUAGES, Language
from tfidf_cli.analysis.lexicon import Lexicon
from tfidf_cli.analysis.plural_stemmer import PluralStemmer
from tfidf_cli.analysis.token_stream import CONTENT, TokenTable
from tfidf_cli.arrays.arrow import replace_at, take, to_list, to_strings


def stem_tokens(table: TokenTable, language: Language, chain: AnalysisChain) -> None:
    """Apply `--fold` to the content words."""
    words, indices = table.normalized_forms, np.flatnonzero(table.kinds == CONTENT)
    if chain.config.fold == "plurals":
        table.normalized_forms = replace_at(words, *_build_plural_stemmer(chain.lexicon, language).stem(words, indices))
    elif chain.config.fold == "stems":
        table.normalized_forms = replace_at(
            words, indices, to_strings(stem_words(to_list(take(words, indices)), language))
        )


def get_snowball_version() -> str:
    import Stemmer

    return str(Stemmer.version())


def _get_stemming_languages(language: Language) -> list[Language]:
    """In a language of another script, the words in Latin letters are folded as English."""
    return [language] if language.script == "Latin" else [language, LANGUAGES["en"]]


@cache
def _build_plural_stemmer(lexicon: Lexicon, language: Language) -> PluralStemmer:
    return PluralStemmer(
        "\n".join(lexicon.plural_rules.get(entry.code, "") for entry in _get_stemming_languages(language))
    )


def stem_words(words: list[str], language: Language) -> list[str]:
    import Stemmer

    for entry in _get_stemming_languages(language):
        if entry.stemmer in Stemmer.algorithms():
            # A stemmer is not thread-safe, and its cache is useless on distinct words.
            stems = Stemmer.Stemmer(entry.stemmer, 0).stemWords(words)
            words = [stem or word for word, stem in zip(words, stems, strict=True)]
    return words
