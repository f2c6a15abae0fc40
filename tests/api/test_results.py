import pytest

from tfidf_cli import Corpus


def test_top_yields_nested_records_and_a_flat_table():
    result = Corpus.from_texts(["The comet and its tails", "comet moon", None], names=[*"abc"]).top(1, idf="none")
    assert list(result)[1:] == [
        {
            "document": "b",
            "number": 2,
            "language": "en",
            "keywords": [{"term": "comet", "score": pytest.approx(0.5**0.5), "count": 1, "df": 2}],
        },
        {"document": "c", "number": 3, "language": "en", "keywords": []},
    ]
    assert result.to_arrow().column_names == ["document", "rank", "term", "score", "count", "df"]
    assert result.to_arrow()["document"].to_pylist() == ["a", "b"]
    assert "comet" in repr(result)


def test_explain_limits_the_records_and_hides_private_fields():
    result = Corpus.from_texts(["comet", "comet moon"]).explain("comet", 1, formula="bm25")
    (record,) = result
    assert list(record) == ["document", "term", "count", "length", "n", "df", "tf", "idf", "norm", "score", "rank"]
    assert result.total == 2


def test_repr_of_an_empty_result_is_its_reason():
    assert "stop word" in repr(Corpus.from_texts(["the comet"]).explain("the"))


def test_matrix_across_shards(set_shard_size):
    set_shard_size(16)
    corpus = Corpus.from_texts(["moon comet comet", "", "zinc moon"], formula="classic")
    assert (corpus.matrix().terms, corpus.matrix().documents) == (["comet", "moon", "zinc"], ["1", "2", "3"])
    counts = corpus.matrix("count").to_scipy()
    assert (counts.toarray().tolist(), counts.indices.tolist()) == ([[2, 1, 0], [0, 0, 0], [0, 1, 1]], [0, 1, 1, 2])
    assert corpus.matrix("tf").to_scipy().toarray()[0].tolist() == [2 / 3, 1 / 3, 0]
    assert next(iter(corpus.matrix("count"))) == {"document": "1", "term": "comet", "value": 2}


def test_matrix_of_stop_words_has_no_columns():
    assert Corpus.from_texts(["the", "of"]).matrix().to_scipy().shape == (2, 0)
