"""`search` and `similar`."""

from pathlib import Path

import pytest
from pytest import approx
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from tfidf_cli import Corpus, InputError

TEXTS = ["The comet and its tails", "comet moon", "garden hose"]


def test_search_lists_matching_documents_and_their_terms():
    corpus = Corpus.from_texts(TEXTS)
    actual = [(record["rank"], record["document"], record["terms"]) for record in corpus.search("comets with a tail")]
    assert actual == [(1, "1", ["tails", "comet"]), (2, "2", ["comet"])]
    assert list(corpus.search("the zebra")) == list(corpus.search("")) == []


def test_match_lists_its_five_largest_contributions():
    corpus = Corpus.from_texts(["ash elm fir oak yew pine pine", "rose"])
    (record,) = corpus.search("ash elm fir oak yew pine")
    assert record["terms"] == ["pine", "ash", "elm", "fir", "oak"]


def test_ties_are_ranked_in_document_order(set_shard_size):
    set_shard_size(40)
    corpus = Corpus.from_texts(["comet moon"] * 12)
    assert [record["document"] for record in corpus.similar("2", 4)] == ["1", "3", "4", "5"]


def test_query_is_analyzed_in_each_language():
    corpus = Corpus.from_texts(["It is the son of the king.", "Les chevaux sont dans une écurie qui est vide."])
    assert {record["document"] for record in corpus.search("son cheval")} == {"1", "2"}


def test_cosine_search_equals_scikit_learn(reference_texts):
    vectorizer = TfidfVectorizer()
    cosines = cosine_similarity(vectorizer.fit_transform(reference_texts), vectorizer.transform(["loop else loop"]))
    records = Corpus.from_texts(reference_texts, analyzer="sklearn").search("loop else loop", None, formula="sklearn")
    expected = {str(number): cosine for number, cosine in enumerate(cosines.ravel(), 1) if cosine}
    assert {record["document"]: record["score"] for record in records} == approx(expected, rel=1e-9)


def test_similar_accepts_name_path_and_external_file(write_files, set_shard_size, reference_texts):
    set_shard_size(100_000)
    external_text, *texts = reference_texts
    write_files({f"docs/{index}.txt": text for index, text in enumerate(texts)} | {"new.txt": external_text})
    corpus, vectorizer = Corpus("docs", analyzer="sklearn"), TfidfVectorizer()
    matrix = vectorizer.fit_transform(texts)
    for document, vector, own_index in [
        ("docs/40.txt", matrix[40], 40),
        (Path("docs/40.txt").resolve(), matrix[40], 40),
        ("new.txt", vectorizer.transform([external_text]), None),
    ]:
        cosines = cosine_similarity(matrix, vector).ravel()
        expected = {
            f"docs/{index}.txt": cosine for index, cosine in enumerate(cosines) if cosine and index != own_index
        }
        actual = {record["document"]: record["score"] for record in corpus.similar(document, None)}
        assert actual == approx(expected, rel=1e-9)
    with pytest.raises(InputError, match="nowhere"):
        corpus.similar("nowhere")


def test_external_file_uses_input_format(write_files):
    write_files({"pages/a": "<p>comet", "pages/b": "<p>garden", "new": "<script>garden</script>comet"})
    assert [record["document"] for record in Corpus("pages", input_format="html").similar("new")] == ["pages/a"]


def test_only_empty_ranking_has_reason():
    corpus = Corpus.from_texts(TEXTS)
    assert "“the” is a stop word" in corpus.search("the").reason
    assert "--min-df 2" in Corpus.from_texts(TEXTS, min_df=2).search("moon").reason
    assert "shares a term" in corpus.similar("3").reason
    assert corpus.search("moon").reason == corpus.similar("1").reason == ""
