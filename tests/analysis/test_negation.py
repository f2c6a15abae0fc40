import pytest
from support.phrases import count_phrases, format_chunks, rank_phrases


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is not waterproof", "not waterproof"),
        ("It isn’t waterproof", "isn't waterproof"),
        ("The zip doesn't work", "zip|doesn't work"),
        ("It never arrived", "never arrived"),
        ("It no longer works", "no longer works"),
        ("Not at all comfortable", "not at all comfortable"),
        ("Not a good fit", "not a good fit"),
        ("Not water resistant", "not water resistant"),
        ("Not dishwasher safe", "not dishwasher safe"),
        ("Not properly sealed", "not properly sealed"),
        ("It won't charge phones", "won't charge|phones"),
        ("It is not only wool", "wool"),
        ("It is not a jacket", "jacket"),
        ("It is not Python", "python"),
        ("There is no signal", "signal"),
        ("Not at all very warm", ""),
        ("Wool or not. Cotton or not", "wool|cotton"),
    ],
)
def test_negated_spans(text, expected):
    assert format_chunks(text) == expected


def test_negation_is_no_mention_of_the_bare_word():
    counts = count_phrases("It is waterproof. It is not waterproof. It isn't waterproof. Not waterproof!")
    assert counts == {"not waterproof": 3, "waterproof": 1}


def test_never_is_a_term_of_its_own():
    assert count_phrases("It never arrived. It has not arrived.") == {"never arrived": 1, "not arrived": 1}


def test_groups_that_differ_only_in_negation():
    texts = ["The jacket is not waterproof."] * 4 + ["The jacket is waterproof."] * 4
    assert [list(terms) for terms in rank_phrases(texts, 1, groups=list("11115555"))] == [
        ["not waterproof"],
        ["waterproof"],
    ]
