import math

from pytest import approx

from tfidf_cli import Corpus
from tfidf_cli.scoring import term_lists


def test_words_sort_by_df_then_count_then_code_point():
    corpus = Corpus.from_texts(["zinc tin tin iron", "zinc gold"], formula="classic")
    assert list(corpus.terms(3)) == [
        {"term": "zinc", "df": 2, "count": 2, "idf": 0},
        {"term": "tin", "df": 1, "count": 2, "idf": approx(math.log(2))},
        {"term": "gold", "df": 1, "count": 1, "idf": approx(math.log(2))},
    ]
    assert corpus.terms(3).total == 4


def test_grouped_terms_have_their_support():
    corpus = Corpus.from_texts(["zinc zinc", "zinc tin", "tin"], groups=[*"aab"])
    actual = [(record["term"], record["df"], record["count"], record["support"]) for record in corpus.terms()]
    assert actual == [("tin", 2, 2, 2), ("zinc", 1, 3, 2)]


def test_background_terms_are_those_of_the_documents():
    background = Corpus.from_texts(["zinc tin", "zinc gold"]).to_background()
    records = Corpus.from_texts(["iron iron zinc"], background=background).terms()
    assert [(record["term"], record["df"], record["count"]) for record in records] == [("zinc", 2, 1), ("iron", 0, 2)]


def summarize_by_term(corpus, k, theme_count):
    return {record.pop("term"): record for record in corpus.summarize(k, theme_count).to_pylist()}


def test_summary_has_the_listed_terms_and_the_themes(set_shard_size):
    set_shard_size(16)
    texts = ["batteries batteries batteries box", "battery box", "screen screen box", "box battery", "screen cable"]
    summary = summarize_by_term(Corpus.from_texts(texts, groups=[*"aabbb"]), 1, 2)
    assert {term: (record["theme_rank"], record["support"]) for term, record in summary.items()} == {
        "box": (1, 4),
        "batteries": (2, 3),
        "screen": (0, 2),
    }
    assert summary["batteries"]["groups"] == [{"number": 1, "support": 2}, {"number": 2, "support": 1}]
    assert summary["screen"]["groups"] == [{"number": 2, "support": 2}]
    assert set(summary["batteries"]["forms"]) == {"battery", "batteries"}
    assert summary["box"]["forms"] == ["box"]


def test_summary_omits_group_support_without_groups_or_with_too_many(monkeypatch):
    monkeypatch.setattr(term_lists, "MAX_SUMMARY_GROUPS", 2)
    for groups, expected in [(None, 0), ([*"abc"], 0), ([*"abb"], 2)]:
        assert len(summarize_by_term(Corpus.from_texts(["box"] * 3, groups=groups), 1, 1)["box"]["groups"]) == expected
