import pytest
from support.api import count_text_terms


@pytest.mark.parametrize(
    ("entries", "text", "expected"),
    [
        (
            ["R", "will", "New York"],
            "The will is in New\nYork, with the R scripts.",
            ["will", "new york", "r", "scripts"],
        ),
        (["McDonald's", "Let's Encrypt"], "McDonald’s and Let's Encrypt", ["mcdonald's", "let's encrypt"]),
        (["42", "3f2a9c1d"], "42 43 3f2a9c1d", ["42", "3f2a9c1d"]),
        (["TCP/IP", ".NET"], "tcp/ip, TCP/IPs and .net, a net", ["tcp/ip", "tcp", "ips", ".net", "net"]),
        (["机器学习", "机器学习平台"], "机器学习方法和机器学习平台", ["机器学习", "方法", "机器学习平台"]),
        (["St. Louis"], "in St. Louis", ["st. louis"]),
        (["The Who"], "the who, and who else", ["the who"]),
        (["IT"], "IT WORKS, it does", ["IT", "works"]),
        (["new york", "new york times", "times square"], "New York Times Square", ["new york times", "square"]),
        (["new york"], "new, york", ["new", "york"]),
    ],
)
def test_entries_are_terms(entries, text, expected):
    assert list(count_text_terms(text, keep_words=entries)) == expected


def test_entry_of_several_words_is_folded():
    assert count_text_terms("heat wave, heat waves, Heat Waves", keep_words=["heat wave"]) == {"heat waves": 3}


def test_entry_is_one_word_of_an_ngram():
    assert count_text_terms("cheap New York pizza", keep_words=["new york"], ngrams=2) == {
        "cheap new york": 1,
        "new york pizza": 1,
    }


def test_keep_words_override_stop_words():
    assert count_text_terms("printer toner", keep_words=["printer"], stop_words=["printer", "toner"]) == {"printer": 1}


def test_entry_inside_a_url_stays_removed():
    assert count_text_terms("https://a.org/tcp/ip comet", keep_words=["TCP/IP"]) == {"comet": 1}


def test_sklearn_analyzer():
    assert count_text_terms("R in New York", keep_words=["r", "new york"], analyzer="sklearn") == {
        "r": 1,
        "in": 1,
        "new york": 1,
    }
