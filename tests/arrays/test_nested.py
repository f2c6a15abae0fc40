import pyarrow as pa
from support.reports import GROUP_RECORDS

from tfidf_cli.arrays.nested import get_public_columns, unnest_records

BATCH = pa.RecordBatch.from_pylist([{"_private": 1} | record | {"_id": "007"} for record in GROUP_RECORDS])


def test_private_fields_are_dropped_at_every_depth_but_kept_columns_are_not():
    first, _ = pa.record_batch(get_public_columns(BATCH)).to_pylist()
    assert list(first) == ["document", "number", "language", "size", "keywords", "_id"]
    assert first["keywords"][0]["examples"][1] == {"document": "008", "text": "Battery low."}


def test_unnest_repeats_the_document_fields_for_each_keyword():
    assert pa.record_batch(unnest_records(BATCH)).to_pylist()[1] == {
        "document": "1",
        "rank": 2,
        "term": "late",
        "score": 2.0,
        "count": 3,
        "df": 2,
        "size": 37,
        "support": 3,
        "examples": [],
        "_id": "007",
    }
