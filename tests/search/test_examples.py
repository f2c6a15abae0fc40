"""`--examples` for `top` and `search`."""

import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfidf_cli import Corpus
from tfidf_cli.execution.executor import identity
from tfidf_cli.search import examples as examples_module

REVIEWS = """id,stars,text
007,1,The box was fine. Both batteries died in March!
008,1,"Weak battery, weak battery. The battery is hot."
009,5,A bright screen.
010,1,"Weak battery, weak battery."
011,1,The battery drains. Late delivery.
"""


def highlight(example):
    text, start, end = example["text"], example["_start"], example["_end"]
    before, after = "…" * example["_is_start_clipped"], "…" * example["_is_end_clipped"]
    return f"{before}{text[:start]}[{text[start:end]}]{text[end:]}{after}"


def list_records(result):
    """Return the records with their private fields."""
    return [record for batch in result.map(identity) for record in batch.to_pylist()]


def find_examples(text, limit=3, **options):
    (record,) = list_records(Corpus.from_texts([text], examples=limit, **options).top(None))
    return {keyword["term"]: list(map(highlight, keyword["examples"])) for keyword in record["keywords"]}


def test_examples_are_the_first_distinct_sentences_with_any_folded_form():
    text = "Comets shine. A  comet\nfell. Moons rise. A comet fell. COMET and comet! Last comet."
    assert find_examples(text)["comet"] == ["[Comets] shine.", "A [comet] fell.", "[COMET] and comet!"]


def test_complete_sentence_precedes_heading():
    assert find_examples("Comets\n\nA comet has a tail.")["comet"] == ["A [comet] has a tail.", "[Comets]"]


def test_duplicates_do_not_hide_a_later_sentence():
    assert find_examples("A comet. " * 50 + "Another comet.", 2)["comet"] == ["A [comet].", "Another [comet]."]


@pytest.mark.parametrize(
    ("text", "options", "term", "expected"),
    [
        ("Ça va. Un “café”—très bon.", {"language": "fr"}, "café", "Un “[café]”—très bon."),
        (unicodedata.normalize("NFD", "Yes. The “café” shut."), {}, "café", "The “[cafe\u0301]” shut."),
        ("No. Our “ﬁlter” broke.", {}, "filter", "Our “[ﬁlter]” broke."),
        ("今天下雨。熊猫吃竹子，竹子很甜。明天晴。", {}, "竹子", "熊猫吃[竹子]，竹子很甜。"),
        ("下雨。熊猫吃\n竹子。", {}, "竹子", "熊猫吃[竹子]。"),
        ("熊猫喜欢猫", {"language": "zh"}, "猫", "熊猫喜欢[猫]"),
        ("ＧＰＵ很贵。算法需要GPU。", {}, "算法", "[算法]需要GPU。"),
        ("Rain. The heat\n  waves came.", {"ngrams": 2}, "heat waves", "The [heat waves] came."),
        ("Heat rose. The heat wave came.", {"phrases": True}, "heat wave", "The [heat wave] came."),
        ("Heat rose. The heat wave came.", {"tags": True}, "heat wave", "The [heat wave] came."),
        ("Heat rose. A wave came.", {"analyzer": "sklearn", "ngrams": 2}, "rose wave", "Heat [rose. A wave] came."),
        ("Rain fell. Heat, then waves", {"analyzer": "whitespace"}, "heat,", "[Heat,] then waves"),
        ("Bell\x07 and\u00a0\tcomet", {}, "comet", "Bell and [comet]"),
    ],
)
def test_match_is_located(text, options, term, expected):
    assert find_examples(text, 1, **options)[term] == [expected]


def test_long_sentence_is_clipped_between_words_around_each_match():
    filler = "abcdef " * 100
    actual = find_examples(f"comet {filler}comet and comet {filler}comet")["comet"]
    assert actual == [
        "[comet]" + " abcdef" * 42 + "…",
        "…" + "abcdef " * 21 + "[comet] and comet" + " abcdef" * 19 + "…",
        "…" + "abcdef " * 42 + "[comet]",
    ]


def test_long_match_is_clipped():
    assert find_examples("x" * 400, analyzer="whitespace") == {"x" * 400: [f"[{'x' * 300}]…"]}


def test_length_limit_counts_characters():
    (example,) = find_examples("竹子，" * 200 + "熊猫" + "，竹子" * 200)["熊猫"]
    assert example == "…" + ("竹子，" * 200)[-149:] + "[熊猫]" + ("，竹子" * 200)[:149] + "…"


