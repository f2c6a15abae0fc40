import pytest
from support.api import count_text_terms


@pytest.mark.parametrize(
    "address",
    [
        "<HTTP://a.org/Big_cat?x=1&y=z#top>",
        "www.a.de/page",
        "WWW.example.org?query=secret",
        "www.example.online/secret",
        "www.example.org:8080/secret",
        "example.com?query=secret",
        "github.com/user/repo",
        "https://a.org/map/@1.5,2.5,7z/data",
        "https://a.org/wiki/Paris,_Texas;session=secret",
        "ann.lee+tag@mail.a.org",
    ],
)
def test_address_is_removed_whole(address):
    assert count_text_terms(f"comet {address} moon") == {"comet": 1, "moon": 1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,https://example.com/a,volcano,magma", "volcano magma"),
        ("https://example.com/a;volcano|magma", "volcano magma"),
        ("访问https://a.org/x了解详情", "访问 了解 详情"),
        ("ASP.NET/Azure numpy@1.26 input/output", "asp.net azure numpy input output"),
        ("sold on amazon.com? Sure", "sold amazon.com"),
        ("Caf&eacute;-bar don&#39;t &quot;tea&quot;&nbsp;&#10;pot &notaname;", "café-bar tea pot notaname"),
    ],
)
def test_text_around_addresses_and_entities_is_kept(text, expected):
    assert list(count_text_terms(text)) == expected.split()


def test_ansi_escapes_do_not_split_a_word():
    assert count_text_terms("\x1b[01;31m\x1b[Ktime\x1b[m\x1b(Bout timeout") == {"timeout": 2}
