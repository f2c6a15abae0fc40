import unicodedata

import pytest
from support.api import count_text_terms


@pytest.mark.parametrize(
    "text",
    [
        "1,000 3.14 21st 1990s 10kb 0xff 1e-9 ½ x é x0 μm",
        "2024-01-05T17:38:20.123Z 550e8400-e29b-41d4-a716-446655440000 f32a9c1 07ca 00-1a-2b-3c-4d-5e",
        "iVBORw0KGgoAAAANSUhEUg1AAAAEAAAABCAYAAAAfFcSJ",
        "z" * 101,
        "性 个 器",
    ],
)
def test_dropped_tokens(text):
    assert count_text_terms(text) == {}


@pytest.mark.parametrize(
    "token", ["mp3", "3d", "ed25519", "x86_64", "sha256sum", "a330-200f", "f32a9c", "y" * 100, "猫", "貓"]
)
def test_kept_tokens(token):
    assert count_text_terms(token) == {token: 1}


def test_numbers_of_every_script_are_dropped():
    digits = [character for character in map(chr, range(0x10000)) if unicodedata.category(character) == "Nd"]
    assert count_text_terms(" ".join(digit * 3 for digit in digits[::10]), language="en") == {}
