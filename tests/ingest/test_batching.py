import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.ingest import collect_documents, read_content, read_documents, write_file

from tfidf_cli import Corpus
from tfidf_cli.ingest.batch import LANGUAGE_SAMPLE_BYTES, Diagnostics
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.fragments import split_large_documents
from tfidf_cli.ingest.in_memory import plan_text_splits
from tfidf_cli.ingest.planner import plan_file_splits

tokens = st.sampled_from(["ab", "é", "木星", "🪐", " ", "\t", "\u3000", "\n", "\n\n", "\r\n", "\r", "word " * 9])
texts = st.lists(tokens, max_size=200).map("".join)
batch_sizes = st.sampled_from([40, 300, 5000])


def remove_whitespace(text):
    return "".join(text.split())


@given(
    st.lists(texts, max_size=3),
    batch_sizes,
    st.sampled_from(["line", "paragraph"]),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_lines_and_paragraphs_match_reference_loop(contents, batch_bytes, per, encoding):
    expected, paths = [], []
    for index, text in enumerate(contents):
        paths.append(write_file(f"{index}.txt", text.encode(encoding)))
        in_paragraph = False
        for number, line in enumerate(re.split("\r\n|\r|\n", text), 1):
            if line.strip() and in_paragraph:
                expected[-1][1] += remove_whitespace(line)
            elif line.strip():
                expected.append([f"{index}.txt:{number}", remove_whitespace(line)])
            in_paragraph = per == "paragraph" and line.strip()
    result = read_documents(*paths, per=per, batch_bytes=batch_bytes)
    assert [[name, remove_whitespace(text)] for name, text in result.documents] == expected


@given(st.lists(texts, min_size=1, max_size=3), batch_sizes)
def test_counted_spans_tile_each_document(documents, batch_bytes):
    paths = [write_file(f"{index}.txt", text) for index, text in enumerate(documents)]
    expected = [(path, re.sub("\r\n?", "\n", text).strip()) for path, text in zip(paths, documents, strict=True)]
    assert read_documents(*paths, batch_bytes=batch_bytes).documents == expected
    assert collect_documents(plan_text_splits(documents, paths, None, batch_bytes)).documents == expected


def test_fragments_overlap_by_64_kb():
    content = "".join(f"{number:09}," for number in range(100_000)).encode()
    result = read_content("a.txt", content, batch_bytes=200_000)
    spans = [batch.counted_span for batch in result.batches]
    assert spans == [(0, 200_000), *[(65_536, 265_536)] * 3, (65_536, 265_537)]
    assert result.batches[1].data == content[200_000 - 65_536 : 400_000 + 65_536] + b"\n"
    assert all(batch.language_samples == {0: content[:LANGUAGE_SAMPLE_BYTES]} for batch in result.batches)


@pytest.mark.parametrize("options", [{}, {"ngrams": "1-3"}, {"phrases": True}], ids=["words", "ngrams", "phrases"])
def test_counts_do_not_depend_on_cuts(options, reference_texts, set_shard_size):
    path = write_file("a.txt", "volcano,glacier," * 500 + "\n".join(reference_texts)[:90_000])

    def count_terms():
        (record,) = Corpus([path], jobs=1, **options).top(None)
        return {keyword["term"]: keyword["count"] for keyword in record["keywords"]}

    expected = count_terms()
    set_shard_size(3001)
    assert count_terms() == expected


def test_batches_are_near_the_requested_size():
    result = read_content("a.txt", "the comet\n" * 1000, per="line", batch_bytes=1000)
    assert all(1000 <= len(batch.data) <= 1250 for batch in result.batches[:-1])


def test_files_are_numbered_within_the_batch():
    (batch,) = read_documents(write_file("a", "x\ny"), write_file("b", " "), write_file("c", "z"), per="line").batches
    assert (batch.files.tolist(), batch.language_samples) == ([0, 0, 1], {})


@pytest.mark.parametrize("row_count", [900, 20_000])
@pytest.mark.parametrize("source", ["lines", "rows", "strings"])
def test_every_batch_of_a_file_has_its_language_sample(source, row_count):
    rows = [f"fila {number}" for number in range(row_count)]
    content = "\n".join(rows) + "\n"
    if source == "strings":
        result = collect_documents(plan_text_splits(rows, None, None, 3000))
    elif source == "lines":
        result = read_content("a.txt", content, per="line", batch_bytes=3000)
    else:
        result = read_content("a.csv", "t\n" + content, text="t", batch_bytes=3000)
    assert len(result.batches) > 1
    assert all(batch.language_samples == {0: content.encode()[:LANGUAGE_SAMPLE_BYTES]} for batch in result.batches)


def test_batch_is_renumbered_around_a_large_line():
    paths = write_file("a", "x\n"), write_file("b", "wine " * 2000 + "\ny\n")
    (split,) = plan_file_splits(paths, InputConfig(per="line"), Diagnostics())
    (batch,) = split.batches()
    first, *_, last = split_large_documents(batch, 1000)
    assert (first.data, first.language_samples) == (b"x\n", {0: b"x\n"})
    assert (last.data, last.files.tolist(), last.language_samples) == (b"y\n", [0], {0: batch.data[2:]})


def test_lines_before_a_read_error_are_kept():
    content = gzip.compress(b"comet\n" * 2000)[:-4]
    result = read_content("a.gz", content, per="line", input_format="text", batch_bytes=1000)
    assert (len(result.names) > 1800, "incomplete" in result.errors) == (True, True)


@pytest.mark.parametrize(("word_count", "sample_start"), [(2000, b"soup\nwine"), (20_000, b"wine")])
def test_large_row_keeps_its_fields(word_count, sample_start):
    path = write_file("a.csv", f"id,g,t\nx,1,soup\ny,2,{'wine ' * word_count}\nz,3,salad\n")
    assert read_documents(path, text="t", keep_column="g", batch_bytes=2000).columns == {"g": ["1", "2", "3"]}
    result = read_documents(path, text="t", id="id", group_by="g", batch_bytes=2000)
    assert (result.names, result.member_names) == (["1", "2", "3"], ["x", "y", "z"])
    assert result.batches[2].language_samples[0].startswith(sample_start)
