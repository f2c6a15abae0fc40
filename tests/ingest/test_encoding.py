import pytest
from support.ingest import read_content, read_documents, write_file

from tfidf_cli.errors import UsageError
from tfidf_cli.ingest.batch import BINARY_FILE
from tfidf_cli.ingest.encoding import decode_text

GERMAN = "Die Bäckerei an der Brücke öffnet früh, und süßes Gebäck gehört zum Frühstück."
RUSSIAN = "Библиотека открыта каждый день, и студенты читают там книги по астрономии."
GREEK = "Η βιβλιοθήκη είναι ανοιχτή κάθε μέρα και οι φοιτητές διαβάζουν βιβλία για την αστρονομία."
JAPANESE = "今日は公園を散歩して、きれいな花をたくさん見ました。"
ENCODINGS_BY_TEXT = {
    GERMAN: "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp850 mac-roman",
    RUSSIAN: "cp1251 koi8-r cp866 utf-16-le",
    JAPANESE: "shift_jis euc-jp iso-2022-jp",
    "Öğrenciler ışıklı kütüphanede çalışıyor, çünkü dışarısı çok soğuk.": "cp1254",
    "Az erdő szélén álló műhely minden hétfőn nyitva van, a vevők gyönyörű kosarakat kapnak.": "cp1250",
    "今天我们在城市的公园里散步，看到了很多漂亮的花和树木。": "gb18030",
    "今天我們在城市的公園裡散步，看到了很多漂亮的花和樹木。": "big5",
}
CASES = [pytest.param(text, name, id=name) for text, names in ENCODINGS_BY_TEXT.items() for name in names.split()]


@pytest.mark.parametrize(("text", "encoding"), CASES)
def test_encoding_is_detected_or_named(text, encoding):
    path = write_file("a", "\r\n".join([text] * 50).encode(encoding))
    for options in ({}, {"batch_bytes": 1500}, {"encoding": encoding, "batch_bytes": 260}):
        result = read_documents(path, per="line", **options)
        assert (result.texts, result.notes) == ([text] * 50, "")


@pytest.mark.parametrize("text", ["It costs £12 and £6.", "I don’t know", "Copyright © 2020 Acme™", "Price: €5"])
def test_english_with_symbols_is_cp1252(text):
    result = read_content("a.txt", text.encode("cp1252"))
    assert (result.texts, result.notes) == ([text], "")


def test_ambiguous_encoding_is_reported():
    result = read_content("a.txt", "A naïve résumé".encode("cp1252"))
    assert result.texts == ["A naïve résumé"]
    assert result.notes == "a.txt: ambiguous encoding: read as cp1252, but it may be cp1250. Name it with --encoding"


def test_first_legacy_block_does_not_decide_alone():
    lines = ["Order № 5", *["plain ascii text"] * 3000, RUSSIAN]
    assert read_content("a.txt", "\n".join(lines).encode("cp1251"), per="line", batch_bytes=4000).texts == lines


def test_legacy_text_in_one_long_ascii_line():
    text = f"{'ascii ' * 40_000}{RUSSIAN}{' ascii' * 1000}"
    assert read_content("a.txt", text.encode("cp1251")).texts == [text]


def test_named_encoding_overrides_valid_utf8():
    assert read_content("a.txt", "é", encoding="cp1252").texts == ["Ã©"]


def test_utf8_blocks_of_a_concatenated_file_stay_utf8():
    legacy, padding = f"{GERMAN}\n".encode("cp1252"), b"\n" * 3000
    result = read_content("a.txt", legacy + padding + RUSSIAN.encode(), per="line", batch_bytes=4000)
    assert result.texts == [GERMAN, RUSSIAN]


@pytest.mark.parametrize(("quoted", "encoding"), [("koi8-r", "utf-8"), ("koi8-r", "cp1252"), ("utf-8", "cp1252")])
def test_quoted_charset_is_ignored(quoted, encoding):
    text = f'<meta charset="{quoted}"> {GERMAN}'
    assert read_content("a.txt", text.encode(encoding)).texts == [text]


