import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfidf_cli.ingest import planner
from tfidf_cli.ingest.batch import Diagnostics
from tfidf_cli.ingest.config import InputConfig

BATCH_BYTES = 100_000


@pytest.fixture
def plan_splits(monkeypatch):
    def plan(sizes, input_format=None, **options):
        files = [(path, size, "") for path, size in sizes.items()]
        monkeypatch.setattr(planner, "list_files", lambda *_: files)
        config = InputConfig(input_format=input_format)
        return planner.plan_file_splits([], config, Diagnostics(), batch_bytes=BATCH_BYTES, **options)

    return plan


def list_paths(splits):
    return [tuple(path for path, _, _ in split.files) for split in splits]


@given(st.lists(st.none() | st.integers(0, 300_000)), st.integers(1, 16), st.booleans(), st.integers(1, 9))
def test_splits_partition_the_files(plan_splits, sizes, jobs, stable_boundaries, part_count):
    files = {f"{index}.txt": size for index, size in enumerate(sizes)}
    splits = plan_splits(files, jobs=jobs, stable_boundaries=stable_boundaries)
    assert [path for paths in list_paths(splits) for path in paths] == list(files)
    for split in splits:
        assert len(split.files) == 1 if split.is_streaming else split.work <= 2.5 * BATCH_BYTES
        assert split.is_remotely_readable == all(size is not None for _, size, _ in split.files)
        parts = split.divide(part_count)
        assert len(parts) <= part_count
        assert [file for part in parts for file in part.files] == split.files


@pytest.mark.parametrize(
    ("path", "size", "is_streaming", "uses_native_reader"),
    [
        ("a.txt", 140_000, False, False),
        ("a.txt", 160_000, True, False),
        ("a.csv.gz", 50_000, True, False),
        ("a.jsonl", None, True, False),
        ("a.pdf", 9_000_000, False, True),
        ("a.parquet", 9_000_000, True, True),
    ],
)
def test_classification(plan_splits, path, size, is_streaming, uses_native_reader):
    (split,) = plan_splits({path: size})
    assert (split.is_streaming, split.uses_native_reader) == (is_streaming, uses_native_reader)


def test_input_format_overrides_the_suffix(plan_splits):
    assert plan_splits({"a.txt": 1}, input_format="pdf")[0].uses_native_reader


def test_last_splits_are_smaller_only_for_several_jobs(plan_splits):
    files = {f"{index}.txt": 744 for index in range(1000)}
    assert [len(split.files) for split in plan_splits(files, jobs=1)] == [100] * 10
    file_counts = [len(split.files) for split in plan_splits(files, jobs=2)]
    assert file_counts == [100] * 7 + [75, 57, 42, 32, 25, 25, 25, 19]


def test_stable_boundaries_confine_a_change(plan_splits):
    files = {f"{index:04}.txt": 744 for index in range(4000)}
    before = set(list_paths(plan_splits(files, stable_boundaries=True)))
    assert 50 < len(before) < 80
    changed_counts = [
        len(set(list_paths(plan_splits(dict(sorted([*files.items(), added])), stable_boundaries=True))) - before)
        for added in [(f"{index:04}a.txt", 744) for index in range(0, 4000, 200)]
    ]
    assert max(changed_counts) <= 6
    assert sum(changed_counts) <= 2 * len(changed_counts)
