"""`Vectorizer` in scikit-learn's tools."""

import inspect
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from tfidf_cli import Corpus, EmptyCorpusError
from tfidf_cli.api.options import TextOptions
from tfidf_cli.sklearn import Vectorizer

PRODUCTS = ["fan", "lamp", "kettle", "phone"]
REVIEWS = [f"The {product} is {negation}good" for product in PRODUCTS for negation in ["", "not "]]
LABELS = [1, 0] * len(PRODUCTS)


def test_equals_tfidf_vectorizer(reference_texts):
    training_texts, test_texts = reference_texts[::4], reference_texts[1::4]
    actual = Vectorizer(analyzer="sklearn", ngrams=(1, 2), min_df=2)
    expected = TfidfVectorizer(ngram_range=(1, 2), min_df=2)
    assert abs(actual.fit_transform(iter(training_texts)) - expected.fit_transform(training_texts)).max() < 1e-12
    assert abs(actual.transform(test_texts) - expected.transform(test_texts)).max() < 1e-12
    assert actual.get_feature_names_out().tolist() == expected.get_feature_names_out().tolist()


@pytest.mark.parametrize("options", [{}, {"formula": "bm25", "fold": "stems", "max_df": 0.5}, {"case": "original"}])
def test_fit_transform_equals_transform_after_pickling(reference_texts, options):
    vectorizer = Vectorizer(**options)
    expected = vectorizer.fit_transform(reference_texts[:10])
    assert (pickle.loads(pickle.dumps(vectorizer)).transform(reference_texts[:10]) != expected).nnz == 0


def test_stop_words_are_kept_by_default():
    assert Vectorizer().fit(REVIEWS[:2]).get_feature_names_out().tolist() == ["fan", "good", "is", "not", "the"]
    assert Vectorizer(no_stop_words=False).fit(REVIEWS[:2]).get_feature_names_out().tolist() == ["fan", "good"]


def test_short_text_is_analyzed_in_the_training_language():
    vectorizer = Vectorizer().fit(["Le cheval est dans une écurie qui est vide.", None])
    assert vectorizer.get_feature_names_out()[vectorizer.transform(["chevaux"]).indices].tolist() == ["cheval"]


def test_grid_search_over_a_pipeline():
    pipeline = make_pipeline(Vectorizer(), LogisticRegression())
    search = GridSearchCV(pipeline, {"vectorizer__no_stop_words": [False, True]}, cv=2, error_score="raise")
    assert search.fit(REVIEWS, LABELS).cv_results_["mean_test_score"].tolist() == [0.5, 1]
    assert search.predict(["It is not good", "It is good"]).tolist() == [0, 1]


def test_column_transformer():
    transformer = make_column_transformer((Vectorizer(), 0), ("passthrough", [1]), sparse_threshold=0)
    assert transformer.fit_transform(np.array([["fan", 3], ["lamp", 5]], object)).tolist() == [[1, 0, 3], [0, 1, 5]]
    assert transformer.get_feature_names_out().tolist() == ["vectorizer__fan", "vectorizer__lamp", "passthrough__x1"]


def test_clone_has_the_parameters_but_is_not_fitted():
    copy = clone(Vectorizer(stop_words=["fan"], norm="l1").fit(REVIEWS))
    assert (copy.stop_words, copy.norm) == (["fan"], "l1")
    with pytest.raises(NotFittedError):
        copy.transform(REVIEWS)


def test_background_provides_the_columns(tmp_path):
    Corpus.from_texts(["the fan", "the kettle"]).save(path := tmp_path / "products.tfidf")
    vectorizer = Vectorizer(background=path).fit(["lamp"])
    path.unlink()
    assert vectorizer.transform(["kettle lamp"]).toarray().tolist() == [[0, 1]]


def test_empty_vocabulary_is_an_error():
    with pytest.raises(EmptyCorpusError, match="vocabulary is empty"):
        Vectorizer().fit(["", "1 2"])


def test_parameters_are_the_options_that_affect_a_matrix():
    assert inspect.signature(Vectorizer).parameters.keys() == TextOptions.__optional_keys__ - {
        "phrases",
        "tags",
        "examples",
    }


def test_corpus_does_not_import_scikit_learn():
    code = "import sys, tfidf_cli; list(tfidf_cli.Corpus.from_texts(['fan']).top()); print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
