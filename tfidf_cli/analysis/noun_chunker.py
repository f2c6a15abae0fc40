"""A rule-based noun chunker.

Every rule reads a bounded number of neighboring tokens, so a document's phrases do not depend on where it is divided
into fragments. The comment beside a rule is an example of what it matches.
"""

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct

from tfidf_cli.analysis.negation import find_negations, normalize_negators
from tfidf_cli.analysis.pos_tagger import TaggedTokens, tag_tokens
from tfidf_cli.analysis.pos_tags import PosTag
from tfidf_cli.analysis.token_stream import TokenStream
from tfidf_cli.arrays.arrow import get_string_offsets, take, to_numpy
from tfidf_cli.arrays.ragged import concatenate_ranges
from tfidf_cli.arrays.types import Bools, Bytes, Ints

MAX_PHRASE_TOKENS = 4
"""Links count, so "chemin de fer" has three."""
LONG_CHUNK_TOKENS = 3
"""A chunk that is too long to be a phrase is represented by this many tokens at its end."""

# The types of span. `_OTHER` is a single word that is no noun in its context.
_NONE, _OTHER, _NESTED, _WHOLE = range(4)

_MODIFIER = PosTag.ADJECTIVE | PosTag.PARTICIPLE
_FUNCTION_WORD = PosTag.SUBJECT | PosTag.DETERMINER | PosTag.PREPOSITION | PosTag.LINK
_MAYBE_VERB = PosTag.MOSTLY_VERB | PosTag.ALSO_VERB


class PhraseSpans(Struct, frozen=True):
    """The mentions of phrases, `stream.ids[start:start + length]`, sorted by start and then by length."""

    stream: TokenStream
    starts: Ints
    lengths: Ints
    is_whole: Bools
    """Whether the mention is a whole noun phrase or negation."""
    is_nested: Bools
    """Whether the mention is part of a noun phrase, or may be one. The remaining mentions are single verbs and such."""
    tokens: TaggedTokens
    table_tags: Ints


def find_phrase_spans(stream: TokenStream) -> PhraseSpans:
    """Return every negation, every other content word, and every span that may be a noun phrase."""
    tokens, table_tags = tag_tokens(stream)
    negation_starts, negation_lengths = find_negations(tokens, MAX_PHRASE_TOKENS)
    words = tokens.has(PosTag.CONTENT)
    words[concatenate_ranges(negation_starts, negation_lengths)] = False
    span_types = _classify_spans(stream, tokens, words)
    span_types[negation_starts, negation_lengths - 1] = _WHOLE

    cells = np.flatnonzero(span_types != _NONE)
    starts = cells // MAX_PHRASE_TOKENS
    lengths = (cells - starts * MAX_PHRASE_TOKENS + 1).astype(np.int8)
    types = span_types.take(cells)
    stream = normalize_negators(stream, table_tags)
    return PhraseSpans(stream, starts, lengths, types == _WHOLE, types == _NESTED, tokens, table_tags)


def _classify_spans(stream: TokenStream, tokens: TaggedTokens, words: Bools) -> Bytes:
    """Return the type of each span, indexed by its start and its length minus 1.

    A span of `possible` tokens is a mention. A chunk, which is a run of `probable` tokens, is a whole noun phrase.
    """
    has, follows, precedes = tokens.has, tokens.follows, tokens.precedes
    possible = _remove_verbs(tokens, words)
    probable = _remove_probable_verbs(tokens, possible)
    prefixes, probable_prefixes = _find_name_prefixes(tokens, possible)
    suffixes, probable_suffixes = _find_name_suffixes(tokens, possible)
    firsts, heads = possible | prefixes, (possible & ~has(_MODIFIER)) | suffixes
    possible |= prefixes | suffixes
    probable |= (probable_prefixes & precedes(probable)) | (probable_suffixes & follows(probable))

    links = has(PosTag.LINK) & follows(possible)
    links |= has(PosTag.AFTER_LINK) & follows(links)
    continues_span = (possible | links) & tokens.is_adjacent & ~_find_repetitions(stream, possible & follows(possible))
    continues_chunk = continues_span & probable & follows(probable) & ~_find_chunk_boundaries(tokens)
    chunk_starts, chunk_ends = probable & ~continues_chunk, probable & ~np.roll(continues_chunk, -1)

    span_types = np.empty((len(words), MAX_PHRASE_TOKENS), np.uint8)
    nouns = words & probable & heads & ~has(PosTag.GENERIC)
    nouns &= ~(has(PosTag.ALSO_ADJECTIVE) & ~chunk_ends)
    nouns &= ~(has(PosTag.CAPITALIZED) & precedes(has(PosTag.PROPER) & words) & ~chunk_ends)  # a first name
    after_copula = follows(has(PosTag.AUXILIARY | PosTag.INTENSIFIER))
    predicates = words & has(PosTag.ADJECTIVE) & ~has(PosTag.EVERYDAY) & after_copula & ~probable  # is waterproof
    lone_nouns = nouns & chunk_starts & chunk_ends & ~has(PosTag.FINAL)
    span_types[:, 0] = words.view(np.uint8) + (nouns | predicates) + lone_nouns
    is_unbroken, is_in_chunk = firsts, probable.copy()
    for last in range(1, MAX_PHRASE_TOKENS):
        is_unbroken &= np.roll(continues_span, -last)
        is_in_chunk &= np.roll(continues_chunk, -last)
        is_mention = is_unbroken & np.roll(heads, -last)
        ends_long_chunk = continues_chunk & np.roll(continues_chunk, 1) if last + 1 == LONG_CHUNK_TOKENS else False
        is_whole = is_mention & is_in_chunk & np.roll(chunk_ends, -last) & (chunk_starts | ends_long_chunk)
        span_types[:, last] = _NESTED * is_mention.view(np.uint8) + is_whole
    return span_types


