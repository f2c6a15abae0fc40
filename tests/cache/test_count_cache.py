import errno
import os
import shutil
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfidf_cli import Corpus, UsageError
from tfidf_cli.cache import count_cache, fingerprints
from tfidf_cli.ingest import file_reader, file_split

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs change times and resource limits")
FILES = {f"docs/{index % 2}/{index}.txt": f"The Comet tails {index}x. " + "red moon " * 80 for index in range(24)}


@pytest.fixture(autouse=True)
def corpus_files(write_files, set_shard_size):
    set_shard_size(4000)
    write_files(FILES)


@pytest.fixture
def run_cached(run_cli, monkeypatch):
    """Assert that the cache changes no output, and return the paths that the cached run read."""
    read_files, paths = file_split.read_files, []

    def record_paths(files, *arguments, **options):
        paths.extend(path for path, _, _ in files)
        return read_files(files, *arguments, **options)

    def run(line="top docs -f jsonl"):
        expected = run_cli(line)
        paths.clear()
        assert run_cli(f"{line} --cache cache") == expected
        return list(paths)

    monkeypatch.setattr(file_split, "read_files", record_paths)
    return run


def list_entries():
    return sorted(Path("cache").iterdir())


@pytest.mark.parametrize(
    "line",
    [
        "top docs --per folder --phrases --examples 2 -f json",
        "top docs --tags -f table",
        "top . --hidden --per line --ngrams 1-2 -f csv",
        "top rows.csv --text text --id id --keep-column stars -f jsonl",
        "top rows.csv --text text --group-by stars -f csv",
        "top large.txt empty.txt binary.dat broken.pdf --phrases -f jsonl",
        "top empty.txt docs --per line -f csv",
    ],
)
def test_second_run_reads_nothing_and_repeats_errors_and_notes(write_files, run_cached, line):
    rows = "".join(f"{index},{index % 3},cold soup number{index}\n" for index in range(600))
    write_files({"rows.csv": f"id,stars,text\n{rows}", "large.txt": "A bright comet tail.\n" * 1500})
    write_files({"empty.txt": "", "binary.dat": b"\0\1\2" * 9, "broken.pdf": "%PDF-1.4 truncated"})
    assert run_cached(line)
    assert run_cached(line) == []


def test_commands_formulas_and_df_limits_share_entries(run_cached):
    run_cached()
    for line in ["search comet docs", "terms docs --min-df 2 --max-terms 2", "top docs --formula bm25 -k 2"]:
        assert run_cached(f"{line} -f csv") == []


@pytest.mark.parametrize("option", ["--fold none", "--per line", "--phrases", "--examples 1", "--case original"])
def test_other_options_have_their_own_entries(run_cached, option):
    run_cached()
    assert len(run_cached(f"top docs -f jsonl {option}")) == len(FILES)
    assert run_cached() == []


def test_edited_stop_list(write_files, run_cached):
    for entry in ["comet", "moons"]:
        write_files({"stop.txt": entry})
        assert len(run_cached("top docs -f csv --stop-words stop.txt")) == len(FILES)


def test_names_and_working_directory_are_in_the_key(run_cached, run_cli, monkeypatch):
    run_cached()
    run_cached(f"top {Path('docs').absolute()} -f jsonl")
    monkeypatch.chdir("docs")
    assert run_cli("top 0 1 -f jsonl --cache ../cache") == run_cli("top 0 1 -f jsonl")


@settings(max_examples=4)
@given(st.lists(st.tuples(st.integers(0, 30), st.none() | st.sampled_from(["", "coral", "reef"])), max_size=3))
def test_edits_read_few_files_and_leave_no_stale_entry(write_files, run_cached, run_cli, edits):
    run_cached()
    for index, content in edits:
        path = Path(f"docs/{index % 2}/{index}.txt")
        path.unlink(missing_ok=True) if content is None else path.write_text(content)
        assert len(run_cached()) <= len(FILES) / 2
    shutil.rmtree("fresh", ignore_errors=True)
    run_cli("top docs -f jsonl --cache fresh")
    assert sorted(os.listdir("cache")) == sorted(os.listdir("fresh"))


