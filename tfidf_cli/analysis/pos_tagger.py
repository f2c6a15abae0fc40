"""A dictionary part-of-speech tagger. Tags depend on a token's spelling and letter case, not on its neighbors."""

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct

from tfidf_cli.analysis.languages import CODES, ENGLISH_ID, LANGUAGES
from tfidf_cli.analysis.pos_tags import PART_OF_SPEECH, STOP_WORD_TAGS, PosTag, load_tag_lexicon, override_tags
from tfidf_cli.analysis.segmenter import to_simplified
from tfidf_cli.analysis.token_stream import CONTENT, DROPPED, STOP, TokenStream, TokenTable
from tfidf_cli.arrays.arrow import get_bytes_and_offsets, match_regex, take, to_list, to_numpy, transform_lines
from tfidf_cli.arrays.types import Bools, Bytes, Ints, Strings

_NUMBER_PATTERN = r"^[1-9]\d{0,4}(\.\d\d?){0,2}$"
"""The numbers that can be part of a name: 11, 9001 and 3.14, but not 0, 007 or 1,000."""
_WORD_CLASSES = PART_OF_SPEECH | PosTag.ALSO_VERB | PosTag.ALSO_ADJECTIVE
_GERMAN_ID, _TURKISH_ID = CODES.index("de"), CODES.index("tr")

# A language, the scripts that have its letters, and the UTF-8 lead bytes of those letters.
_SCRIPT_LANGUAGES = [
    ("en", {"Latin"}, range(ord("a"), ord("z") + 1)),
    ("ru", {"Cyrillic"}, range(0xD0, 0xD2)),
    ("zh", {"Han", "Japanese"}, range(0xE4, 0xEA)),
]

# By the first letter of jieba's tag. Most Chinese verbs are also nouns, as English gerunds are.
_JIEBA_TAGS = {"v": PosTag.GERUND, "a": PosTag.ADJECTIVE} | dict.fromkeys("cdefimopqrtuyz", PosTag.ADVERB)


class TaggedTokens(Struct, frozen=True):
    """A tagged token stream. Every mask has one value per token."""

    tag_bytes: list[Bytes]
    """`tag_bytes[i]` is byte i of each token's tags. Testing one byte is several times faster than testing eight."""
    is_adjacent: Bools

    def has(self, tags: PosTag) -> Bools:
        """Return the tokens that have any of `tags`."""
        masks = tags.to_bytes(len(self.tag_bytes), "little")
        first, *others = (column & mask for column, mask in zip(self.tag_bytes, masks, strict=True) if mask)
        for other in others:
            first |= other
        matches: Bools = first != 0
        return matches

    def follows(self, mask: Bools) -> Bools:
        """Return the tokens that directly follow a token in `mask`, with no punctuation between them."""
        return np.roll(mask, 1) & self.is_adjacent

    def precedes(self, mask: Bools) -> Bools:
        """Return the tokens that directly precede a token in `mask`, with no punctuation between them."""
        return np.roll(mask & self.is_adjacent, -1)


def tag_tokens(stream: TokenStream) -> tuple[TaggedTokens, Ints]:
    """Return the tagged tokens, and the tags of each row of `stream.table`."""
    tags, mid_sentence_tags = _tag_table(stream.table)
    capitalized = np.flatnonzero((tags != mid_sentence_tags).take(stream.ids))
    rows = stream.ids.astype(np.intp)
    rows[capitalized[~stream.compute_sentence_starts(capitalized)]] += len(tags)
    both = np.concatenate([tags, mid_sentence_tags])
    tag_bytes = [(both >> shift).astype(np.uint8).take(rows) for shift in range(0, max(PosTag).bit_length(), 8)]
    return TaggedTokens(tag_bytes, stream.is_adjacent), tags


def _tag_table(table: TokenTable) -> tuple[Ints, Ints]:
    """Return each row's tags at the start of a sentence, and elsewhere."""
    language_ids, shapes = _select_tagging_languages(table), _compute_shape_tags(table)
    listed, guessed = _look_up_tags(table, language_ids)
    is_content = table.kinds == CONTENT
    allowed = np.where(is_content, ~STOP_WORD_TAGS.value | PosTag.INTENSIFIER.value, PosTag.MEASURE.value)
    allowed[table.kinds == STOP] |= STOP_WORD_TAGS.value
    tags = override_tags(guessed, listed) & allowed | shapes
    tags[_has_tags(guessed, PosTag.ADVERB)] &= ~PosTag.AFFIX.value
    # A word of one character is a term only as a noun.
    tags[is_content & (_has_tags(shapes, PosTag.ACRONYM) | (table.lengths == 1))] &= ~_WORD_CLASSES.value

    rows = np.flatnonzero(_has_tags(shapes, PosTag.CAPITALIZED))
    mid_sentence_tags = tags.copy()
    tags[rows], mid_sentence_tags[rows] = _tag_capitalized_words(tags[rows], listed[rows], language_ids[rows])
    return tags, mid_sentence_tags


