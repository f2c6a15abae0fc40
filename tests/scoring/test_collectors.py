import math

import pytest
from pytest import approx

from tfidf_cli import Corpus
from tfidf_cli.scoring.formulas import COMPONENTS, FORMULAS


def create_groups(size, **options):
    """Group "a" has `size` members: "motown" is in one, "cable" in two and "refund" in three."""
    texts = ["motown " * 40, "cable cable", "cable cable", *["refund"] * 3, *["speaker"] * (size - 6)]
    return Corpus.from_texts(texts + ["speaker"] * 25, groups=["a"] * size + ["b"] * 25, **options)


def list_terms(result):
    return [keyword["term"] for keyword in next(iter(result))["keywords"]]


@pytest.mark.parametrize(
    ("size", "k", "options", "expected"),
    [
        (20, 10, {}, ["refund", "speaker"]),
        (20, 1, {}, ["refund"]),
        (19, 10, {}, ["motown", "cable", "refund", "speaker"]),
        (20, None, {}, ["motown", "cable", "refund", "speaker"]),
        (20, 10, {"min_df": 1}, ["motown", "cable", "refund", "speaker"]),
        (20, 10, {"min_df": 2}, ["cable", "refund", "speaker"]),
    ],
)
def test_minimum_support(size, k, options, expected):
    assert list_terms(create_groups(size, **options).top(k)) == expected


@pytest.mark.parametrize("options", [{"phrases": True}, {"tags": True}])
def test_minimum_support_applies_to_phrases(options):
    texts = ["The motown record. " * 9, *["The refund policy."] * 3, *["A speaker."] * 40]
    corpus = Corpus.from_texts(texts, groups=["a"] * 20 + ["b"] * 24, **options)
    assert "motown record" in list_terms(corpus.top(None))
    assert "motown record" not in list_terms(corpus.top())
    assert "refund policy" in list_terms(corpus.top())


def test_minimum_support_changes_no_score():
    corpus = create_groups(20, formula="sklearn")
    assert all(keyword in next(iter(corpus.top(None)))["keywords"] for keyword in next(iter(corpus.top()))["keywords"])


def test_explain_warns_of_the_minimum_support():
    corpus = create_groups(20)
    assert "top omits “cable” from group 'a': it is in 2 of 20 members" in corpus.explain("cable").warning
    assert corpus.explain("refund").warning == create_groups(20, min_df=1).explain("cable").warning == ""
    assert corpus.explain("absent").warning == ""


def test_kept_columns_follow_the_keywords_and_never_replace_a_field(write_files, set_shard_size):
    set_shard_size(16)
    write_files({"a.csv": "_id,score,source_score,text\n007,5,x,comet moon\n008,,y,\n009,1,z,garden\n"})
    result = Corpus("a.csv", text="text", keep_column=["score", "_id", "source_score", "score"]).top(1)
    assert [list(record.items())[4:] for record in result] == [
        [("source_source_score", "5"), ("_id", "007"), ("source_score", "x")],
        [("source_source_score", ""), ("_id", "008"), ("source_score", "y")],
        [("source_source_score", "1"), ("_id", "009"), ("source_score", "z")],
    ]
    assert result.to_arrow()["_id"].to_pylist() == ["007", "009"]


def evaluate_formula(text, record):
    functions = {"ln": math.log, "log2": math.log2, "log10": math.log10, "floor": math.floor, "sqrt": math.sqrt}
    return eval(text.format(**record).replace("×", "*").replace("√", "sqrt"), functions)


@pytest.fixture(scope="module", params=[False, True], ids=["own", "background"])
def explained_corpus(request):
    texts = ["comet comet moon star", "moon star", "star planet planet", "sun", "sun"]
    background = Corpus.from_texts(texts[1:]).to_background() if request.param else None
    return Corpus.from_texts(texts, groups=[*"abcde"], background=background, jobs=1)


@pytest.mark.parametrize(
    "options",
    [{"formula": name} for name in FORMULAS]
    + [{component: name} for component, names in COMPONENTS.items() for name in names],
    ids=str,
)
def test_explanation_evaluates_to_the_score_of_top(explained_corpus, options):
    document = next(iter(explained_corpus.top(None, **options)))
    assert len(document["keywords"]) == 3
    for rank, keyword in enumerate(document["keywords"], 1):
        result = explained_corpus.explain(keyword["term"], **options)
        record = next(result.map(lambda batch: batch.to_pylist()))[0]
        assert (record["score"], record["count"], record["rank"]) == (keyword["score"], keyword["count"], rank)
        for name in ["expected"] if "expected" in record else ["tf", "idf", "score"]:
            assert evaluate_formula(result.arithmetic[name], record) == approx(record[name], abs=1e-12)