def edit_preserving_size_and_mtime(path):
    status = path.stat()
    path.write_text(path.read_text().replace("Comet", "Coral"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@posix_only
def test_edit_of_a_settled_file_is_detected_by_its_change_time(run_cached, monkeypatch):
    monkeypatch.setattr(fingerprints, "TIMESTAMP_RESOLUTION_NS", -(10**12))
    monkeypatch.setattr(count_cache, "hash_file", None)
    run_cached()
    path = Path("docs/0/4.txt")
    changed_ns = path.stat().st_ctime_ns
    while path.stat().st_ctime_ns == changed_ns:
        edit_preserving_size_and_mtime(path)
    assert "docs/0/4.txt" in run_cached()


def test_edit_within_one_timestamp_tick_is_detected_by_content(run_cached, monkeypatch):
    now, read_status = time.time_ns(), fingerprints.read_file_status
    monkeypatch.setattr(count_cache, "read_file_status", lambda path: read_status(path)._replace(changed_ns=now))
    monkeypatch.setattr(fingerprints, "TIMESTAMP_RESOLUTION_NS", 10**12)
    run_cached()
    edit_preserving_size_and_mtime(Path("docs/0/4.txt"))
    assert "docs/0/4.txt" in run_cached()


@pytest.mark.parametrize("damage", ["header", "last record", "empty", "swapped"])
def test_damaged_entries_are_rebuilt(run_cached, damage):
    run_cached()
    contents = [bytearray(path.read_bytes()) for path in list_entries()]
    for index, (path, content) in enumerate(zip(list_entries(), contents, strict=True)):
        if damage in ("header", "last record"):
            content[40 if damage == "header" else -40] ^= 1
        path.write_bytes({"empty": b"", "swapped": contents[index - 1]}.get(damage, content))
    assert sorted(run_cached()) == sorted(FILES)
    assert run_cached() == []


def test_another_program_version_removes_all_entries(run_cached, monkeypatch):
    run_cached("top docs -f csv --fold none")
    run_cached()
    entry_count = len(list_entries())
    monkeypatch.setattr(count_cache, "hash_program", lambda: "another")
    assert len(run_cached()) == len(FILES)
    assert len(list_entries()) == entry_count / 2


def test_program_hash_covers_library_versions(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    before = fingerprints.hash_program.__wrapped__()
    (tmp_path / "pystemmer-99.dist-info").mkdir()
    assert fingerprints.hash_program.__wrapped__() != before


def test_only_our_invalid_or_expired_files_are_removed(write_files, run_cached):
    write_files({"a.txt": "comet", "b.txt": "moon", "c.txt": "star", "d.txt": "orbit"})
    entries = {}
    for name in "abcd":
        run_cached(f"top {name}.txt -f csv")
        (entries[name],) = set(list_entries()) - set(entries.values())
    names = ["notes.txt", "notes.tfidf-cache", *(f"{'a' * 64}.{digit * 12}.tfidf-cache" for digit in "01")]
    write_files({f"cache/{name}": "text" for name in [*names, f"{'b' * 64}.tfidf-cache"]})
    for path in [entries["b"], entries["d"], *(Path("cache", name) for name in names[:3])]:
        os.utime(path, (0, time.time() - count_cache.MAX_UNUSED_SECONDS - 60))
    Path("c.txt").write_text("stars")
    run_cached("top d.txt -f csv")
    run_cached("top a.txt -f csv")
    assert set(os.listdir("cache")) == {entries["a"].name, entries["d"].name, *names[:2], names[3]}


def test_transient_error_is_not_cached(write_files, run_cached, monkeypatch):
    def raise_io_error(*_):
        raise OSError(errno.EIO, "Input/output error")

    write_files({"a.md": "comet"})
    monkeypatch.setattr(file_reader, "_read_documents", raise_io_error)
    run_cached("top a.md -f csv")
    assert list_entries() == []


def test_file_in_place_of_the_directory_is_a_usage_error():
    with pytest.raises(UsageError, match="is not a directory"):
        Corpus("docs", cache="docs/0/0.txt")


@posix_only
def test_full_disk_gives_a_note_and_the_same_output(run_cli, start_process):
    import resource

    limited = start_process(
        "top docs -f csv --cache cache", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
    )
    out, err = limited.communicate()
    assert (limited.returncode, out.decode()) == (0, run_cli("top docs -f csv").out)
    assert (err.count(b"cannot write to the cache cache: File too large"), list_entries()) == (1, [])


def test_concurrent_runs_and_standard_input(run_cli, start_process):
    processes = [start_process("top docs - -f csv --cache cache") for _ in range(3)]
    outputs = [running.communicate(text) for running, text in zip(processes, [b"reef", b"reef", b"kelp"], strict=True)]
    assert outputs[0] == outputs[1] == (outputs[2][0].replace(b"kelp", b"reef"), b"")
    assert b"kelp" in outputs[2][0]
    assert len(list_entries()) == 1


def test_open_corpus_does_not_depend_on_the_directory():
    expected = list(Corpus("docs", cache=Path("cache")).top())
    corpus = Corpus("docs", cache="cache")
    shutil.rmtree("cache")
    assert list(corpus.top()) == expected


def test_superseded_entry_is_removed(write_files, run_cached):
    write_files({"new/a.txt": "comet"})
    run_cached("top new -f csv")
    write_files({"new/b.txt": "moon"})
    run_cached("top new -f csv")
    assert len(list_entries()) == 1


def test_note_for_the_only_input_is_not_repeated_with_other_input(write_files, run_cached):
    write_files({"rows.csv": "id,text\n" + "1,cold soup\n" * 600})
    run_cached("top rows.csv -f csv")
    run_cached("top rows.csv docs/0/0.txt -f csv")


def test_file_that_grows_after_the_walk_is_not_cached(run_cli, monkeypatch):
    def append_then_read_status(path):
        Path(path).write_text(FILES["docs/0/0.txt"] + "coral")
        return fingerprints.read_file_status(path)

    monkeypatch.setattr(count_cache, "read_file_status", append_then_read_status)
    assert run_cli("top docs/0/0.txt --cache cache").code == 0
    assert not Path("cache").exists()
