from itertools import combinations
from pathlib import Path

import pytest
from pytest import approx
from support.api import compute_scores
from support.phrases import REEFS, count_phrases, create_corpus, explain_phrase, rank_phrases

from tfidf_cli import Corpus

SAMPLES = [path.read_text("utf-8") for path in sorted((Path(__file__).parents[2] / "sample_corpus").glob("*.txt"))]


def test_one_document_gives_its_subjects():
    assert count_phrases(REEFS, k=3) == {"coral bleaching": 3, "marine heat waves": 3, "shallow reef": 2}


@pytest.mark.parametrize("tags", [False, True])
@pytest.mark.parametrize("formula", ["sklearn", "gensim", "bm25", "keyness"])
def test_score_equals_its_explanation(formula, tags):
    corpus = create_corpus([REEFS, "Coral reefs"], groups=["a", "b"], formula=formula, tags=tags)
    for rank, keyword in enumerate(next(iter(corpus.top(12)))["keywords"], 1):
        result = corpus.explain(keyword["term"])
        record = next(iter(result))
        assert (record["score"], record["rank"]) == (keyword["score"], rank)
        for name, step in result.arithmetic.items():
            assert eval(step.format(**record).replace("×", "*")) == approx(record[name])


@pytest.mark.parametrize(
    ("factor", "term", "text", "as_phrase", "as_tag"),
    [
        ("mentions", "track", "A track. A race track. We track.", 1.22, 1.52),
        ("earliness", "comet", "the " * 30 + "comet", 20 / 50, 5 / 35),
        ("earliness", "comet", "the " * 1500 + "comet", 20 / 1020, 5 / 205),
        ("bonus", "comet", "comet, comet", 1, 1),
        ("bonus", "goat cheese", "goat cheese", 12, 0.5),
        ("bonus", "goat cheese", "goat cheese, goat cheese", 12, 1),
        ("bonus", "goat cheese salad", "goat cheese salad, goat cheese salad", 12, 0.25),
        ("bonus", "goat cheese salad bowl", "goat cheese salad bowl", 12, 0.5 / 16),
        ("bonus", "not safe", "not safe", 1, 0.5),
        ("bonus", "not safe", "not safe, not safe", 12, 1),
        ("nesting", "cheese", "goat cheese, cheese", 1 - 0.9 / 16, 1 - 0.9 / 16),
        ("nesting", "cheese", "goat cheese", 0.1, 0.1),
        ("nesting", "safe", "safe, not safe", 1, 1),
        ("nesting", "vitamin d", "vitamin d, vitamin c pills", 1, 1),
        ("overlap", "cheese", "goat cheese, goat cheese", 0.01, 0.1),
        ("overlap", "goat cheese", "goat cheese, goat cheese", 1, 1),
        ("overlap", "cheese", "cheese, " * 40 + "goat cheese", 1, 1),
        ("overlap", "cheese of goats", "goat cheese, goat cheese, cheese of goats, cheese of goats", 0.001, 0.001),
    ],
    ids=lambda value: str(value)[:20],
)
def test_factors(factor, term, text, as_phrase, as_tag):
    assert explain_phrase(term, text)[factor] == approx(as_phrase)
    assert explain_phrase(term, text, tags=True)[factor] == approx(as_tag)


@pytest.mark.parametrize(
    ("term", "count", "expected"),
    [("vin", 3, 3), ("vin", 9, 4), ("vin rouge", 1, 1), ("vin rouge", 2, 12), ("vin rouge sec", 5, 6)],
)
def test_bonus_in_other_languages(term, count, expected):
    assert explain_phrase(term, f"{term}. " * count, language="fr")["bonus"] == expected


@pytest.mark.parametrize(
    ("term", "others", "as_phrase", "as_tag"),
    [
        ("goat cheese", [], 1, 1),
        ("goat cheese", ["goat cheese salad"], 1, 1),
        ("goat cheese", ["goat cheese"] * 3, 2.5, 2),
        ("cheese", ["cheese"] * 15, 1, 11**0.5),
    ],
)
def test_sharing(term, others, as_phrase, as_tag):
    assert explain_phrase(term, term, *others)["sharing"] == as_phrase
    assert explain_phrase(term, term, *others, tags=True)["sharing"] == approx(as_tag)


def test_word_score_is_the_geometric_mean():
    text = "goat cheese, cheese, cheese, cheese"
    (words,) = compute_scores([text])
    assert explain_phrase("goat cheese", text)["word_score"] == approx((words["goat"] * words["cheese"]) ** 0.5)


def test_negative_score_is_not_promoted_by_overlap():
    texts = ["goat cheese, wine, bread, olives", "goat cheese, goat cheese"]
    record = explain_phrase("cheese", *texts, groups=["a", "b"])
    assert (record["score"] < 0, record["overlap"]) == (True, 1)


@pytest.mark.parametrize("tags", [False, True])
def test_scores_against_a_background_ignore_the_other_input(tmp_path, tags):
    path, text = tmp_path / "words.tfidf", "The menu: goat cheese and red wine"
    Corpus.from_texts(["wine menu", "wine", "cheese menu", "menu"], max_df=2).save(path)
    alone, together = (rank_phrases([text] * count, background=path, tags=tags)[0] for count in (1, 2))
    assert "goat cheese" in alone
    assert "menu" not in alone
    assert [keyword["score"] for keyword in alone.values()] == [keyword["score"] for keyword in together.values()]


def test_top_phrases_do_not_repeat_part_of_a_higher_one(reference_texts):
    lists = rank_phrases(reference_texts, 5)
    pairs = [combinations((set(term.split()) for term in terms), 2) for terms in lists]
    assert sum(any(lower <= higher for higher, lower in row) for row in pairs) <= 0.05 * len(lists)


def test_tags_are_short(reference_texts):
    lengths = [len(tag.split()) for tags in rank_phrases(reference_texts, 5, tags=True) for tag in tags]
    assert sum(length <= 2 for length in lengths) >= 0.95 * len(lengths)
    assert 2 in lengths


def test_sample_corpus():
    phrases, tags = rank_phrases(SAMPLES, 5), rank_phrases(SAMPLES, 5, tags=True)
    assert list(phrases[0])[:3] == ["black holes", "supermassive black hole", "event horizon"]
    assert list(tags[1])[:3] == ["beer", "yeast", "hops"]
    listed = {term for terms in rank_phrases(SAMPLES) for term in terms}
    assert not listed & {"brewer steeps", "magnitude means", "centre attacks", "gutenberg cast", "yeast feeds"}
