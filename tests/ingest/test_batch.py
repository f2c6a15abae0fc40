from tfidf_cli.ingest.batch import BINARY_FILE, Diagnostics


def test_notes_are_deduplicated_and_skipped_files_counted_by_suffix():
    names = ["a.zip", "b.PNG", "c.png", "d.v1/e", "f.msg"]
    diagnostics = Diagnostics(notes=["x", "x"], skipped={BINARY_FILE: names, "broken link": ["l"]})
    assert diagnostics.format_notes() == [
        "x",
        "skipped 5 binary files (2 .png, 1 .zip, 1 without a suffix, 1 .msg): a.zip, b.PNG, c.png and 2 more",
        "skipped 1 broken link: l",
    ]


def test_rare_suffixes_are_summed():
    (note,) = Diagnostics(skipped={BINARY_FILE: [f"a.{number}" for number in range(20)]}).format_notes()
    assert "1 .11, 8 other)" in note


def test_drain_and_extend_move_every_field():
    source, target = Diagnostics([], ["x"], {BINARY_FILE: ["a"]}, True), Diagnostics()
    target.extend(source.drain())
    assert (source, target) == (Diagnostics(), Diagnostics([], ["x"], {BINARY_FILE: ["a"]}, True))
