import pytest

from tfidf_cli.analysis.languages import CODES
from tfidf_cli.analysis.lexicon import load_built_in_lexicon
from tfidf_cli.analysis.pos_tags import DATA_DIRECTORY, STOP_WORD_TAGS, PosTag, load_tag_lexicon
from tfidf_cli.arrays.arrow import to_strings

LISTED_LANGUAGES = sorted({path.stem for path in DATA_DIRECTORY.glob("*.txt")} - {"wordnet"})


@pytest.mark.parametrize("language", LISTED_LANGUAGES)
def test_stop_word_tags_are_given_to_stop_words(language):
    assert language in CODES
    words = load_tag_lexicon(language).words
    mask = (STOP_WORD_TAGS ^ PosTag.INTENSIFIER).value
    tagged = {word for word, tags in zip(words.entries.to_pylist(), words.tags.tolist(), strict=False) if tags & mask}
    assert tagged <= set(load_built_in_lexicon().stop_words[language].split())


def test_longest_suffix_applies_after_two_characters():
    words = to_strings(["cats", "glass", "famous", "used", "red", "comet"])
    expected = [PosTag.PLURAL, PosTag.NOUN, PosTag.ADJECTIVE, PosTag.PARTICIPLE, 0, 0]
    assert load_tag_lexicon("en").guess_tags(words).tolist() == expected


def test_stems_take_the_suffixes_of_their_heading():
    words = to_strings(["permite", "permiten", "permit"])
    assert load_tag_lexicon("es").words.get_tags(words).tolist() == [PosTag.VERB, PosTag.VERB, 0]


def test_last_part_of_speech_replaces_that_of_wordnet():
    (tags,) = load_tag_lexicon("en").words.get_tags(to_strings(["delete"])).tolist()
    assert tags == PosTag.NOUN | PosTag.ALSO_VERB


def test_language_without_a_word_list():
    lexicon, words = load_tag_lexicon("fi"), to_strings(["ruusu"])
    assert (lexicon.words.get_tags(words).tolist(), lexicon.guess_tags(words).tolist()) == ([0], [0])
