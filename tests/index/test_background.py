"""The file that `fit` writes, which users keep."""

import json
import math
from copy import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.api import compute_scores, get_keyword_field

from tfidf_cli import BackgroundError, Corpus, UsageError
from tfidf_cli.analysis import stemmers
from tfidf_cli.analysis.lexicon import load_built_in_lexicon
from tfidf_cli.api import options
from tfidf_cli.index import background_file
from tfidf_cli.index.background_file import load_background
from tfidf_cli.scoring.formulas import IDF

TICKETS = ["Acme printer jam", "Acme printers toner toner", "Acme cables", "Les chevaux sont dans une écurie"]
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1.tfidf"
"""Fitted on TICKETS with max_df="70%" and stop_words=["jam"]. Never regenerate it."""
VERSION_2 = VERSION_1.with_name("version-2.tfidf")
"""Fitted on TICKETS and one text of acronyms, with max_df="50%", a stop word and keep words. Never regenerate it."""


@pytest.fixture
def save_background(tmp_path):
    def save(texts=TICKETS, **options):
        Corpus.from_texts(texts, **options).save(tmp_path / "saved.tfidf")
        return tmp_path / "saved.tfidf"

    return save


def test_version_1_opens_whole():
    corpus = Corpus.from_texts(["The Acme jam: printers, a cable, toner and ransomware"], background=VERSION_1)
    assert get_keyword_field(corpus.top(), "df") == [{"ransomware": 0, "cables": 1, "toner": 1, "printer": 2}]
    assert corpus.matrix().terms == ["cables", "chevaux", "printer", "toner", "écurie"]
    (record,) = corpus.explain("printer", formula="bm25")
    assert (record["n"], record["tf"]) == (4, approx(1 / (1 + 1.5 * (0.25 + 0.75 * 5 / 2.5))))


def test_version_1_gives_the_scores_of_its_release():
    """The expected scores are those of release 0.1.0, which had no acronyms, Han nouns or secondary languages."""
    text = "The WHO and the US sell AT&T an A330-200F, a col·lecció, 猫 and T恤: printers, toner. "
    text += "El cable de la sala de la casa."
    assert compute_scores([text], background=VERSION_1, formula="bm25") == [
        approx(
            {
                "de": 0.559899,
                "la": 0.559899,
                "sell": 0.318697,
                "col": 0.318697,
                "lecció": 0.318697,
                "el": 0.318697,
                "sala": 0.318697,
                "casa": 0.318697,
                "toner": 0.16664,
                "cables": 0.16664,
                "printer": 0.095937,
            },
            abs=1e-6,
        )
    ]


def test_version_2_opens_whole():
    corpus = Corpus.from_texts(
        ["The Acme jam: R printers in New York, the WHO, the US, 猫, AT&T"], background=VERSION_2
    )
    assert get_keyword_field(corpus.top(), "df") == [
        {"US": 0, "r": 1, "printer": 2, "new york": 1, "WHO": 1, "猫": 1, "at&t": 1}
    ]
    assert corpus.matrix().terms == "WHO,at&t,cables,chevaux,new york,printer,r,sells,toner,t恤,écurie,猫".split(",")


def test_every_option_and_word_list_is_stored(save_background):
    options = {
        "language": "de",
        "no_stop_words": True,
        "fold": "none",
        "ngrams": 2,
        "min_df": 1,
        "max_df": 3,
        "max_terms": 9,
    }
    corpus = Corpus.from_texts(TICKETS, stop_words=["jam"], keep_words=["R"], **options)
    corpus.save(path := save_background())
    assert load_background(path).chain == corpus.config.chain


def test_original_case_with_a_background(save_background):
    assert list(compute_scores(["by NASA and Acme"], background=save_background(), case="original")[0]) == [
        "NASA",
        "Acme",
    ]


@pytest.mark.parametrize("options", [{}, {"fold": "stems"}, {"ngrams": "1-2", "min_df": 2}, {"max_terms": 50}], ids=str)
def test_corpus_scores_the_same_against_its_own_background(save_background, reference_texts, options):
    texts = [*reference_texts[:20], *TICKETS]
    assert compute_scores(texts, background=save_background(texts, **options), formula="bm25") == compute_scores(
        texts, formula="bm25", **options
    )


