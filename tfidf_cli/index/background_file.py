"""The background's file format: Parquet, with a row per normalized form and a JSON header. See docs/background.md."""

import json
import os
import zlib
from typing import Any

import numpy as np
import pyarrow as pa

from tfidf_cli.analysis.analyzed_terms import analyze_terms
from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.config import AnalysisConfig
from tfidf_cli.analysis.lexicon import Lexicon
from tfidf_cli.analysis.stemmers import get_snowball_version
from tfidf_cli.arrays.arrow import dictionary_encode, take, to_arrow, to_list, to_numpy
from tfidf_cli.errors import BackgroundError
from tfidf_cli.filesystem import open_atomic
from tfidf_cli.index.background import Background
from tfidf_cli.index.statistics import CollectionStatistics
from tfidf_cli.index.vocabulary import Vocabulary

FORMAT_VERSION = 2

_HEADER_KEY, _CHECKSUM_KEY = b"tfidf", b"tfidf.crc32"
_SCHEMA = pa.schema(
    {"key": pa.string(), "term": pa.string(), "df": pa.int64(), "count": pa.int64(), "kept": pa.bool_()}
)

# The stored name of each field. These are the format; the attribute names are free to change.
_ANALYSIS_KEYS = {
    "analyzer": "analyzer",
    "language": "language",
    "stop_words": "stop_words",
    "no_stop_words": "no_stop_words",
    "fold": "fold",
    "ngrams": "ngrams",
    "min_df": "min_df",
    "max_df": "max_df",
    "max_terms": "max_terms",
    "keep_words": "keep_words",
}
_LEXICON_KEYS = {
    "stop_words": "stop_words",
    "plural_rules": "plurals",
    "universal_stop_words": "loanwords",
    "english_homographs": "look_alikes",
    "acronyms": "acronyms",
    "han_nouns": "han_nouns",
    "mixed_script_words": "mixed_script_words",
    "word_joiners": "word_joiners",
    "hash_pattern": "hash_pattern",
    "max_document_languages": "max_document_languages",
}


def save_background(background: Background, path: str | os.PathLike[str]) -> None:
    import pyarrow.parquet as pq

    vocabulary, statistics, chain = background.vocabulary, background.statistics, background.chain
    header = {
        "format_version": FORMAT_VERSION,
        "documents": statistics.document_count,
        "languages": background.languages,
        "analysis": {key: getattr(chain.config, name) for name, key in _ANALYSIS_KEYS.items()},
        "lexicon": {key: getattr(chain.lexicon, name) for name, key in _LEXICON_KEYS.items()},
        "stemmer": get_snowball_version(),
    }
    header_json = json.dumps(header, ensure_ascii=False).encode()
    term_ids = vocabulary.term_ids
    numbers = (
        to_arrow(column[term_ids]) for column in (statistics.df, statistics.collection_frequency, statistics.term_mask)
    )
    table = pa.Table.from_arrays(
        [vocabulary.normalized_forms, take(vocabulary.surface_forms, term_ids), *numbers], schema=_SCHEMA
    )
    options: dict[str, Any] = {"use_dictionary": ["df", "count"], "write_statistics": False, "store_schema": False}
    with open_atomic(path) as stream, pq.ParquetWriter(stream, _SCHEMA, write_page_checksum=True, **options) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(
            {
                _HEADER_KEY.decode(): header_json.decode(),
                _CHECKSUM_KEY.decode(): _compute_checksum(header_json, len(table)),
            }
        )


def load_background(path: str | os.PathLike[str]) -> Background:
    import pyarrow.parquet as pq

    name = os.fspath(path)
    try:
        with open(path, "rb") as stream:
            data = stream.read()
    except OSError as error:
        raise BackgroundError(f"cannot read the background {name}: {error.strerror}", "Check the path") from error
    try:
        file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
        metadata = file.metadata.metadata or {}
        if _HEADER_KEY not in metadata:
            raise BackgroundError(f"{name} is a Parquet file, but not a background", "Create one with `tfidf fit`")
        header = json.loads(metadata[_HEADER_KEY])
        if (version := header["format_version"]) > FORMAT_VERSION:
            message = f"{name} has format version {version}, from a newer tfidf; this one reads up to {FORMAT_VERSION}"
            raise BackgroundError(message, "Upgrade tfidf")
        table = file.read(use_threads=False)
        if (
            metadata[_CHECKSUM_KEY].decode() != _compute_checksum(metadata[_HEADER_KEY], len(table))
            or table.schema != _SCHEMA
        ):
            raise ValueError("checksum mismatch")
        return _parse_background(_migrate_version_1(header) if version == 1 else header, table)
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        cause = "is corrupt or truncated" if data.startswith(b"PAR1") else "is not a background file"
        raise BackgroundError(f"{name} {cause}", "Create it again with `tfidf fit`") from error


def _compute_checksum(header_json: bytes, row_count: int) -> str:
    """Parquet's own checksums cover only the pages."""
    return f"{zlib.crc32(header_json + b'%d' % row_count):08x}"


def _migrate_version_1(header: dict[str, Any]) -> dict[str, Any]:
    """Add the fields of version 2, with the values that reproduce the token rules of version 1.

    A term that the file could not have contained, such as WHO or 猫, is then not a term, and so is never unseen.
    """
    lexicon = {
        "acronyms": "",
        "han_nouns": "",
        "mixed_script_words": "",
        "word_joiners": "",
        "hash_pattern": "^[0-9a-f-]*[0-9]-?[a-f][0-9a-f-]*$",
        "max_document_languages": 1,
    }
    return header | {"analysis": header["analysis"] | {"keep_words": []}, "lexicon": header["lexicon"] | lexicon}


def _parse_background(header: dict[str, Any], table: pa.Table) -> Background:
    options: dict[str, Any] = {name: header["analysis"][key] for name, key in _ANALYSIS_KEYS.items()}
    options |= {name: tuple(value) for name, value in options.items() if isinstance(value, list)}
    chain = AnalysisChain(
        AnalysisConfig(**options), Lexicon(**{name: header["lexicon"][key] for name, key in _LEXICON_KEYS.items()})
    )
    normalized_forms, terms, df, counts, term_mask = (
        pa.concat_arrays([pa.nulls(0, column.type), *column.chunks]) for column in table.columns
    )
    term_ids, surface_forms = dictionary_encode(terms)
    term_rows = np.empty(len(surface_forms), np.intp)
    term_rows[term_ids] = np.arange(len(term_ids))
    statistics = CollectionStatistics(
        header["documents"], to_numpy(df)[term_rows], to_numpy(counts)[term_rows], to_numpy(term_mask)[term_rows]
    )
    vocabulary = Vocabulary(normalized_forms, term_ids, surface_forms)
    if chain.config.fold == "stems" and header["stemmer"] != get_snowball_version():
        vocabulary = _add_current_stems(vocabulary, header["languages"], chain)
    return Background(chain, vocabulary, statistics, header["languages"])


def _add_current_stems(vocabulary: Vocabulary, languages: list[str], chain: AnalysisChain) -> Vocabulary:
    """Stem the surface forms again, since a stemmer changes between releases and cannot be stored."""
    stemmed = [analyze_terms(tuple(to_list(vocabulary.surface_forms)), language, chain) for language in languages]
    return Vocabulary(
        pa.concat_arrays([*(terms.normalized_forms for terms in stemmed), vocabulary.normalized_forms]),
        np.concatenate([*(terms.indices for terms in stemmed), vocabulary.term_ids]),
        vocabulary.surface_forms,
    )