def _remove_verbs(tokens: TaggedTokens, words: Bools) -> Bools:
    """Return `words` without adverbs, vague words, and the words that are certainly verbs in their context."""
    has, follows, precedes = tokens.has, tokens.follows, tokens.precedes
    after_determiner = follows(has(PosTag.DETERMINER))
    result = words & ~has(PosTag.ADVERB | PosTag.VAGUE) & (~has(PosTag.VERB) | after_determiner)  # a merge conflict
    result &= ~(follows(has(PosTag.SUBJECT)) & ~has(PosTag.PROPER))  # we ship orders

    maybe_verb, plural = has(_MAYBE_VERB), has(PosTag.PLURAL)
    noun = result & ~has(_MODIFIER)
    after_noun = follows(noun)
    after_noun_cue = after_determiner | follows(has(PosTag.PREPOSITION | PosTag.ADJECTIVE))
    before_object = precedes(has(PosTag.OBJECT))
    verb_form = maybe_verb | has(PosTag.PARTICIPLE | PosTag.GERUND)
    result &= ~(verb_form & before_object & ~after_noun_cue)  # the brewer steeps the malt

    has_object = before_object | precedes(has(PosTag.ADVERB) | (result & ~has(PosTag.GERUND | PosTag.PARTICIPLE)))
    is_verb = has(PosTag.MOSTLY_VERB) | (maybe_verb & has_object)
    result &= ~(is_verb & follows(has(PosTag.BEFORE_VERB)))  # to curb inflation
    result &= ~(has(PosTag.GERUND | PosTag.PARTICIPLE) & follows(has(PosTag.BEFORE_PARTICIPLE)))  # is causing
    result &= ~(is_verb & plural & after_noun & ~precedes(has(PosTag.AUXILIARY | PosTag.LINK)))  # magma traps gas

    singular = result & ~plural
    after_singular = follows(singular & follows(has(PosTag.SINGULAR)))
    after_singular |= follows(singular & after_singular)
    result &= ~(maybe_verb & plural & after_noun & after_singular)  # a sourdough starter floats
    return result


def _remove_probable_verbs(tokens: TaggedTokens, possible: Bools) -> Bools:
    """Return `possible` without the words that are more often verbs or predicates than nouns in their context."""
    has, follows, precedes = tokens.has, tokens.follows, tokens.precedes
    gerund, modifier, plural = has(PosTag.GERUND), has(_MODIFIER), has(PosTag.PLURAL)
    maybe_verb = has(_MAYBE_VERB)
    result = possible & ~((gerund | maybe_verb) & follows(possible & plural))  # satellites track
    after_noun = follows(result & ~modifier)
    result &= ~(has(PosTag.PARTICIPLE) & after_noun)  # an officer criticized

    clause_start = ~tokens.is_adjacent | follows(has(PosTag.CONJUNCTION))
    subject = result & (clause_start | follows(has(PosTag.DETERMINER) & clause_start))
    for _ in range(LONG_CHUNK_TOKENS - 1):
        subject |= result & follows(subject)
    has_complement = precedes(has(PosTag.PREPOSITION | PosTag.PARTICIPLE | PosTag.QUANTITY) & ~has(PosTag.LINK))
    result &= ~(maybe_verb & plural & after_noun & follows(subject) & has_complement)  # the yeast feeds on
    result &= ~(gerund & ~follows(result | has(PosTag.DETERMINER)) & precedes(result))  # by cutting costs
    result &= ~(has(PosTag.MOSTLY_VERB) & ~follows(result | has(PosTag.DETERMINER | PosTag.PREPOSITION)))  # serve cold
    result &= ~(gerund & follows(has(PosTag.BEFORE_VERB | PosTag.INTENSIFIER)))  # just wondering
    is_modified = follows(result | has(PosTag.DETERMINER | PosTag.LINK))
    result &= ~(gerund & has_complement & ~is_modified & ~has(PosTag.CAPITALIZED))  # for dealing with
    result &= ~(has(PosTag.EVALUATIVE) & ~precedes(has(PosTag.PROPER)))  # a good camera
    result &= ~(has(PosTag.MEASURE) & (follows(has(PosTag.QUANTITY)) | precedes(has(PosTag.LINK))))  # 3 days, a cup of
    result &= ~(has(PosTag.ALSO_ADJECTIVE) & after_noun & ~precedes(result))  # keep the king safe
    for _ in range(MAX_PHRASE_TOKENS - 1):
        result &= ~(modifier & ~precedes(result))  # made the water dirty
    return result


