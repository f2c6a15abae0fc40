"""Detects each document's languages from its stop words and scripts."""

from functools import lru_cache

import numpy as np

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.language_features import FeatureTable, build_feature_table, find_features
from tfidf_cli.analysis.languages import CODES, ENGLISH_ID, LANGUAGES, SCRIPT_LANGUAGES
from tfidf_cli.analysis.lexicon import Lexicon
from tfidf_cli.analysis.pre_tokenizer import PreTokens, pre_tokenize
from tfidf_cli.arrays.arrow import (
    is_ascii,
    match_regex,
    take,
)
from tfidf_cli.arrays.ragged import (
    compute_offsets,
    concatenate_ranges,
    find_run_starts,
    pack_pair,
    unpack_pair,
)
from tfidf_cli.arrays.types import Ints
from tfidf_cli.ingest.batch import LANGUAGE_SAMPLE_BYTES, DocumentBatch

NO_LANGUAGE = -1

# A language's score has a weight for each distinct stop word, which is lower if its list contains content words.
_IS_CURATED = np.array([language.has_curated_stop_list for language in LANGUAGES.values()])
_WORD_WEIGHTS = np.where(_IS_CURATED, 3, 2)
# Many Japanese clauses have only Han characters, whereas Chinese has no kana.
_WORD_WEIGHTS[CODES.index("ja")] = 12
_WORDS_PER_CLAUSE = 3

# A language is detected if its stop words are MIN_SHARE of the pre-tokens, or MIN_MINOR_SHARE with a higher score.
MIN_SHARE, MIN_MINOR_SHARE = 0.05, 0.004
MIN_FILE_SCORE, MIN_DOCUMENT_SCORE, MIN_MINOR_SCORE = 6, 9, 15
MIN_ENGLISH_WORDS = 2
# A run is _RUN_WORDS foreign stop words within _RUN_SPAN pre-tokens, with at most one English one among them.
_RUN_WORDS, _RUN_SPAN = 3, 12


def detect_languages(pre_tokens: PreTokens, batch: DocumentBatch, chain: AnalysisChain) -> Ints:
    """Return a row of language ids per document: the main language, then any others, padded with `NO_LANGUAGE`.

    A document with too little evidence takes the languages of the start of its file.
    """
    if chain.config.language != "auto":
        return np.full((len(batch.files), 1), CODES.index(chain.config.language))
    hits = find_features(pre_tokens, batch.data, chain.lexicon)
    languages = _classify_texts(*hits, pre_tokens.offsets, MIN_DOCUMENT_SCORE, chain.lexicon)
    if batch.fragment_index is not None:
        # All fragments must tokenize and fold alike, so they share the main language of the document's start.
        sampled = _classify_files(batch.files, hits, pre_tokens, batch, chain)
        return np.hstack([sampled, np.where(np.isin(languages, sampled), NO_LANGUAGE, languages)])
    undetermined = np.flatnonzero(languages[:, 0] == NO_LANGUAGE)
    if len(undetermined):
        files, file_indices = np.unique(batch.files[undetermined], return_inverse=True)
        languages[undetermined] = _classify_files(files, hits, pre_tokens, batch, chain)[file_indices]
    return languages


def _classify_files(
    files: Ints, hits: tuple[Ints, Ints], pre_tokens: PreTokens, batch: DocumentBatch, chain: AnalysisChain
) -> Ints:
    """Return the languages of the first `LANGUAGE_SAMPLE_BYTES` of each of the batch's `files`."""
    first_documents, end_documents = (np.searchsorted(batch.files, files, side) for side in ("left", "right"))
    sample_ends = np.minimum(batch.offsets[first_documents] + LANGUAGE_SAMPLE_BYTES, batch.offsets[end_documents])
    ends = (np.searchsorted(pre_tokens.span_offsets, sample_ends.astype(np.int32)) + 1) // 2
    languages = _classify_samples(pre_tokens, hits, pre_tokens.offsets[first_documents], ends, chain.lexicon)
    for index in np.flatnonzero(np.isin(files, list(batch.language_samples))).tolist():
        languages[index] = _classify_file_start(batch.language_samples[int(files[index])], chain)
    return languages


