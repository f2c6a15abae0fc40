from pathlib import Path

import pytest
from support.ingest import read_content, read_paragraphs, write_file


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('<a id="junk"><b>red</b><i>wine</i><!-- junk --><?junk junk?><![CDATA[ ]]></a>', ["red", "wine"]),
        ("<a><p>A <emphasis>com</emphasis>et<note>tail</note>glows</p><p>b</p></a>", ["A comet tail glows", "b"]),
        ("<p>sun<footnote><p>red</p><p>wine</p></footnote></p>", ["sun", "red", "wine"]),
        ("<svg><style>junk</style><x:text xmlns:x='x'>label</x:text></svg>", ["label"]),
        (
            "<item><description>&lt;p class='junk'&gt;sun&lt;/p&gt;</description><summary>a &lt; b</summary></item>",
            ["sun", "a < b"],
        ),
        ('<!DOCTYPE a [<!ENTITY name "Acme">]><a>&name; caf&eacute;&unknown;menu</a>', ["Acme café menu"]),
        ('\n<?xml version="1.0"?><a>caf&eacute;</a>', ["café"]),
        pytest.param("<a>" * 20_000 + "comet" + "</a>" * 20_000, ["comet"], id="deep"),
    ],
)
def test_text(content, expected):
    assert read_paragraphs("a.xml", content) == expected


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("koi8-r", "koi8-r"), ("Shift_JIS", "shift_jis"), ("UTF-16", "utf-16"), ("UTF-16", "utf-8")],
)
def test_encodings(declared, actual):
    assert read_paragraphs("a.xml", f'<?xml version="1.0" encoding="{declared}"?><a>Мир</a>'.encode(actual)) == ["Мир"]


def test_ascii_that_declares_utf16():
    assert read_paragraphs("a.xml", '<?xml version="1.0" encoding="utf-16"?><a>comets</a>') == ["comets"]


def test_external_entities_are_not_expanded():
    uri = Path(write_file("secret.txt", "secret")).resolve().as_uri()
    content = f'<!DOCTYPE a SYSTEM "{uri}" [<!ENTITY x SYSTEM "{uri}">]><a>sun &x; moon</a>'
    assert read_paragraphs("a.xml", content) == ["sun moon"]


def test_size_limit_applies_after_entity_expansion(small_limit):
    content = f'<!DOCTYPE a [<!ENTITY x "{"a" * 200}">]><a>{"&x;" * 100}</a>'
    assert "1 GB" in read_content("a.xml", content).errors


def test_truncated_file_is_an_error():
    assert "invalid or truncated XML (no element found: line 2" in read_content("a.xml", "<a>\n<b>comet").errors
