from hypothesis import given
from hypothesis import strategies as st

from tfidf_cli.arrays.arrow import argsort_strings, is_ascii, look_up, to_strings, transform_lines

TEXTS = st.lists(st.text("abß猫", max_size=3))


@given(st.lists(st.sampled_from("abcé"), max_size=3), st.lists(st.sampled_from("bcdefgé"), max_size=40))
def test_look_up_finds_the_first_index(values, table):
    expected = [table.index(value) if value in table else -1 for value in values]
    assert look_up(to_strings(values), to_strings(table)).tolist() == expected


@given(TEXTS, st.integers(0, 2))
def test_string_operations_on_a_slice(texts, start):
    strings, texts = to_strings(texts)[start:], texts[start:]
    assert transform_lines(strings, str.upper).to_pylist() == [text.upper() for text in texts]
    assert is_ascii(strings).tolist() == [text.isascii() for text in texts]
    assert [texts[index] for index in argsort_strings(strings)] == sorted(texts)