@lru_cache(maxsize=1)
def _classify_file_start(language_sample: bytes, chain: AnalysisChain) -> Ints:
    """Return the language ids of a file's sample. Cached, since every batch of a large file has the same one."""
    text = language_sample.decode(errors="ignore").encode() + b"\n"
    sample = pre_tokenize(text, np.array([0, len(text)]), chain)
    hits = find_features(sample, text, chain.lexicon)
    return _classify_samples(sample, hits, sample.offsets[:1], sample.offsets[1:], chain.lexicon)


def _classify_samples(
    pre_tokens: PreTokens, hits: tuple[Ints, Ints], starts: Ints, ends: Ints, lexicon: Lexicon
) -> Ints:
    """Classify the ranges of pre-tokens by their stop words, else by the script of most pre-tokens, else as English."""
    hit_indices, hit_ids = hits
    first_hits, offsets = np.searchsorted(hit_indices, starts), compute_offsets(ends - starts)
    hit_counts = np.searchsorted(hit_indices, ends) - first_hits
    selected = concatenate_ranges(first_hits, hit_counts)
    sample_indices = hit_indices[selected] + np.repeat(offsets[:-1] - starts, hit_counts)
    languages = _classify_texts(sample_indices, hit_ids[selected], offsets, MIN_FILE_SCORE, lexicon)

    undetermined = np.flatnonzero(languages[:, 0] == NO_LANGUAGE)
    languages[undetermined, 0] = ENGLISH_ID
    lengths = (ends - starts)[undetermined]
    forms = take(pre_tokens.distinct, pre_tokens.ids[concatenate_ranges(starts[undetermined], lengths)])
    non_ascii = np.flatnonzero(~is_ascii(forms))
    samples = np.searchsorted(np.cumsum(lengths), non_ascii, "right")
    forms = take(forms, non_ascii)
    for language in SCRIPT_LANGUAGES if len(forms) else []:
        counts = np.bincount(samples[match_regex(forms, rf"^\p{{{language.script}}}")], minlength=len(lengths))
        languages[undetermined[2 * counts > lengths], 0] = CODES.index(language.code)
    return languages


def _classify_texts(hit_indices: Ints, hit_ids: Ints, offsets: Ints, min_score: int, lexicon: Lexicon) -> Ints:
    """Return each text's language ids, or a row of `NO_LANGUAGE`. The hits are the result of `find_features`."""
    features, lengths = build_feature_table(lexicon), np.diff(offsets)
    hit_offsets = np.searchsorted(hit_indices, offsets)
    hit_counts = np.diff(hit_offsets)
    foreign_hits = np.flatnonzero(hit_ids >= features.english_count)
    foreign_counts = np.diff(np.searchsorted(foreign_hits, hit_offsets))
    is_english = hit_counts - foreign_counts >= np.maximum(foreign_counts, MIN_ENGLISH_WORDS)
    languages = np.full((len(lengths), lexicon.max_document_languages), NO_LANGUAGE)
    languages[is_english, 0] = ENGLISH_ID

    # Names and abbreviations scatter foreign stop words over any English text, but a foreign passage has runs of them.
    firsts, lasts = foreign_hits[: 1 - _RUN_WORDS], foreign_hits[_RUN_WORDS - 1 :]
    is_run = (lasts - firsts <= _RUN_WORDS) & (hit_indices[lasts] - hit_indices[firsts] < _RUN_SPAN)
    first_texts, last_texts = (np.searchsorted(hit_offsets, hits[is_run], "right") - 1 for hits in (firsts, lasts))
    run_counts = np.bincount(first_texts[first_texts == last_texts], minlength=len(lengths))
    evidence_counts = np.where(is_english, run_counts * _RUN_WORDS, foreign_counts)
    texts = np.flatnonzero((evidence_counts > 0) & (evidence_counts >= MIN_MINOR_SHARE * lengths))
    if len(texts):
        hits = hit_ids[concatenate_ranges(hit_offsets[texts], hit_counts[texts])]
        detected = _select_languages(hits, hit_counts[texts], lengths[texts], min_score, lexicon)
        is_detected = detected[:, 0] != NO_LANGUAGE
        languages[texts[is_detected]] = detected[is_detected]
    return languages