def test_group_examples_come_from_different_members(run_cli, write_files):
    write_files({"a.csv": REVIEWS})
    records = run_cli("top a.csv --text text --id id --group-by stars --all --examples 5 -f json").records
    assert [keyword["examples"] for keyword in records[0]["keywords"] if keyword["term"] == "battery"] == [
        [
            {"document": "007", "text": "Both batteries died in March!"},
            {"document": "008", "text": "Weak battery, weak battery."},
            {"document": "011", "text": "The battery drains."},
        ]
    ]


def test_search_prefers_sentences_with_more_and_rarer_terms():
    texts = ["Heat and heat. A wave. Heat makes a wave. Rain.", "Heat.", "Snow."]
    records = list_records(Corpus.from_texts(texts, examples=3).search("heat waves"))
    assert [list(map(highlight, record["examples"])) for record in records] == [
        ["Heat makes a [wave].", "A [wave].", "[Heat] and heat."],
        ["[Heat]."],
    ]


def test_search_in_groups_takes_the_best_sentence_of_each_member():
    texts = ["Heat. A heat wave.", "Snow.", "Dry heat."]
    (record,) = Corpus.from_texts(texts, groups=["a", "b", "a"], examples=3, phrases=True).search("heat wave")
    assert record["examples"] == [{"document": "1", "text": "A heat wave."}, {"document": "3", "text": "Dry heat."}]


@pytest.mark.parametrize("groups", [None, ["a", "b", "a", "b"]])
def test_theme_examples_come_from_the_whole_corpus(set_shard_size, groups):
    set_shard_size(20)
    texts = ["Comet without a stop", "A comet fell. Comets glow.", "A comet fell.", "The moon hid a comet."]
    summary = Corpus.from_texts(texts, groups=groups, examples=2).summarize(1, 1).to_pylist()
    actual = [
        (record["term"], example["document"], example["text"]) for record in summary for example in record["examples"]
    ]
    assert actual == [("comet", "2", "A comet fell."), ("comet", "4", "The moon hid a comet.")]


def test_results_without_terms_have_no_examples():
    corpus = Corpus.from_texts(["", "the"], examples=1)
    assert [record["keywords"] for record in corpus.top()] == [[], []]
    assert list(corpus.search("comet")) == []


def test_examples_come_from_the_text_that_was_counted(write_files):
    write_files({"a.txt": "A comet fell."})
    corpus = Corpus("a.txt", examples=1)
    Path("a.txt").write_text("Secret comet.")
    assert next(iter(corpus.search("comet")))["examples"] == [{"document": "a.txt", "text": "A comet fell."}]


def test_cache_gives_the_same_examples(write_files):
    write_files({"docs/a.txt": "Rain. A comet fell.", "docs/b.txt": "The moon rose."})
    expected = list(Corpus("docs", examples=1).top())
    assert len(Corpus("docs", cache="cache")) == 2
    for _ in range(2):
        assert list(Corpus("docs", examples=1, cache="cache").top()) == expected


def test_standard_input(start_process):
    output, _ = start_process("search reefs -f json --examples 1").communicate(b"Storms pass. The reef recovers.")
    assert json.loads(output)[0]["examples"] == [{"document": "<stdin>", "text": "The reef recovers."}]


@pytest.mark.parametrize("options", [{}, {"phrases": True}, {"groups": ["a", "b", "a", "c", "b"]}])
def test_examples_do_not_depend_on_sharding(reference_texts, set_shard_size, monkeypatch, options):
    texts = ["Loops end.", max(reference_texts, key=len)[:30_000], *reference_texts[:3]]

    def run_queries():
        corpus = Corpus.from_texts(texts, examples=3, **options)
        return list(corpus.top(20)), list(corpus.search("class attribute"))

    expected = run_queries()
    assert all(keyword["examples"] for record in expected[0] for keyword in record["keywords"])
    set_shard_size(4000)
    monkeypatch.setattr(examples_module, "_MIN_EXAMPLES_PER_MERGE", 1)
    assert run_queries() == expected


PIECES = [
    "comet",
    "Moons",
    "café",
    "熊猫",
    "ﬁre",
    "İz",
    "e\u0301t",
    "&amp;",
    "<b>",
    "it's",
    "x-ray",
    *" \n\t.!“，。\u00ad",
]


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=200).map("".join), min_size=1, max_size=3))
def test_every_keyword_has_an_example_from_its_document(texts):
    for text, record in zip(texts, list_records(Corpus.from_texts(texts, examples=2).top(None)), strict=True):
        for keyword in record["keywords"]:
            assert 1 <= len(keyword["examples"]) <= 2
            for example in keyword["examples"]:
                assert example["text"].replace(" ", "") in "".join(text.split())
                assert 0 <= example["_start"] < example["_end"] <= len(example["text"]) <= 300
