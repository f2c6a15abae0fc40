"""Builders of `Report` objects from plain Python values."""

import io
import pickle
from functools import partial

import pyarrow as pa
from hypothesis import strategies as st

from tfidf_cli.output.destination import Destination
from tfidf_cli.output.registry import OUTPUT_FORMATS
from tfidf_cli.output.report import Report

TERM_TYPE = pa.dictionary(pa.int32(), pa.string())
KEYWORD_TYPE = pa.struct({"term": TERM_TYPE, "score": pa.float64(), "count": pa.int32(), "df": pa.int64()})
TOP_SCHEMA = pa.schema({"document": pa.string(), "number": pa.int64(), "keywords": pa.list_(KEYWORD_TYPE)})
SUMMARY_SCHEMA = pa.RecordBatch.from_pylist(
    [{"term": "", "theme_rank": 0, "support": 0, "forms": [""], "groups": [{"number": 0, "support": 0}]}]
).schema

SPECIAL_CHARACTERS = "\"\\,;\t\n\r\x00\x1b\x7f\x9b\u202e\u2028\u3000=+-@'<>&|*_`[]é中😀 a"
texts = st.text(st.sampled_from(SPECIAL_CHARACTERS) | st.characters(codec="utf-8"), max_size=6)
floats = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([0.0, -0.0, 1.0, 1e9, 1e10, 1e15, 1e21])


def generate_documents(scores=floats):
    keywords = st.tuples(texts, scores, st.integers(1, 2**31 - 1), st.integers(0, 2**40))
    return st.lists(st.tuples(texts, st.lists(keywords, max_size=4)), max_size=6)


class PicklingBatches:
    """Pickles the function and its results, as a worker process does."""

    def __init__(self, batches):
        self.batches = batches

    def map(self, function):
        function = pickle.loads(pickle.dumps(function))
        return (pickle.loads(pickle.dumps(function(batch))) for batch in self.batches)


def build_report(command, records, schema=None, batch_size=2, **fields):
    """Split `records` into batches, with an empty batch at each end."""
    schema = schema or pa.RecordBatch.from_pylist(records).schema
    runs = [[], *(records[start : start + batch_size] for start in range(0, len(records), batch_size)), []]
    batches = PicklingBatches([pa.RecordBatch.from_pylist(run, schema) for run in runs])
    defaults = {"document_count": len(records), "term_count": 7, "summarize_terms": partial(summarize_terms, records)}
    return Report(command, batches, **defaults | fields)


def summarize_terms(records, theme_count):
    """Return a minimal `Corpus.summarize` for the records of `top`."""
    terms = sorted({keyword["term"] for record in records for keyword in record["keywords"]})
    rows = [{"term": term, "theme_rank": 0, "support": 1, "forms": [term], "groups": []} for term in terms]
    return pa.RecordBatch.from_pylist(rows, SUMMARY_SCHEMA)


def build_top_records(documents):
    """`documents` is a list of (name, [(term, score, count, df), ...]). `count` and `df` default to 1."""
    return [
        {
            "document": name,
            "number": number,
            "keywords": [dict(zip(KEYWORD_TYPE.names, (*keyword, 1, 1), strict=False)) for keyword in keywords],
        }
        for number, (name, keywords) in enumerate(documents, 1)
    ]


def build_top_report(documents, **fields):
    return build_report("top", build_top_records(documents), TOP_SCHEMA, **fields)


def build_example(document, before, match, after, is_start_clipped=False, is_end_clipped=False):
    span = {"_start": len(before), "_end": len(before + match)}
    clipping = {"_is_start_clipped": is_start_clipped, "_is_end_clipped": is_end_clipped}
    return {"document": document, "text": before + match + after} | span | clipping