def test_page_may_declare_its_charset():
    assert read_content("a.html", '<meta charset="iso-8859-15">\n<p>œuf'.encode("iso-8859-15")).texts == ["œuf"]


@pytest.mark.parametrize("text", [*ENCODINGS_BY_TEXT, "café"])
@pytest.mark.parametrize("invalid_bytes", [b"\xe9", "木".encode()[:2]])
def test_invalid_sequence_does_not_affect_other_utf8(text, invalid_bytes):
    result = read_content("a.txt", f"{text} ".encode() + invalid_bytes + b" end")
    assert (result.texts, "invalid bytes" in result.notes) == ([f"{text} \ufffd end"], True)


def test_binary_files():
    path = write_file("a.bin", b"comet\0")
    assert read_documents(path).diagnostics.skipped == {BINARY_FILE: ["a.bin"]}
    assert read_documents(path, input_format="text").names == read_documents(path, encoding="utf-8").names == ["a.bin"]
    assert read_content("padded.txt", b"comet" + bytes(99)).names == ["padded.txt"]
    assert "binary data" in read_content("noise.txt", bytes(range(256))).errors


@pytest.mark.parametrize(
    ("text", "actual", "declared"),
    [
        ("œuf", "iso-8859-15", "ISO-8859-15"),
        ("œuf", "cp1252", "latin1"),
        ("œuf", "utf-8", "latin1"),
        ("œuf", "utf-16", "latin1"),
        ("木星", "iso-2022-jp", "iso-2022-jp"),
        (RUSSIAN, "cp1251", "us-ascii"),
        (RUSSIAN, "cp1251", "unknown-8bit"),
    ],
)
def test_declared_encoding_is_only_a_hint(text, actual, declared):
    assert decode_text(text.encode(actual), declared) == text


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_unknown_encoding_is_a_usage_error(encoding):
    with pytest.raises(UsageError, match="--encoding"):
        read_documents(".", encoding=encoding)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((GREEK, name) for name in ("cp737", "cp869", "mac-greek")),
        ("Příliš mnoho studentů čeká před knihovnou, protože zítra začíná zkouškové období.", "mac-latin2"),
        ("A população não recebeu informações sobre a eleição, e os órgãos estão fechados.", "cp860"),
        ("הספרייה פתוחה בכל יום והסטודנטים קוראים שם ספרים", "cp862"),
    ],
    ids=range(6),
)
def test_regional_code_page_is_detected(text, encoding):
    result = read_content("a.txt", text.encode(encoding))
    assert (result.texts, result.notes) == ([text], "")


@pytest.mark.parametrize(("utf8_count", "legacy_count"), [(1, 30), (30, 1)])
@pytest.mark.parametrize(
    ("utf8_text", "legacy_text", "encoding"),
    [("café", GERMAN, "cp1252"), (GREEK, RUSSIAN, "cp1251"), (RUSSIAN, JAPANESE, "shift_jis")],
    ids=range(3),
)
def test_lines_of_one_block_mix_encodings(utf8_text, legacy_text, encoding, utf8_count, legacy_count):
    utf8, legacy = f"{utf8_text}\r\n".encode() * utf8_count, f"{legacy_text}\r\n".encode(encoding) * legacy_count
    result = read_content("a.txt", utf8 + legacy + utf8, per="line")
    assert result.texts == [utf8_text] * utf8_count + [legacy_text] * legacy_count + [utf8_text] * utf8_count


def test_short_legacy_line_that_is_valid_utf8_stays_legacy():
    assert read_content("a.txt", f"{RUSSIAN}\nтак".encode("cp866"), per="line").texts == [RUSSIAN, "так"]


def test_line_that_ends_inside_a_character_stays_utf8():
    assert read_content("a.txt", f"{GERMAN}\ncafé".encode()[:-1], per="line").texts == [GERMAN, "caf\ufffd"]
