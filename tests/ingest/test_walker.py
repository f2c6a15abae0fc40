import os
import sys

import pytest
from support.ingest import read_documents, write_file

from tfidf_cli.errors import UsageError
from tfidf_cli.ingest.batch import NON_TABLE_FILE, Diagnostics

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and names of arbitrary bytes")


def write_tree(*names):
    for name in names:
        write_file(f"d/{name}", "comet")


def list_names(**options):
    return [name.removeprefix("d/") for name in read_documents("d", **options).names]


def test_natural_order():
    names = ["2/z", "10/a", "a.txt", "a01.txt", "a1.txt", "a2.txt", "A10.txt", "b"]
    write_tree(*reversed(names))
    assert list_names() == names


def test_arguments_keep_their_order_and_spelling():
    write_tree("a", "b")
    assert read_documents("./d/b", "d/", "d/../d/a", os.path.abspath("d")).names == ["./d/b", "d/a"]


def test_missing_path_is_an_error_and_the_rest_is_read():
    write_tree("a")
    result = read_documents("missing", "d")
    assert (result.errors[:21], result.names) == ("missing: No such file", ["d/a"])


def test_hidden_and_ignored_files():
    write_tree("a", ".h", "~$lock", "node_modules/m", "out/o", "sub/x.log", "sub/keep.log", "sub/out", "x.tfidf-cache")
    write_file(".gitignore", "a\n")
    write_file("d/.gitignore", "out/\n*.log\n")
    write_file("d/sub/.gitignore", "!keep.log\n")
    assert list_names() == ["a", "sub/keep.log", "sub/out"]
    assert list_names(no_ignore=True) == ["a", "node_modules/m", "out/o", "sub/keep.log", "sub/out", "sub/x.log"]
    assert set(list_names(hidden=True)) - set(list_names()) == {".h", "~$lock", ".gitignore", "sub/.gitignore"}
    assert read_documents("d/.h", "d/out", "d/node_modules").names == ["d/.h", "d/out/o", "d/node_modules/m"]


def test_gitignore_in_the_working_directory():
    write_file(".gitignore", "\ufeffb\r\n[\r\nc\r\n")
    for name in "abc":
        write_file(name)
    assert read_documents(".").names == ["./a"]


@pytest.mark.parametrize("root", ["d", "d/", "./d", "d//", "d/../d", "d/."])
def test_gitignore_applies_under_any_spelling_of_the_root(root):
    write_tree("s/a", "s/b")
    write_file("d/.gitignore", "/s/b\n")
    assert [name[-3:] for name in read_documents(root).names] == ["s/a"]


@pytest.mark.parametrize(
    ("patterns", "matches"),
    [
        (["*.md"], "a.md s/a.md s/t/e.md"),
        (["/a.md"], "a.md"),
        (["s/*.md"], "s/a.md"),
        (["d/s/*.md"], "s/a.md"),
        (["s/**/*.md"], "s/a.md s/t/e.md"),
        (["s/**"], "s/a.md s/t/e.md"),
        (["t"], "s/t/e.md t"),
        (["t/"], "s/t/e.md"),
        (["{b,e}.*"], "b.txt s/t/e.md"),
        (["[^a].*"], "b.txt s/t/e.md"),
        (["[!a].*"], "b.txt s/t/e.md"),
        (["*.md", "!a.md"], "s/t/e.md"),
        (["!a.md", "*.md"], "a.md s/a.md s/t/e.md"),
        pytest.param([r"\[1\]"], "[1]", marks=linux_only),
        (["d", "[", "", "a**"], "a.md s/a.md"),
    ],
)
def test_globs_follow_gitignore_syntax(patterns, matches):
    names = ["[1]", "a.md", "b.txt", "s/a.md", "s/t/e.md", "t"]
    write_tree(*names)
    assert list_names(include=patterns) == matches.split()
    assert list_names(exclude=patterns) == [name for name in names if name not in matches.split()]


def test_include_with_exclude_and_negation():
    write_tree("a.md", "b.txt", "s/c.md", "s/d.txt")
    assert list_names(include="*.md", exclude="s") == ["a.md"]
    assert list_names(include="!*.md") == ["b.txt", "s/d.txt"]
    assert list_names(include=["s", "!*.txt"]) == ["s/c.md"]


def test_skip_applies_to_walks_only():
    write_tree("a", "report")
    assert list_names(skip=["./d/report", "not-yet-written"]) == ["a"]
    assert read_documents("d/report", skip=["d/report"]).names == ["d/report"]


def test_directories_as_groups():
    write_tree("a", "s/b", "s/t/c", "z")
    result = read_documents("d/", write_file("e"), per="folder")
    assert result.names == ["d", "d/s", "d/s", "d", "."]
    assert result.member_names == ["d/a", "d/s/b", "d/s/t/c", "d/z", "e"]


def test_walk_with_text_lists_only_tables():
    write_file("d/s/a.csv", "text\nsoup\nwine\n")
    write_file("d/readme.md", "about")
    result = read_documents("d", text="text", per="folder")
    assert (result.names, result.member_names) == (["d/s", "d/s"], ["d/s/a.csv:1", "d/s/a.csv:2"])
    assert result.diagnostics.skipped == {NON_TABLE_FILE: ["d/readme.md"]}
    assert "not a table" in read_documents("d/readme.md", text="text").errors


@linux_only
def test_links_and_pipes():
    write_tree("a")
    write_file("outside", "moon")
    for name, target in {"again": "a", "far": "../outside", "up": "..", "broken": "x", "loop": "loop"}.items():
        os.symlink(target, f"d/{name}")
    os.mkfifo("d/pipe")
    result = read_documents("d")
    assert result.documents == [("d/a", "comet"), ("d/far", "moon")]
    skipped = {"broken link": ["d/broken", "d/loop"], "special file": ["d/pipe"]}
    assert result.diagnostics == Diagnostics(skipped=skipped)


@linux_only
def test_names_that_are_not_utf8():
    write_tree(os.fsdecode(b"caf\xe9.txt"), os.fsdecode(b"\xff/a"), "z", "z.log")
    write_file("d/.gitignore", "*.log")
    assert set(list_names()) == {r"caf\xe9.txt", r"\xff/a", "z"}
    assert set(list_names(exclude="*.txt")) == {r"\xff/a", "z"}


def test_unknown_format_is_a_usage_error():
    with pytest.raises(UsageError, match="--input-format"):
        read_documents("d", input_format="klingon")
