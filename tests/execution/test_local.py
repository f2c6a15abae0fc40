import gc
import os
import signal
import sys
import tempfile
from contextlib import closing
from copy import replace

import pytest
from support.execution import (
    count_or_crash,
    exit_unless_main,
    get_pid,
    is_running,
    list_child_pids,
    return_arguments,
    wait_until,
)

from tfidf_cli import Corpus, WorkerError
from tfidf_cli.execution import spill_store
from tfidf_cli.execution.executor import identity
from tfidf_cli.execution.local import LocalExecutor
from tfidf_cli.ingest import file_split
from tfidf_cli.ingest.batch import Diagnostics
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.in_memory import plan_text_splits
from tfidf_cli.ingest.planner import plan_file_splits

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")


def plan_splits(*paths, batch_bytes=10_000, **options):
    return plan_file_splits(paths, InputConfig(**options), Diagnostics(), batch_bytes=batch_bytes, jobs=1)


def count_splits(executor, splits):
    """Return the documents' names and words, the errors, and the ids of the processes that counted."""
    names, words, errors, pids = [], [], [], set()
    for _, shard, (batch_names, diagnostics, pid) in list(executor.count(splits, count_or_crash, lambda size: None)):
        names += batch_names
        words += executor.fetch(shard).decode().split()
        errors += [error.message for error in diagnostics.errors]
        pids.add(pid)
    return names, words, errors, pids


@pytest.fixture
def corpus_files(write_files, set_shard_size, reference_texts):
    set_shard_size(20_000)
    texts = reference_texts[:25]
    files = {f"docs/{index % 3}/{index}.{['txt', 'md'][index > 20]}": text for index, text in enumerate(texts)}
    write_files(files | {"all.txt": "\n".join(texts)})


@pytest.mark.parametrize(
    "line",
    [
        "top docs -f jsonl --examples 1",
        "top docs --per folder --phrases -f csv",
        "top all.txt --per line -f json",
        "top all.txt docs/1 lost.txt --ngrams 1-2 -f table",
        "matrix docs --min-df 9 -f csv",
        "search object docs -f csv",
    ],
)
def test_output_does_not_depend_on_jobs(run_cli, corpus_files, allow_fork, require_workers, line):
    expected = run_cli(f"{line} -j 1")
    assert expected.out
    assert run_cli(f"{line} -j 3") == expected


def test_spawned_workers_give_the_same_results_and_stop_on_close(corpus_files, require_workers):
    other_pids = list_child_pids()
    with Corpus("docs", jobs=1) as expected:
        assert list_child_pids() == other_pids
        with Corpus("docs", jobs=2) as actual:
            assert list_child_pids() > other_pids
            assert list(actual.top()) == list(expected.top())
            assert (actual.matrix().to_scipy() != expected.matrix().to_scipy()).nnz == 0
    assert list_child_pids() == other_pids


def test_small_input_starts_no_worker_and_creates_no_file(write_files, allow_fork, monkeypatch):
    write_files({f"docs/{index}.txt": "comet moon " * 1000 for index in range(20)})
    monkeypatch.setattr(tempfile, "TemporaryFile", None)
    other_pids = list_child_pids()
    with Corpus("docs", jobs=8) as corpus:
        assert len(list(corpus.top())) == 20
        assert list_child_pids() == other_pids


@pytest.mark.parametrize("source", ["files", "lines", "large files", "texts"])
def test_every_kind_of_input_is_shared_by_the_workers(write_files, create_executor, source):
    expected = [f"word{index}" for index in range(12_000)]
    for name, file_count in [("files", 40), ("lines", 1), ("large files", 8)]:
        size = len(expected) // file_count
        write_files({f"{name}/{n}": "\n".join(expected[n * size : (n + 1) * size]) for n in range(file_count)})
    if source == "texts":
        splits = plan_text_splits(expected, None, None, batch_bytes=5000)
    else:
        splits = plan_splits(source, per="line", batch_bytes=5000)
    _, words, _, pids = count_splits(create_executor(3), splits)
    assert words == expected
    assert len(pids - {os.getpid()}) == (3 if source == "large files" else 2)


def test_progress_starts_at_zero_and_sums_to_the_size(write_files, create_executor):
    write_files({f"docs/{index}.txt": "x" * 3000 for index in range(10)})
    sizes = []
    list(create_executor(2).count(plan_splits("docs"), count_or_crash, sizes.append))
    assert (sizes[0], sum(sizes)) == (0, 30_000)


@pytest.mark.parametrize(
    ("content", "cause"), [("sigabrt", "SIGABRT"), ("sigsegv", "SIGSEGV"), ("memoryerror", "out of memory")]
)
def test_crash_costs_only_its_file(write_files, create_executor, content, cause):
    write_files({f"docs/{index}.md": content if index == 50 else f"word{index}" for index in range(90)})
    names, words, errors, _ = count_splits(create_executor(2), plan_splits("docs"))
    assert names == [f"docs/{index}.md" for index in range(90) if index != 50]
    assert words == [f"word{index}" for index in range(90) if index != 50]
    assert errors == [f"docs/50.md: the process that was reading it crashed ({cause})"]


