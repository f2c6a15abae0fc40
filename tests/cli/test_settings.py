import pytest

from tfidf_cli import Corpus
from tfidf_cli.cli.settings import describe_settings, describe_source
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.output.report import Source


@pytest.mark.parametrize(
    ("paths", "options", "expected"),
    [
        (["a/docs/"], {}, Source("docs")),
        (["-"], {"per": "line"}, Source("standard input", "line")),
        (list("abcde"), {"per": "folder"}, Source("a, b, c and 2 more")),
        (["a.csv"], {"text": "t", "id": "id"}, Source("a.csv", "row", has_path_names=False)),
        (["a.csv"], {"text": "t", "group_by": "a:b:week"}, Source("a.csv", "row", ("a:b",), "week", False)),
        (["a.csv"], {"text": "t", "group_by": ["d:day", "year"]}, Source("a.csv", "row", ("d", "year"), None, False)),
    ],
)
def test_describe_source(paths, options, expected):
    assert describe_source(paths, InputConfig(**options)) == expected


def test_settings_list_overrides_but_not_word_lists():
    options = {"tf": "log", "ngrams": "1-2", "no_stop_words": True, "stop_words": ["acme"], "keep_words": ["r", "c"]}
    with Corpus.from_texts(["comet"], **options) as corpus:
        settings = describe_settings(corpus, corpus.top().formula, None)
    assert settings == {
        "formula": "sklearn",
        "tf": "log",
        "keywords each": "all",
        "analyzer": "standard",
        "language": "auto",
        "fold": "plurals",
        "ngrams": "1-2",
        "no stop words": "yes",
        "stop words": "1 added",
        "keep words": "2 added",
    }
