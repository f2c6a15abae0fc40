from tfidf_cli import Corpus

ENGLISH = "The battery of the phone is empty, and it was not charged with the cable. "
GERMAN = "Die Batterie ist leer, und sie wurde nicht mit dem Kabel geladen. "


def test_fragments_form_one_record(write_files, set_shard_size):
    set_shard_size(1024)
    write_files({"a.csv": f'owner,text\nann,"{GERMAN * 200 + ENGLISH * 20}"\nbob,"{ENGLISH}"\n'})
    first, second = Corpus("a.csv", text="text", keep_column="owner").top(None)
    assert list(first) == ["document", "number", "language", "keywords", "owner"]
    assert [(record["language"], record["owner"]) for record in (first, second)] == [("de", "ann"), ("en", "bob")]
    assert {keyword["term"]: keyword["count"] for keyword in first["keywords"]}["kabel"] == 200


def test_positions_continue_across_fragments(set_shard_size):
    set_shard_size(256)
    (record,) = Corpus.from_texts(["the sun " * 300 + "comet " + "sun comet " * 100]).explain("comet", tf="positional")
    assert record["position"] == 600