def _tag_capitalized_words(tags: Ints, listed: Ints, language_ids: Ints) -> tuple[Ints, Ints]:
    """Return the tags at the start of a sentence, and elsewhere, where a capital outweighs a suffix."""
    is_german = language_ids == _GERMAN_ID
    # English and Turkish capitalize the verbs of a heading, and German the adjectives of a name.
    keeps_class = (language_ids == ENGLISH_ID) & _has_tags(listed, PART_OF_SPEECH)
    keeps_class |= (language_ids == _TURKISH_ID) | (is_german & _has_tags(tags, PosTag.ADJECTIVE))
    noun_tags = tags & ~_WORD_CLASSES.value
    mid_sentence_tags = noun_tags | np.where(keeps_class, tags & PART_OF_SPEECH.value, 0)
    mid_sentence_tags[~is_german] |= PosTag.PROPER.value
    # Most German nouns have the suffix of a verb or adjective.
    is_ambiguous = is_german & _has_tags(tags, PosTag.VERB | PosTag.PARTICIPLE)
    return np.where(is_ambiguous, noun_tags | PosTag.ALSO_VERB.value, tags), mid_sentence_tags


def _has_tags(tags: Ints, mask: PosTag) -> Bools:
    matches: Bools = (tags & mask.value) != 0
    return matches


def _look_up_tags(table: TokenTable, language_ids: Ints) -> tuple[Ints, Ints]:
    """Return the tags that the word lists give each row, and those that its suffix suggests."""
    listed, guessed = np.zeros((2, len(table)), np.int64)
    for language_id in np.flatnonzero(np.bincount(language_ids)).tolist():
        language = CODES[language_id]
        lexicon = load_tag_lexicon(language)
        rows = np.flatnonzero(language_ids == language_id)
        words = take(table.surface_forms, rows)
        if language == "zh":
            words = transform_lines(words, to_simplified)
        tags = _guess_chinese_tags(words) if language == "zh" else lexicon.guess_tags(words)
        if language == "en":
            # "Knowledge-based" and "time-varying" are never verbs.
            inflected = np.flatnonzero(tags & (PART_OF_SPEECH ^ PosTag.NOUN).value)
            tags[inflected[to_numpy(pc.match_substring(take(words, inflected), "-"))]] = PosTag.ADJECTIVE
        listed[rows] = lexicon.words.get_tags(words)
        guessed[rows] = tags
    return listed, guessed


def _select_tagging_languages(table: TokenTable) -> Ints:
    """Return each row's language, or the default language of its script if its document's language has another."""
    data, offsets = get_bytes_and_offsets(table.surface_forms)
    lead_bytes, language_ids = np.append(data, np.uint8(0)).take(offsets[:-1]), table.language_ids.copy()
    for code, scripts, byte_range in _SCRIPT_LANGUAGES:
        is_foreign = np.array([language.script not in scripts for language in LANGUAGES.values()])
        is_in_script = (lead_bytes >= byte_range.start) & (lead_bytes < byte_range.stop)
        language_ids[is_in_script & is_foreign.take(table.language_ids)] = CODES.index(code)
    return language_ids


def _guess_chinese_tags(words: Strings) -> Ints:
    import rjieba

    texts = to_list(words)
    jieba_tags = dict(rjieba.tag("\n".join(texts), False))
    codes = (jieba_tags.get(text, "n") for text in texts)
    return np.array([0 if code in {"vn", "an", "eng"} else _JIEBA_TAGS.get(code[0], 0) for code in codes], np.int64)


def _compute_shape_tags(table: TokenTable) -> Ints:
    is_content = table.kinds == CONTENT
    tags = np.where(is_content, PosTag.CONTENT.value, 0)

    cased = np.flatnonzero(to_numpy(pc.not_equal(table.original_forms, table.surface_forms)))
    tags[cased] |= PosTag.CAPITALIZED.value
    cased = cased[is_content.take(cased)]
    tags[cased[match_regex(take(table.original_forms, cased), r"^\p{Lu}[\p{Lu}\d&-]{1,5}s?$")]] |= PosTag.ACRONYM.value

    others = np.flatnonzero(~is_content)
    numbers = others[match_regex(take(table.surface_forms, others), r"^\d")]
    is_ordinal = match_regex(take(table.surface_forms, numbers), r"^[1-9]\d?(st|nd|rd|th)$")
    tags[numbers] |= np.where(is_ordinal, PosTag.ORDINAL.value, PosTag.QUANTITY.value)
    tags[numbers[match_regex(take(table.surface_forms, numbers), _NUMBER_PATTERN)]] |= PosTag.NUMBER.value
    characters = np.flatnonzero((table.lengths == 1) & ~is_content)
    tags[characters[match_regex(take(table.surface_forms, characters), "[a-zα-ω]")]] |= PosTag.LETTER.value
    characters = characters[table.kinds.take(characters) == DROPPED]
    tags[characters[match_regex(take(table.surface_forms, characters), r"\p{Han}")]] |= PosTag.AFFIX.value
    return tags
