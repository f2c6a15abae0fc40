import unicodedata

import pytest
from support.api import count_text_terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fjord FJORD ｆｊｏｒｄ fj\u00adord", {"fjord": 4}),
        (unicodedata.normalize("NFD", "NAÏVE") + " naïve naive", {"naïve": 2, "naive": 1}),
        ("e\ufb03cient efficient", {"efficient": 2}),
        ("Straße STRASSE Straße", {"straße": 3}),
        ("ΟΔΟΣ οδος", {"οδος": 2}),
        ("Acme™ Acme® theory¹ CO₂", {"acme": 2, "theory": 1, "co2": 1}),
        ("col·lecció COL·LECCIÓ coŀlecció home·shop", {"col·lecció": 3, "home": 1, "shop": 1}),
    ],
)
def test_equivalent_spellings_are_one_term(text, expected):
    assert count_text_terms(text, language="en") == expected


def test_turkish_case_conversion():
    assert count_text_terms("ILIK ılık İPEK ipek", language="tr") == {"ılık": 2, "ipek": 2}
    assert count_text_terms("ILIK İPEK ipek") == {"ilik": 1, "ipek": 2}