def _find_name_prefixes(tokens: TaggedTokens, possible: Bools) -> tuple[Bools, Bools]:
    """Return the ordinals, letters and affixes that possibly, and probably, begin a name."""
    has = tokens.has
    before_noun = tokens.precedes(possible & ~has(PosTag.LABEL | PosTag.MEASURE))
    ordinal = has(PosTag.ORDINAL) & before_noun  # first aid
    is_name = (
        has(PosTag.PROPER)
        | tokens.precedes(has(PosTag.CLASSIFIER | PosTag.PROPER))
        | ~tokens.follows(has(PosTag.DETERMINER))
    )
    letter = has(PosTag.LETTER) & has(PosTag.CAPITALIZED) & ~has(_FUNCTION_WORD) & before_noun  # T cells
    affix = has(PosTag.AFFIX) & before_noun  # 双酯
    return ordinal | letter | affix, (ordinal & is_name) | (letter & ~tokens.follows(has(PosTag.CONTENT)))


def _find_name_suffixes(tokens: TaggedTokens, possible: Bools) -> tuple[Bools, Bools]:
    """Return the numbers, letters and affixes that possibly, and probably, continue a name."""
    has, follows, precedes = tokens.has, tokens.follows, tokens.precedes
    capitalized, classifier = has(PosTag.CAPITALIZED), has(PosTag.CLASSIFIER)
    noun = possible & ~has(_MODIFIER | PosTag.GERUND | PosTag.LABEL | PosTag.MEASURE)
    takes_numbers = classifier | has(PosTag.ACRONYM)
    starts_sentence = capitalized & ~tokens.is_adjacent & ~has(PosTag.EVERYDAY)
    after_name = follows(noun & (takes_numbers | has(PosTag.PROPER) | starts_sentence))
    is_quantity = precedes(has(PosTag.MEASURE | PosTag.QUANTITY)) | (
        precedes(has(PosTag.PLURAL)) & ~follows(takes_numbers)
    )
    number = has(PosTag.NUMBER) & ~is_quantity & follows(noun & (classifier | capitalized | ~has(PosTag.EVERYDAY)))

    is_initial = follows(capitalized & ~classifier) & np.roll(capitalized & ~tokens.is_adjacent, -1)  # Alan M. Turing
    letter = has(PosTag.LETTER) & ~is_initial & follows(noun)
    letter &= (capitalized & ~has(PosTag.SUBJECT)) | (follows(classifier) & ~has(_FUNCTION_WORD))
    affix = has(PosTag.AFFIX) & follows(possible)  # 蚀刻液
    return number | letter | affix, (number | letter) & after_name  # Windows 11, vitamin D


def _find_chunk_boundaries(tokens: TaggedTokens) -> Bools:
    """Return the tokens that begin a new noun phrase although they follow a noun."""
    has, follows = tokens.has, tokens.follows
    content, capitalized = has(PosTag.CONTENT), has(PosTag.CAPITALIZED)
    after_common_noun = follows(content & ~capitalized & ~has(_MODIFIER))
    apposition = content & capitalized & ~has(PosTag.ACRONYM) & after_common_noun  # the physicist Einstein
    return apposition | follows(has(PosTag.FINAL))


def _find_repetitions(stream: TokenStream, candidates: Bools) -> Bools:
    """Return those of `candidates` that are the same term as the token before them."""
    forms = stream.table.normalized_forms
    lengths = np.diff(get_string_offsets(forms))
    indices = np.flatnonzero(candidates)
    indices = indices[lengths.take(stream.ids.take(indices)) == lengths.take(stream.ids.take(indices - 1))]
    result = np.zeros(len(candidates), bool)
    result[indices] = to_numpy(pc.equal(take(forms, stream.ids[indices]), take(forms, stream.ids[indices - 1])))
    return result