def build_matrix_report(names, terms, rows, value_type=None):
    """Convert dense `rows` to sparse batches of three."""
    columns = pa.array(terms, pa.string())
    batches = []
    for start in range(0, max(len(rows), 1), 3):
        nonzero = [[(index, value) for index, value in enumerate(row) if value] for row in rows[start : start + 3]]
        indices = pa.array([index for row in nonzero for index, _ in row], pa.int32())
        values = pa.array([value for row in nonzero for _, value in row], value_type or pa.float64())
        cells = pa.StructArray.from_arrays(
            [pa.DictionaryArray.from_arrays(indices, columns), values], ["term", "value"]
        )
        offsets = pa.array([sum(map(len, nonzero[:end])) for end in range(len(nonzero) + 1)], pa.int32())
        documents = pa.array(names[start : start + 3], pa.string())
        batches.append(pa.record_batch({"document": documents, "cells": pa.ListArray.from_arrays(offsets, cells)}))
    return Report("matrix", PicklingBatches(batches), len(names), len(terms), matrix_terms=columns)


def render(report, format_name, is_terminal=False):
    output_format, stream = OUTPUT_FORMATS[format_name], io.BytesIO()
    output_format.load_writer()(report, Destination(stream, is_terminal=is_terminal))
    return stream.getvalue() if output_format.is_binary else stream.getvalue().decode()


PETS = [("a.txt", [("cat", 0.75, 3, 1), ("bed", 0.375, 1, 2)]), ("empty.txt", []), ("c.txt", [("dog", 1.0, 2, 1)])]
EXPLANATION = {"document": "a.txt", "term": "cat", "count": 2, "length": 40, "n": 12, "df": 3, "_mean_length": 31.5}
EXPLANATION |= {"tf": 2.0, "idf": 2.178655, "norm": 8.0, "score": 0.544664, "rank": 1}
ARITHMETIC = [("tf", "{count}"), ("idf", "ln(({n} + 1) / ({df} + 1)) + 1"), ("score", "{tf} × {idf} / {norm}")]
MATCH = {"rank": 1, "document": "a.txt", "score": 0.5, "terms": ["cat", "bed"]}
MATCH_SCHEMA = pa.RecordBatch.from_pylist([MATCH]).schema
RELATED = [
    {"document": "a.txt", "rank": 1, "related": "b.txt", "score": 0.5, "terms": ["cat", "bed"]},
    {"document": "a.txt", "rank": 2, "related": "c.txt", "score": 0.25, "terms": ["bed"]},
    {"document": "b.txt", "rank": 1, "related": "a.txt", "score": 0.5, "terms": ["cat"]},
]
REPORTS = {
    "top": build_top_report(PETS),
    "explain": build_report("explain", [EXPLANATION], subject="cat", arithmetic=ARITHMETIC),
    "terms": build_report("terms", [{"term": "cat", "df": 2, "count": 13, "idf": 1.0}]),
    "matrix": build_matrix_report(["a.txt", "b.txt"], ["bed", "cat"], [[0.5, 1.0], [0, 0.25]]),
    "search": build_report("search", [MATCH], subject="cats"),
    "similar": build_report("similar", [MATCH], subject="b.txt"),
    "related": build_report("related", RELATED, batch_size=3),
}

BATTERY_EXAMPLES = [
    build_example("007", "🔋 Both ", "batteries", " died!"),
    build_example("008", "", "Battery", " low."),
]
GROUP_RECORDS = [
    {
        "document": "1",
        "number": 1,
        "language": "en",
        "size": 37,
        "keywords": [
            {"term": "battery", "score": 8.0, "count": 14, "df": 1, "support": 12, "examples": BATTERY_EXAMPLES},
            {"term": "late", "score": 2.0, "count": 3, "df": 2, "support": 3, "examples": []},
        ],
    },
    {"document": "5", "number": 2, "language": "en", "size": 1, "keywords": []},
]
GROUP_REPORT = build_report("top", GROUP_RECORDS, grouped=True)
SEARCH_WITH_EXAMPLES = build_report("search", [MATCH | {"examples": BATTERY_EXAMPLES}], subject="battery")


def build_kept_report(kept_columns, **fields):
    """Return the first of `PETS` with the given {name: value} columns."""
    return build_report("top", [build_top_records(PETS)[0] | kept_columns], **fields)
