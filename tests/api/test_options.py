from pathlib import Path

import pytest

from tfidf_cli import Corpus, UsageError
from tfidf_cli.api.options import resolve_options

TEXTS = ["comet moon", "garden hose"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colour": 1}, "unknown option 'colour'"),
        ({"text": "body"}, "unknown option 'text'"),
        ({"cache": "directory"}, "unknown option 'cache'"),
        ({"min_df": 1.0}, "--min-df 1.0 is ambiguous"),
        ({"max_terms": 0}, "--max-terms cannot be 0"),
        ({"ngrams": 9}, "--ngrams cannot be 9"),
        ({"jobs": 0}, "--jobs cannot be 0"),
        ({"examples": 0}, "--examples cannot be 0"),
        ({"fold": "x"}, "--fold cannot be 'x'"),
        ({"analyzer": "x"}, "--analyzer cannot be 'x'"),
        ({"case": "x"}, "--case cannot be 'x'"),
        ({"tf": "x"}, "--tf cannot be 'x'"),
        ({"background": 3}, "invalid path"),
        ({"stop_words": 3}, "invalid path"),
        ({"phrases": True, "tags": True}, "--phrases and --tags are mutually exclusive"),
        ({"phrases": True, "ngrams": 2}, "--phrases cannot be combined with --ngrams 2"),
        ({"tags": True, "analyzer": "sklearn"}, "--tags cannot be combined with --analyzer sklearn"),
        ({"stop_words": ["word " * 51]}, "--stop-words entry .* has 51 words"),
    ],
)
def test_invalid_options(options, message):
    with pytest.raises(UsageError, match=message):
        Corpus.from_texts(TEXTS, **options)


def test_none_and_false_leave_the_defaults():
    options = {"fold": None, "no_stop_words": False, "stop_words": None, "group_by": None, "min_df": None}
    assert resolve_options(options) == resolve_options({})


def test_tags_imply_phrase_counts():
    config = resolve_options({"tags": True})
    assert (config.tags, config.phrases) == (True, True)
    assert not resolve_options({"phrases": True}).tags


def test_word_list_entries_come_from_strings_and_files(write_files):
    write_files({"stop.txt": "moon, star\nsun"})
    config = resolve_options({"stop_words": ["stop.txt", Path("stop.txt")]})
    assert config.chain.config.stop_words == ("moon", "star", "stop.txt", "sun")
    assert config.option_files == ["stop.txt"]
    assert resolve_options({"stop_words": ["a,b"], "analyzer": "whitespace"}).chain.config.stop_words == ("a,b",)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            {"fold": "stems"},
            "--fold is 'stems', but background a.tfidf was fitted with 'plurals'. "
            "Omit --fold, or rerun `tfidf fit --fold stems`",
        ),
        ({"ngrams": 1}, "--ngrams is '1', but background a.tfidf was fitted with '1-2'"),
        ({"min_df": 0.5}, "--min-df is '50%', but background a.tfidf was fitted without it"),
        ({"no_stop_words": True}, "--no-stop-words is set, but background a.tfidf was fitted without it"),
        ({"stop_words": ["sun", "moon", "star"]}, "--stop-words has 'star', but background a.tfidf was fitted without"),
        ({"stop_words": ["sun"]}, "--stop-words lacks 'moon', but background a.tfidf was fitted with it"),
        ({"phrases": True}, "--phrases cannot be combined with --ngrams 1-2, which background a.tfidf was fitted with"),
    ],
)
def test_conflict_with_a_background_names_both_values(write_files, options, expected):
    fitted_options = {"ngrams": (1, 2), "stop_words": ["moon", "sun"]}
    Corpus.from_texts(TEXTS, **fitted_options).save("a.tfidf")
    assert len(Corpus.from_texts(TEXTS, background="a.tfidf", **fitted_options)) == 2
    with pytest.raises(UsageError) as error:
        Corpus.from_texts(TEXTS, background="a.tfidf", **options)
    assert expected in str(error.value)
