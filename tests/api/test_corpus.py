import gc
import pickle
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pytest import approx
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from tfidf_cli import Corpus, EmptyCorpusError, UsageError, WorkerError

TEXTS = ["The comet and its tails", "comet moon", "garden hose"]


def test_method_options_override_the_corpus_formula():
    corpus = Corpus.from_texts(TEXTS, tf="log")
    assert (corpus.top(norm="l1").formula.tf, corpus.top(norm="l1").formula.norm) == ("log", "l1")
    assert corpus.top(formula="classic").formula.tf == "relative"
    assert list(corpus.top(formula="bm25")) == list(Corpus.from_texts(TEXTS, formula="bm25").top())


@pytest.mark.parametrize(
    ("options", "groups", "expected"),
    [({}, "aab", "keyness"), ({}, "aaa", "sklearn"), ({"tf": "log"}, "aab", "sklearn"), ({}, None, "sklearn")],
)
def test_default_keyword_formula(options, groups, expected):
    corpus = Corpus.from_texts(TEXTS, groups=groups and list(groups))
    assert corpus.top(**options).formula.name == corpus.explain("comet", **options).formula.name == expected
    assert corpus.matrix().formula.name == "sklearn"


def test_groups_default_to_tfidf_against_a_background():
    background = Corpus.from_texts(TEXTS).to_background()
    assert Corpus.from_texts(TEXTS, groups=[*"aab"], background=background).top().formula.name == "sklearn"


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("top", {"k": 0}, "-k cannot be 0"),
        ("terms", {"k": 1.5}, "-k cannot be 1.5"),
        ("explain", {"term": "comet", "k": -1}, "-k cannot be -1"),
        ("matrix", {"values": "idf"}, "--values cannot be 'idf'"),
        ("top", {"min_df": 2}, "unknown option 'min_df'"),
        ("top", {"formula": "keyness"}, "--formula keyness requires groups"),
    ],
)
def test_invalid_method_arguments(method, arguments, message):
    with pytest.raises(UsageError, match=message):
        getattr(Corpus.from_texts(TEXTS), method)(**arguments)


def test_numpy_integers_are_accepted():
    corpus = Corpus.from_texts(TEXTS, max_terms=np.int64(4))
    assert corpus.vocabulary_size == 4
    assert list(corpus.top(np.int64(1))) == list(corpus.top(1))
    assert [record["document"] for record in corpus.similar(1)] == ["2"]


def test_invalid_sources_are_rejected():
    with pytest.raises(UsageError, match="column"):
        Corpus.from_texts(pa.table({"body": TEXTS}))
    with pytest.raises(UsageError, match="invalid path"):
        Corpus(None)
    with pytest.raises(EmptyCorpusError, match="no documents"):
        Corpus.from_texts([])


def test_directory_walk_skips_option_files(write_files):
    write_files({"a.txt": "comet moon", "stop.txt": "moon", "out.txt": "garden"})
    Corpus("a.txt", stop_words="stop.txt").save("a.tfidf")
    corpus = Corpus(".", stop_words="stop.txt", background="a.tfidf", skip=[Path("out.txt")])
    assert (corpus.matrix().documents, corpus.notes) == (["./a.txt"], [])


def test_top_warns_if_every_idf_is_zero():
    assert "one document" in Corpus.from_texts(TEXTS[:1]).top(formula="classic").warning
    assert Corpus.from_texts(TEXTS[:1]).top().warning == Corpus.from_texts(TEXTS).top(formula="classic").warning == ""


def test_result_keeps_the_corpus_open_until_it_is_closed():
    records = iter(Corpus.from_texts(TEXTS).top())
    gc.collect()
    assert len(list(records)) == 3
    with Corpus.from_texts(TEXTS) as corpus:
        result = corpus.top()
    with pytest.raises(WorkerError, match="closed"):
        list(result)


def test_background_object_equals_the_saved_file(tmp_path):
    corpus = Corpus.from_texts(TEXTS)
    corpus.save(tmp_path / "a.tfidf")
    in_memory = Corpus.from_texts(["comet dust"], background=pickle.loads(pickle.dumps(corpus.to_background())))
    assert list(in_memory.top()) == list(Corpus.from_texts(["comet dust"], background=tmp_path / "a.tfidf").top())
    with pytest.raises(UsageError, match="Omit --background"):
        in_memory.save(tmp_path / "b.tfidf")


def test_classifier_predictions_equal_those_on_scikit_learn_matrices(reference_texts):
    train, test = reference_texts[::4], reference_texts[1::4]
    labels = ["class" in text for text in train]
    background = Corpus.from_texts(train, analyzer="sklearn", ngrams="1-2", min_df=2).to_background()
    matrices = [Corpus.from_texts(texts, background=background).matrix().to_scipy() for texts in (train, test)]
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2).fit(train)
    reference_matrices = [vectorizer.transform(texts) for texts in (train, test)]
    actual, expected = (
        LogisticRegression().fit(train_matrix, labels).predict_proba(test_matrix)
        for train_matrix, test_matrix in (matrices, reference_matrices)
    )
    assert actual == approx(expected, abs=1e-9)
