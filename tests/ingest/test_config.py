import pytest

from tfidf_cli.errors import UsageError
from tfidf_cli.ingest.config import InputConfig


def test_repeated_options_accept_a_string_or_a_sequence():
    assert InputConfig(text="t", group_by="g") == InputConfig(text=["t"], group_by=("g",))
    assert not InputConfig(group_by=None).grouped


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"id": "i"}, "--id needs --text"),
        ({"group_by": "g"}, "--group-by needs --text"),
        ({"keep_column": "k"}, "--keep-column needs --text"),
        ({"text": "t", "per": "line"}, "--per line"),
        ({"text": "t", "per": "folder", "group_by": "g"}, "both make groups"),
        ({"text": "t", "keep_column": "k", "group_by": "g"}, "a group has many rows"),
    ],
)
def test_conflicting_options(options, message):
    with pytest.raises(UsageError, match=message):
        InputConfig(**options)