@pytest.mark.parametrize("idf", IDF)
def test_unseen_term_has_a_finite_score(save_background, idf):
    (actual,) = compute_scores(["ransomware toner"], background=save_background(), idf=idf, norm="none")
    assert math.isfinite(actual["ransomware"])
    assert actual["ransomware"] >= actual["toner"]


def test_phrases_work_with_a_background_of_words(save_background):
    assert "toner cartridge" in compute_scores(["The toner cartridge"], background=save_background(), phrases=True)[0]


def test_stored_lexicon_overrides_the_built_in_one(save_background, monkeypatch):
    path = save_background()
    expected = compute_scores(["the printers and toner"], background=path)
    later = replace(load_built_in_lexicon(), stop_words={"en": "toner"}, plural_rules={})
    monkeypatch.setattr(options, "load_built_in_lexicon", lambda: later)
    assert compute_scores(["the printers and toner"], background=path) == expected
    assert "toner" not in compute_scores(["toner"])[0]


def test_terms_are_found_after_a_stemmer_upgrade(save_background, monkeypatch):
    path = save_background(["printing presses", "ink"], fold="stems", ngrams="1-2")
    monkeypatch.setattr(background_file, "get_snowball_version", lambda: "99")
    monkeypatch.setattr(stemmers, "stem_words", lambda words, language: [word[:3] for word in words])
    actual = get_keyword_field(Corpus.from_texts(["printed press"], background=path).top(), "df")
    assert actual == [{"printing": 1, "printing presses": 1, "presses": 1}]


def test_analysis_options_must_agree(save_background):
    path = save_background(ngrams="1-2", max_df=0.9)
    assert compute_scores(["toner"], background=path, ngrams=(1, 2), max_df="90%") == [{"toner": 1}]
    with pytest.raises(UsageError, match="--fold"):
        compute_scores(["toner"], background=path, fold="none")


def test_newer_version_is_named(tmp_path):
    table = pq.read_table(VERSION_1).replace_schema_metadata({"tfidf": json.dumps({"format_version": 3})})
    pq.write_table(table, tmp_path / "new.tfidf")
    with pytest.raises(BackgroundError, match="version 3, from a newer"):
        load_background(tmp_path / "new.tfidf")


@given(st.integers(0, 1200) | st.integers(-400, -1) | st.integers(0, 100_000), st.integers(1, 255))
def test_corrupt_byte_is_an_error_or_harmless(tmp_path, index, bit_mask):
    data = bytearray(VERSION_1.read_bytes())
    data[index] ^= bit_mask
    (tmp_path / "corrupt.tfidf").write_bytes(data)
    try:
        actual = compute_scores(TICKETS, background=tmp_path / "corrupt.tfidf")
    except BackgroundError as error:
        assert "corrupt.tfidf" in str(error)
    else:
        assert actual == compute_scores(TICKETS, background=VERSION_1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(VERSION_1.read_bytes()[:-9], "truncated"), (b"hello", "not a background")],
    ids=["truncated", "text"],
)
def test_invalid_file_is_an_error(tmp_path, content, cause):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(BackgroundError, match=cause):
        load_background(tmp_path / "a")


def test_term_does_not_depend_on_how_other_documents_spell_it(save_background):
    swedish = "Det är inte bara windows som han har, men också mycket mer."
    path = save_background([swedish, swedish, "The window and the door that we have"])
    alone = compute_scores(["window door"], background=path)
    assert compute_scores(["window door", "windows windows"], background=path)[:1] == alone


def test_external_document_is_folded_into_the_terms_of_the_background(save_background, write_files):
    corpus = Corpus.from_texts(["coral reef"], background=save_background(["coral waves", "waves reef"]))
    write_files({"one.txt": "coral wave", "many.txt": "coral waves"})
    assert list(corpus.similar("one.txt")) == list(corpus.similar("many.txt")) != []
