import math

import pytest
from pytest import approx

from tfidf_cli import Corpus
from tfidf_cli.scoring import themes

REVIEWS = ["The sound quality is poor.", "I like the sound quality.", "The sound quality and the battery life."]


def list_terms(result):
    return [record["term"] for record in result]


@pytest.mark.parametrize("shard_size", [32, 1 << 20])
def test_themes_are_phrases_by_descending_df(set_shard_size, shard_size):
    set_shard_size(shard_size)
    result = Corpus.from_texts(REVIEWS, phrases=True, formula="classic").terms()
    assert list(result) == [
        {"term": "sound quality", "df": 3, "count": 3, "idf": 0},
        {"term": "battery life", "df": 1, "count": 1, "idf": approx(math.log(3))},
    ]
    assert result.total == 2


def test_themes_respect_the_df_limits():
    assert list_terms(Corpus.from_texts(REVIEWS, phrases=True, min_df=2).terms()) == ["sound quality"]


def test_tag_themes_include_single_words():
    texts = ["The router is broken.", "I like the router.", "The router and the battery life."]
    assert list_terms(Corpus.from_texts(texts, tags=True).terms(1)) == ["router"]


def test_fragment_of_one_longer_phrase_is_not_a_theme():
    texts = ["I called the customer service desk."] * 9 + ["The service desk is closed."]
    assert list_terms(Corpus.from_texts(texts, phrases=True).terms()) == ["customer service desk"]


def test_corpus_without_terms_has_no_themes():
    corpus = Corpus.from_texts(["the", ""], groups=[*"ab"], phrases=True)
    assert (list(corpus.terms()), len(corpus.summarize(10, 5))) == ([], 0)


def test_phrase_that_ends_varied_noun_phrases_is_a_theme():
    texts = [f"It has {adjective} sound quality." for adjective in ("superb", "muddy", "decent")]
    assert list_terms(Corpus.from_texts(texts, phrases=True).terms(1)) == ["sound quality"]


@pytest.mark.parametrize(("count", "is_theme"), [(3, True), (4, False)])
def test_theme_is_whole_in_a_quarter_of_the_members(count, is_theme):
    texts = ["I called the customer service desk."] * count + ["The service desk is closed."]
    corpus = Corpus.from_texts(texts, groups=["a"] * len(texts), phrases=True)
    assert ("service desk" in list_terms(corpus.terms())) == is_theme


def test_themes_of_a_language_without_part_of_speech_tags():
    texts = ["Das ist ein schwarzes Loch.", "Es ist auch ein schwarzes Loch und ein Stern."]
    assert list_terms(Corpus.from_texts(texts, phrases=True, language="de").terms()) == ["schwarzes loch"]


def test_themes_use_the_documents_statistics_with_a_background():
    background = Corpus.from_texts(["A sound sleep."]).to_background()
    assert next(iter(Corpus.from_texts(REVIEWS, phrases=True, background=background).terms()))["df"] == 3


def test_tag_that_rarely_ranks_first_is_not_a_theme(monkeypatch):
    monkeypatch.setattr(themes, "TAGS_PER_MEMBER", 1)
    texts = [f"The {noun}. The {noun} and the {noun}. The year." for noun in ("volcano", "volcano", "glacier")]
    assert list_terms(Corpus.from_texts(texts, groups=[*"aab"], tags=True).terms()) == ["volcano", "glacier"]
