import json

from hypothesis import example, given
from hypothesis import strategies as st
from support.reports import (
    GROUP_REPORT,
    PETS,
    SEARCH_WITH_EXAMPLES,
    build_kept_report,
    build_top_records,
    build_top_report,
    generate_documents,
    render,
    texts,
)


@given(generate_documents())
def test_json_round_trip(documents):
    # Unlike equality, repr tells 1 from 1.0, and 0.0 from -0.0.
    expected = repr(build_top_records(documents))
    assert repr(json.loads(render(build_top_report(documents), "json"))) == expected
    assert repr(list(map(json.loads, render(build_top_report(documents), "jsonl").splitlines()))) == expected


def test_sliced_batch():
    report = build_top_report(PETS, batch_size=3)
    report.records.batches[:] = [report.records.batches[1][1:]]
    assert json.loads(render(report, "json")) == build_top_records(PETS)[1:]


def test_json_escapes_controls_and_not_letters():
    assert '"café 中文 \\u009b\\u202e"' in render(build_top_report([("café 中文 \x9b\u202e", [])]), "jsonl")


def test_group_records_omit_only_the_private_fields():
    first, second = json.loads(render(GROUP_REPORT, "json"))
    assert second == {"document": "5", "number": 2, "language": "en", "size": 1, "keywords": []}
    examples = [{"document": "007", "text": "🔋 Both batteries died!"}, {"document": "008", "text": "Battery low."}]
    assert first["keywords"][0] == {
        "term": "battery",
        "score": 8,
        "count": 14,
        "df": 1,
        "support": 12,
        "examples": examples,
    }
    assert json.loads(render(SEARCH_WITH_EXAMPLES, "jsonl"))["examples"] == examples


@given(texts, texts, st.booleans())
@example("_id", "007", False)
@example("cells", "", False)
def test_kept_column_round_trip(name, value, wide):
    record = json.loads(render(build_kept_report({name: value}, wide=wide), "jsonl"))
    assert list(record.items())[-1] == (name, value)
