from itertools import compress

import numpy as np
from support.analysis import analyze_texts, create_batch, create_chain, list_tokens

from tfidf_cli.analysis.analyzer import analyze_batch


def test_adjacency():
    stream = analyze_texts("a b\nc, d \n\ne\u00a0f", "g h")
    assert list(compress(list_tokens(stream), stream.is_adjacent)) == ["b", "c", "f", "h"]


def test_sentence_starts():
    stream = analyze_texts("a b, c (d). e: f\ng ¿h", "i")
    assert list(filter(None, compress(list_tokens(stream), stream.is_sentence_start))) == [*"aefghi"]


def test_source_offsets_are_those_of_the_pre_token():
    assert analyze_texts("é oak's elm", "fir").source_offsets.tolist() == [0, 3, 3, 9, 13]


def test_positions_count_stop_words_but_not_punctuation():
    stream = analyze_texts("oak™ of ¿the elm", "fir's ash")
    indices = np.flatnonzero(np.isin(list_tokens(stream), ["oak", "elm", "fir", "ash"]))
    assert stream.compute_positions(indices, np.array([0, 2, 4])).tolist() == [0, 3, 0, 1]


def test_counted_range_excludes_the_overlap():
    stream = analyze_batch(create_batch(["oak elm™ fir ash"], counted_span=(2, 14)), create_chain())
    assert [list_tokens(stream)[index] for index in stream.counted_range] == ["elm", "", "fir"]
    assert stream.token_count == 2
