"""Finding a typed term in the vocabulary, and explaining why a term has no score."""

import difflib

import numpy as np

from tfidf_cli.analysis.analyzed_terms import AnalyzedTerms, analyze_terms
from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.ngrams import build_ngram_strings
from tfidf_cli.analysis.noun_chunker import find_phrase_spans
from tfidf_cli.analysis.stop_filter import find_stop_languages
from tfidf_cli.analysis.token_stream import CONTENT, DROPPED, STOP
from tfidf_cli.analysis.user_stop_words import apply_stop_words
from tfidf_cli.arrays.arrow import get_bytes_and_offsets, take, to_list
from tfidf_cli.arrays.types import Ints, Strings
from tfidf_cli.index.indexed_corpus import IndexedCorpus, format_df_limits
from tfidf_cli.index.vocabulary import Vocabulary

_MAX_EXPLAINED_WORDS = 3
_MIN_SUGGESTION_SIMILARITY = 0.7


def find_term(term: str, corpus: IndexedCorpus) -> Ints:
    """Return the ids that `term` has, in any of the corpus's languages, in the field that `top` lists."""
    return _look_up_term(_analyze_per_language(term, corpus), corpus.index.vocabularies.keywords)


def explain_missing_score(term: str, corpus: IndexedCorpus) -> str:
    analyses = _analyze_per_language(term, corpus)
    statistics = corpus.statistics.keywords
    for term_id in _look_up_term(analyses, corpus.index.vocabularies.keywords).tolist():
        if not statistics.term_mask[term_id]:
            return f"“{term}” is removed by {_describe_df_limits(term_id, corpus)}"
        if corpus.own_statistics.keywords.df[term_id]:
            return f"“{term}” occurs, but not as a phrase of its own; try a phrase that contains it"
    for analyzed in analyses:
        if reason := _explain_filtered_term(term, analyzed, corpus):
            return reason
    present_ids = np.flatnonzero(corpus.is_present.keywords)
    known_terms = take(corpus.index.vocabularies.keywords.surface_forms, present_ids)
    suggestions = _suggest_terms(analyses[0].surface_forms[0].as_py(), known_terms)
    hint = f"; nearest in spelling: {', '.join(suggestions)}" if suggestions else ""
    if corpus.has_phrases:
        return f"“{term}” is not a phrase of any document{hint}"
    for entry in corpus.chain.config.keep_words:
        if len(entry.split()) > 1 and term.casefold() in entry.casefold().split():
            return f"“{term}” is in no document, except as part of the --keep-words entry “{entry}”"
    return f"“{term}” is in no document{hint}"


def explain_missing_matches(query: str, corpus: IndexedCorpus) -> str:
    words = [] if corpus.has_phrases else query.split()[:_MAX_EXPLAINED_WORDS]
    return ". ".join(["no document matches", *(explain_missing_score(word, corpus) for word in words)])


def _analyze_per_language(term: str, corpus: IndexedCorpus) -> list[AnalyzedTerms]:
    analyses = [analyze_terms((term,), language, corpus.chain) for language in corpus.index.languages]
    for analyzed in analyses if corpus.has_phrases else []:
        # The chunker normalizes negators, so that "isn't safe" finds "not safe".
        stream = find_phrase_spans(analyzed.tokens).stream
        form_ids, forms = build_ngram_strings(stream, analyzed.starts, analyzed.lengths, corpus.chain)
        analyzed.normalized_forms = take(forms.normalized_forms, form_ids)
    return analyses


def _look_up_term(analyses: list[AnalyzedTerms], vocabulary: Vocabulary) -> Ints:
    term_ids = np.concatenate([vocabulary.find(each.normalized_forms, each.surface_forms) for each in analyses])
    return np.unique(term_ids[term_ids >= 0])


def _describe_df_limits(term_id: int, corpus: IndexedCorpus) -> str:
    limits, unit, statistics = format_df_limits(corpus.chain.config), "documents", corpus.member_statistics.keywords
    if corpus.uses_background:
        limits, statistics = f"{limits} of the background", corpus.statistics.keywords
    elif corpus.grouped:
        unit = "members"
    return f"{limits}: it is in {statistics.df[term_id]} of {statistics.document_count} {unit}"


def _explain_filtered_term(term: str, analyzed: AnalyzedTerms, corpus: IndexedCorpus) -> str:
    """Return the rule of the analysis chain that removes `term`, or "" if none does."""
    chain, stream = corpus.chain, analyzed.tokens
    dropped = f"“{term}” is dropped: numbers, single letters, addresses and punctuation are not terms"
    if not len(analyzed.starts):
        return dropped
    length = int(analyzed.lengths[0])
    span = slice(analyzed.starts[0], analyzed.starts[0] + length)
    token_ids = stream.ids[span].copy()
    subject = f"“{term}” is" if length == 1 else f"“{term}” starts or ends with"
    # A phrase can contain both kinds of token: "not waterproof", "vitamin d".
    if length == 1 or not corpus.has_phrases:
        for token_id in token_ids[[0, -1]].tolist():
            if stream.table.kinds[token_id] == STOP:
                return f"{subject} {_describe_stop_word(stream.table.surface_forms[token_id].as_py(), corpus)}"
        if (stream.table.kinds[token_ids] == DROPPED).any():
            return dropped + ("; --keep-words keeps it" if length == 1 else "; try --phrases or --keep-words")
    was_content = stream.table.kinds[token_ids] == CONTENT
    stream = apply_stop_words(stream, chain)
    is_stopped = was_content & (stream.table.kinds[stream.ids[span]] != CONTENT)
    if is_stopped[[0, -1]].any() and analyzed.surface_forms[0].as_py() not in map(str.lower, chain.config.keep_words):
        return f"{subject} a stop word of --stop-words"
    min_length, max_length = chain.config.ngrams
    if not corpus.has_phrases and not min_length <= length <= max_length:
        options = "--ngrams 1" if length == 1 else f"--ngrams {length} or --phrases"
        return f"“{term}” has {length} word{'s' * (length > 1)}, and no term of that length was counted; try {options}"
    return ""


def _describe_stop_word(word: str, corpus: IndexedCorpus) -> str:
    codes = find_stop_languages(word, corpus.index.languages, corpus.chain)
    # A Snowball algorithm has the name of its language.
    names = [f"{name.title()} ({code})" if (name := LANGUAGES[code].stemmer) else f"language {code}" for code in codes]
    description = f"a stop word in {' and '.join(names)}" if names else "a stop word"
    return f"{description}; --keep-words or --no-stop-words keeps it"


def _suggest_terms(surface_form: str, terms: Strings) -> list[str]:
    # difflib is slow, so it receives only the terms of a similar length that have the same first or last byte.
    target = surface_form.encode()
    data, offsets = get_bytes_and_offsets(terms)
    is_candidate = (data[offsets[:-1]] == target[0]) | (data[offsets[1:] - 1] == target[-1])
    is_candidate &= np.abs(np.diff(offsets) - len(target)) <= 2 + len(target) // 5
    candidates = to_list(take(terms, np.flatnonzero(is_candidate)))
    return difflib.get_close_matches(surface_form, candidates, cutoff=_MIN_SUGGESTION_SIMILARITY)
