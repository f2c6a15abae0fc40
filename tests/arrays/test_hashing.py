import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tfidf_cli.arrays import hashing
from tfidf_cli.arrays.arrow import to_strings
from tfidf_cli.arrays.hashing import dictionary_encode_by_sorting, dictionary_encode_short_spans, find_first_equal
from tfidf_cli.arrays.ragged import compute_offsets

# Strings that differ only in the middle have the same hash.
TEXTS = st.lists(st.text("abé", max_size=3) | st.text("ab", max_size=2).map("12345678{}12345678".format))


@given(TEXTS)
def test_dictionary_encode_by_sorting(texts):
    ids, distinct = dictionary_encode_by_sorting(to_strings(texts))
    assert distinct.to_pylist() == list(dict.fromkeys(texts))
    assert [distinct[index].as_py() for index in ids.tolist()] == texts


@given(st.lists(st.sampled_from([0, 1, 2, 2**63, 2**63 + 1, 2**64 - 1]), max_size=20))
def test_find_first_equal_separates_hashes_with_the_same_high_bits(hashes):
    assert find_first_equal(np.array(hashes, np.uint64)).tolist() == [hashes.index(value) for value in hashes]


@given(
    st.lists(
        st.text("abé\0", min_size=1, max_size=3) | st.text("ab", min_size=7, max_size=9) | st.text("abc", min_size=1)
    ),
    st.sampled_from([2, 16]),
)
def test_dictionary_encode_short_spans(monkeypatch, texts, table_bits):
    monkeypatch.setattr(hashing, "_TABLE_BITS", table_bits)
    monkeypatch.setattr(hashing, "_SPANS_PER_SLICE", 3)
    offsets = compute_offsets(np.array([len(text.encode()) for text in texts], int)).astype(np.int32)
    ids, distinct = dictionary_encode_short_spans("".join(texts).encode(), np.repeat(offsets, 2)[1:-1])
    assert sorted(distinct.to_pylist()) == sorted(set(texts))
    assert [distinct[index].as_py() for index in ids.tolist()] == texts