@linux_only
def test_crash_on_small_input_is_contained_where_workers_fork(write_files, allow_fork):
    write_files({"a.md": "sigabrt", "b.txt": "comet"})
    with closing(LocalExecutor(1)) as executor:
        _, words, errors, _ = count_splits(executor, plan_splits("a.md", "b.txt"))
    assert (words, len(errors)) == (["comet"], 1)


def test_single_crash_is_retried(write_files, create_executor):
    write_files({"a.md": "once"})
    assert count_splits(create_executor(2), plan_splits("a.md"))[1:3] == (["once"], [])
    assert os.path.exists("crashed")


@linux_only
def test_crash_of_a_streaming_reader_keeps_its_earlier_rows(write_files, create_executor, monkeypatch):
    def read_then_exit(files, *arguments, **options):
        for index, batch in enumerate(read_files(files, *arguments, **options)):
            if index == 2:
                os._exit(7)
            yield batch

    read_files = file_split.read_files
    monkeypatch.setattr(file_split, "read_files", read_then_exit)
    write_files({"a.txt": "comet\n" * 20_000, "b.txt": "moon"})
    first, second = plan_splits("a.txt", "b.txt", per="line")
    batches = list(read_files(first.files, "", first.input_config, 10_000, only_input=False))
    expected_count = len(batches[0].names) + len(batches[1].names)
    _, words, errors, _ = count_splits(create_executor(2), [replace(first, uses_native_reader=True), second])
    assert words == ["comet"] * expected_count + ["moon"]
    assert errors == ["a.txt: the process that was reading it crashed (exit code 7)"]


def test_large_native_file_is_read_by_a_spawned_process(write_files, require_workers):
    write_files({"a.txt": "comet\n" * 20_000})
    (split,) = plan_splits("a.txt", per="line")
    with closing(LocalExecutor(2)) as executor:
        assert count_splits(executor, [replace(split, uses_native_reader=True)])[1] == ["comet"] * 20_000


def test_shards_survive_killed_workers(corpus_files, allow_fork, require_workers):
    other_pids = list_child_pids()
    with Corpus("docs", jobs=3) as corpus:
        expected = list(corpus.top())
        records = iter(corpus.top())
        first = next(records)
        worker_pids = list_child_pids() - other_pids
        assert worker_pids
        for pid in worker_pids:
            os.kill(pid, signal.SIGKILL)
        wait_until(lambda: not any(map(is_running, worker_pids)))
        assert [first, *records] == expected == list(corpus.top())


def test_map_passes_its_arguments_and_runs_then_in_workers(create_executor):
    executor = create_executor(2)
    jobs = [(index, [executor.keep(f"value{index}")]) for index in range(9)]
    assert list(executor.map(return_arguments, jobs, "shared", identity)) == [
        ("shared", index, f"value{index}") for index in range(9)
    ]
    assert set(executor.map(return_arguments, jobs, None, get_pid)) - {os.getpid()}
    assert set(executor.map(return_arguments, jobs, None, lambda _: os.getpid())) == {os.getpid()}


def test_repeated_crash_in_a_map_is_an_error(create_executor):
    executor = create_executor(2)
    jobs = [(os.getpid(), [executor.keep("value")])] * 4
    with pytest.raises(WorkerError, match=r"twice \(exit code 3\)"):
        list(executor.map(exit_unless_main, jobs, None, identity))


def test_run_succeeds_without_a_temporary_disk(corpus_files, allow_fork, require_workers, monkeypatch):
    expected = list(Corpus("docs", jobs=1).top())
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/directory")
    assert list(Corpus("docs", jobs=2).top()) == expected


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_spilled_corpus_works_in_forked_children(corpus_files, allow_fork, require_workers, monkeypatch):
    monkeypatch.setattr(spill_store, "MEMORY_BUDGET", 0)
    other_pids = list_child_pids()
    with Corpus("docs", jobs=2) as corpus:
        expected = list(corpus.top())
        worker_pids = list_child_pids() - other_pids
        records = iter(corpus.top())
        first = next(records)
        child_pids = []
        gc.collect()  # A child must not finalize another test's Dask client, whose thread it lacks.
        for _ in range(2):
            if not (pid := os.fork()):
                try:
                    is_equal = [first, *records] == expected == list(corpus.top())
                    corpus.close()
                    os._exit(0 if is_equal else 1)
                finally:
                    os._exit(2)
            child_pids.append(pid)
        assert [first, *records] == expected
        assert [os.waitpid(pid, 0)[1] for pid in child_pids] == [0, 0]
        assert list(corpus.top()) == expected
        assert worker_pids == set(filter(is_running, list_child_pids() - other_pids)) != set()


def test_workers_stop_when_the_corpus_is_collected(corpus_files, allow_fork, require_workers):
    other_pids = list_child_pids()
    corpus = Corpus("docs", jobs=2)
    assert list_child_pids() > other_pids
    del corpus
    wait_until(lambda: list_child_pids() == other_pids)