def _select_languages(hit_ids: Ints, hit_counts: Ints, lengths: Ints, min_score: int, lexicon: Lexicon) -> Ints:
    """Greedily select the foreign languages that cover each text's features, and add English if it is uncovered."""
    features, text_count = build_feature_table(lexicon), len(lengths)
    pairs = np.sort(pack_pair(np.repeat(np.arange(text_count), hit_counts), hit_ids))
    run_starts = find_run_starts(pairs)
    texts, feature_ids = unpack_pair(pairs[run_starts])
    counts = np.diff(run_starts, append=len(pairs))
    counts[feature_ids >= len(features.words)] *= _WORDS_PER_CLAUSE
    languages = np.full((text_count, lexicon.max_document_languages + 1), NO_LANGUAGE)

    for rank in range(lexicon.max_document_languages):
        scores = _compute_scores(texts, feature_ids, counts, text_count, features)
        # Where English scores highest, the words that it shares with another language are no evidence of that language.
        is_english_best = scores.argmax(axis=1) == ENGLISH_ID
        is_shared = is_english_best[texts] & (feature_ids < features.english_count)
        scores -= _compute_scores(texts[is_shared], feature_ids[is_shared], counts[is_shared], text_count, features)
        scores[:, ENGLISH_ID] = 0
        best, best_scores = scores.argmax(axis=1), scores.max(axis=1)
        is_covered = features.is_listed[feature_ids, best[texts]]
        # The first language's share includes all foreign words, as it shares many with its relatives.
        is_counted = (feature_ids >= features.english_count) & (is_covered | (rank == 0))
        shares = np.bincount(texts, counts * is_counted, text_count) / lengths
        is_major = (best_scores >= (MIN_DOCUMENT_SCORE if rank else min_score)) & (shares >= MIN_SHARE)
        # A language's content words are often in the uncurated stop lists of its relatives.
        is_minor = (best_scores >= MIN_MINOR_SCORE) & (shares >= MIN_MINOR_SHARE) & (_IS_CURATED[best] | (rank == 0))
        is_selected = is_major | is_minor
        if rank == 0:
            main_counts = shares * lengths
        languages[is_selected, rank] = best[is_selected]
        # A text without a first language has no second one.
        is_uncovered = np.where(is_selected[texts], ~is_covered, feature_ids < features.english_count)
        texts, feature_ids, counts = texts[is_uncovered], feature_ids[is_uncovered], counts[is_uncovered]
        if (feature_ids < features.english_count).all():
            break

    is_english = feature_ids < features.english_count
    english_counts = np.bincount(texts, counts * is_english, text_count)
    has_english = (np.bincount(texts[is_english], minlength=text_count) >= MIN_ENGLISH_WORDS) & (languages[:, 0] >= 0)
    secondary = np.flatnonzero(has_english & (english_counts >= MIN_MINOR_SHARE * lengths))
    languages[secondary, (languages[secondary] >= 0).sum(axis=1)] = ENGLISH_ID
    is_mainly_english = english_counts >= main_counts
    for text in np.flatnonzero(is_mainly_english & (languages[:, 0] >= 0)).tolist():
        others = [language_id for language_id in languages[text].tolist() if language_id != ENGLISH_ID]
        languages[text] = [ENGLISH_ID, *others[: lexicon.max_document_languages]]
    return languages[:, :-1]


def _compute_scores(texts: Ints, feature_ids: Ints, counts: Ints, text_count: int, features: FeatureTable) -> Ints:
    """Return the [text, language] scores of distinct (text, feature) pairs, which are sorted by text."""
    # A word counts once, so that a repeated name or abbreviation cannot decide.
    weights = np.where(feature_ids < len(features.words), 1, counts)
    starts = features.evidence_offsets[feature_ids]
    language_counts = features.evidence_offsets[feature_ids + 1] - starts
    language_ids = features.evidence_language_ids[concatenate_ranges(starts, language_counts)]
    scores = np.zeros(text_count * len(CODES), np.int32)
    cells = np.repeat(texts * len(CODES), language_counts) + language_ids
    np.add.at(scores, cells, (np.repeat(weights, language_counts) * _WORD_WEIGHTS[language_ids]).astype(np.int32))
    return scores.reshape(-1, len(CODES))
