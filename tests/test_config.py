import pytest

from tfidf_cli import UsageError
from tfidf_cli.config import DfLimit


@pytest.mark.parametrize(
    ("value", "text", "count"),
    [(3, "3", 3), ("1", "1", 1), (0.1, "10%", 3), (".5", "50%", 15), ("12.5 %", "12.5%", 3.75), ("100%", "100%", 30)],
)
def test_df_limit_is_a_count_or_an_exact_fraction(value, text, count):
    limit = DfLimit.parse("min_df", value)
    assert (str(limit), limit.to_count(30)) == (text, count)


@pytest.mark.parametrize(
    ("value", "message"),
    [(-1, "cannot be -1"), ("%", "cannot be %"), ("1.0", "ambiguous"), (1.5, "exceeds 100%"), ("101%", "exceeds 100%")],
)
def test_invalid_df_limit(value, message):
    with pytest.raises(UsageError, match=f"--max-df .*{message}"):
        DfLimit.parse("max_df", value)
