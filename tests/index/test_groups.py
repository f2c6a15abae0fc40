from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfidf_cli import Corpus
from tfidf_cli.index import count_matrix, row_merging

ENGLISH = "The battery of the phone is empty, and it was not charged with the cable. "
GERMAN = "Die Batterie ist leer, und sie wurde nicht mit dem Kabel geladen. "
MEMBERS = st.lists(
    st.tuples(st.sampled_from("abc"), st.lists(st.sampled_from(["ash", "elm", "fir", "oak"]), max_size=40)), min_size=1
)


def index_keywords(record):
    return {keyword["term"]: keyword for keyword in record["keywords"]}


def test_size_count_and_support_equal_a_counter_loop(set_shard_size, monkeypatch):
    # Members span several fragments, groups span several shards, and every merge threshold is crossed.
    set_shard_size(32)
    monkeypatch.setattr(row_merging, "_MIN_ENTRIES_PER_MERGE", 4)
    monkeypatch.setattr(row_merging, "_ENTRIES_PER_SHARD", 4)
    monkeypatch.setattr(count_matrix, "_ENTRIES_PER_MERGE_BLOCK", 4)

    @given(MEMBERS.map(lambda members: members[:6]))
    def check_members(members):
        groups = [group for group, _ in members]
        texts = [" ".join(words) for _, words in members]
        records = list(Corpus.from_texts(texts, groups=groups, analyzer="whitespace", jobs=1).top(None))
        assert [(record["document"], record["size"]) for record in records] == list(Counter(groups).items())
        assert [record["number"] for record in records] == list(range(1, len(records) + 1))
        for record in records:
            bags = [words for group, words in members if group == record["document"]]
            counts = Counter(word for words in bags for word in words)
            expected = {word: (count, sum(word in words for words in bags)) for word, count in counts.items()}
            assert {
                term: (entry["count"], entry["support"]) for term, entry in index_keywords(record).items()
            } == expected

    check_members()


@pytest.mark.parametrize("options", [{"ngrams": 2}, {"phrases": True}, {"tags": True}])
def test_member_in_fragments_counts_once(set_shard_size, options):
    set_shard_size(512)
    texts = ["The sound quality is poor. " * 100, "I like the sound quality.", "A red door."]
    first, _ = Corpus.from_texts(texts, groups=[*"aab"], **options).top(None)
    keyword = index_keywords(first)["sound quality"]
    assert (first["size"], keyword["count"], keyword["support"], keyword["df"]) == (2, 101, 2, 1)


def test_member_with_two_forms_of_one_term_counts_once():
    # English folds "pains" to "pain" and German does not, so the German member has two normalized forms of one term.
    (record,) = Corpus.from_texts([ENGLISH + "pains " * 3, GERMAN + "pain pains"], groups=[*"aa"]).top(None)
    keyword = index_keywords(record)["pains"]
    assert (keyword["count"], keyword["support"]) == (5, 2)


def test_unit_df_counts_members():
    corpus = Corpus.from_texts(["The sound quality."] * 3, groups=[*"aab"], phrases=True)
    assert corpus._indexed.statistics.phrases.unit_df.max() == 3


def test_group_is_a_directory_of_files(write_files):
    write_files({"d/x/1.txt": "comet comet", "d/x/2.txt": "comet moon", "d/x/3.txt": "", "d/y/1.txt": "moon"})
    table = Corpus("d", per="folder").top(1).to_arrow().drop_columns("score")
    assert table.to_pylist() == [
        {"document": "d/x", "rank": 1, "term": "comet", "count": 3, "df": 1, "size": 3, "support": 2},
        {"document": "d/y", "rank": 1, "term": "moon", "count": 1, "df": 2, "size": 1, "support": 1},
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_df": 2}, ["battery", "late"]),
        ({"min_df": "75%"}, ["battery"]),
        ({"max_df": 2}, ["box", "late", "screen"]),
    ],
)
def test_df_limits_count_members(options, expected):
    corpus = Corpus.from_texts(["box battery", "battery", "late battery", "late screen"], groups=[*"aaab"], **options)
    assert corpus.matrix().terms == sorted(record["term"] for record in corpus.terms()) == expected
    background = corpus.to_background()
    assert Corpus.from_texts(["battery"], background=background).matrix().terms == expected
    assert background.statistics.document_count == 2


def test_formula_counts_groups():
    corpus = Corpus.from_texts(["battery", "battery", "screen"], groups=[*"aab"], min_df=2)
    (record,) = corpus.explain("battery", formula="sklearn")
    assert (record["n"], record["df"]) == (2, 1)


def test_position_is_the_earliest_in_any_member():
    corpus = Corpus.from_texts(["sun sun sun comet", "sun comet", "sun sun comet"], groups=[*"aaa"])
    assert [record["position"] for record in corpus.explain("comet", tf="positional")] == [1]


@pytest.mark.parametrize("shard_size", [256, 1 << 20])
def test_language_of_a_group_has_the_most_terms(set_shard_size, shard_size):
    set_shard_size(shard_size)
    texts = [ENGLISH, GERMAN * 5, ENGLISH, GERMAN * 2, ENGLISH, ENGLISH, ENGLISH]
    assert [record["language"] for record in Corpus.from_texts(texts, groups=[*"aaabbbb"]).top()] == ["de", "en"]
