import pytest
from support.analysis import analyze_texts
from support.api import count_terms, count_text_terms

from tfidf_cli import Corpus, UsageError
from tfidf_cli.analysis.languages import CODES

SENTENCES = {
    "en": "The fishermen are in the harbour because of the storm.",
    "de": "Der Mensch hat sich mit dem Fahrrad auf die Reise gemacht, weil es nicht regnet.",
    "fr": "Le travail de l’équipe est dans une usine qui n'a pas de toit, dit-il.",
    "es": "El trabajo de los pescadores es muy duro porque hay que salir con las olas.",
    "pt": "O trabalho dos pescadores não é fácil, mas eles também têm uma praia.",
    "it": "Il lavoro dell'artigiano non è facile, perché gli strumenti sono molto cari.",
    "nl": "Het werk van een visser is niet licht, omdat hij ook bij storm moet varen.",
    "ru": "Работа рыбака очень тяжела, потому что он всегда в море и на ветру.",
    "tr": "IRMAK ve İzmir'de bir balıkçı için bu çok zor, ama ırmak daha sakin.",
    "sv": "Fiskaren har ett hårt arbete och han måste vara ute när det är storm.",
    "pl": "Praca rybaka jest bardzo ciężka, ponieważ nie może się schować przed burzą.",
    "zh": "我们的渔民因为风暴而不能出海，所以使用Python和the雷达。",
    "ja": "図書館、天文学、望遠鏡、木星を観察します。",
}


def detect_languages(text):
    stream = analyze_texts(text)
    return [CODES[index] for index in [*stream.language_ids, *stream.secondary_language_ids[0]] if index >= 0]


@pytest.mark.parametrize("language", SENTENCES)
def test_each_language_is_detected(language):
    assert detect_languages(SENTENCES[language]) == [language]


def test_terms_do_not_depend_on_the_other_documents():
    assert count_terms(list(SENTENCES.values())) == [
        count_text_terms(text, language=code) for code, text in SENTENCES.items()
    ]


@pytest.mark.parametrize(
    ("repeats", "expected"),
    [
        ({"es": 5, "en": 1}, ["es", "en"]),
        ({"en": 40, "es": 1}, ["en", "es"]),
        ({"en": 400, "es": 1}, ["en"]),
        ({"es": 400, "en": 1}, ["es"]),
        ({"de": 2, "fr": 1}, ["de", "fr"]),
        ({"en": 9, "de": 2, "tr": 1}, ["en", "de", "tr"]),
    ],
)
def test_mixed_languages(repeats, expected):
    assert detect_languages("".join(f"{SENTENCES[code]} " * count for code, count in repeats.items())) == expected


@pytest.mark.parametrize(
    "text",
    [
        "war hat man die car son pour tag",
        " ".join(f"{SENTENCES['en']} {word}" for word in "el los las una por muy hay".split()),
        "the path of it is /el/los/las/una/por/muy/hay",
        "und " + "kettle " * 50 + "nicht",
    ],
    ids=["homographs", "scattered", "path", "small share"],
)
def test_insufficient_evidence_is_english(text):
    assert detect_languages(text) == ["en"]


def test_script_decides_without_stop_words():
    assert detect_languages("Студенты читают книги Python") == ["ru"]
    assert detect_languages("هذا المنتج جيد") == ["ar"]
    assert detect_languages("제품 배송") == ["ko"]
    assert detect_languages("Python students read книги") == ["en"]


def test_manual_in_five_languages():
    codes = ["de", "en", "es", "fr", "ru"]
    assert sorted(detect_languages(" ".join(SENTENCES[code] for code in codes))) == codes


def test_upper_case_text():
    assert detect_languages("ICH TRINKE MIT IHM WEIN, DIE FLASCHE IST NICHT TEUER") == ["de"]


def test_short_line_takes_the_language_of_its_file(write_files):
    write_files({"fr.txt": SENTENCES["fr"] + "\nson pain\n", "lone.txt": "son pain\n"})
    assert [record["language"] for record in Corpus(["fr.txt", "lone.txt"], per="line").top()] == ["fr", "fr", "en"]


@pytest.mark.parametrize("shard_size", [3_000, 1 << 20])
def test_file_language_does_not_depend_on_batch_boundaries(write_files, set_shard_size, shard_size):
    set_shard_size(shard_size)
    write_files({"a.txt": f"{SENTENCES['fr']}\n" * 900 + f"{SENTENCES['de']}\n" * 1200 + "son pain\n"})
    assert list(Corpus("a.txt", per="line").top())[-1]["language"] == "fr"


def test_language_option():
    assert count_text_terms("o gato", language="pt-BR") == {"gato": 1}
    with pytest.raises(UsageError, match="--language"):
        count_text_terms("qapla", language="klingon")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("und nicht " + "kettle " * 38, ["de"]),
        ("und nicht " + "kettle " * 39, ["en"]),
        ("und nicht auch aber " + "kettle " * 200, ["en"]),
        ("und nicht auch aber wenn " + "kettle " * 200, ["de"]),
        ("und nicht auch aber of which", ["de", "en"]),
        ("of the " * 5 + "und kettle nicht kettle auch", ["en", "de"]),
        ("of the " * 5 + ("kettle " * 6).join(["und ", "nicht ", "auch"]), ["en"]),
        ("海洋，风暴 " + "kettle " * 60, ["zh"]),
    ],
    ids=["5%", "below 5%", "four words", "five words", "two English words", "run", "no run", "clauses"],
)
def test_thresholds(text, expected):
    assert detect_languages(text) == expected


def test_line_needs_three_stop_words_to_override_its_file(write_files):
    write_files({"a.txt": f"{SENTENCES['fr']}\n" * 20 + "und nicht\nund nicht auch\n"})
    assert [record["language"] for record in Corpus("a.txt", per="line").top()][-2:] == ["fr", "de"]
