from itertools import compress

import pytest
from support.analysis import create_batch, create_chain
from support.api import count_text_terms

from tfidf_cli.analysis import pre_tokenizer
from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.pre_tokenizer import is_plain_word, pre_tokenize
from tfidf_cli.analysis.registry import ANALYZERS
from tfidf_cli.arrays.arrow import take, to_strings


def test_pre_tokens_and_their_offsets():
    batch = create_batch(["Oak. a-b -c 木星。oak", "", "see a://b?c=d, Oak"])
    pre_tokens = pre_tokenize(batch.data, batch.offsets, create_chain())
    expected = ["Oak", "a-b", "c", "木星", "oak", "see", "a://b?c=d", "Oak"]
    assert take(pre_tokens.distinct, pre_tokens.ids).to_pylist() == expected
    assert [batch.data[start:end].decode() for start, end in pre_tokens.span_offsets.reshape(-1, 2)] == expected
    assert (len(pre_tokens.distinct), pre_tokens.offsets.tolist()) == (7, [0, 5, 5, 8])


@pytest.mark.parametrize("analyzer", ANALYZERS)
@pytest.mark.parametrize("code", ["en", "tr", "fr"])
def test_no_component_changes_a_plain_word(analyzer, code):
    chain, language = create_chain(analyzer=analyzer), LANGUAGES[code]
    candidates = [f"{letter}a{letter}{letter}" for letter in map(chr, range(0x21, 0x3000))]
    plain_words = list(compress(candidates, is_plain_word(to_strings(candidates), chain.analyzer.tokenizer)))
    assert len(plain_words) > 500
    text = "\n".join(plain_words)
    for char_filter in chain.analyzer.char_filters:
        text = char_filter.apply(text, language, chain)
    assert chain.analyzer.tokenizer.tokenize(text, language, chain) == " \n ".join(plain_words)


def test_pre_token_longer_than_the_overlap_is_not_lost(set_shard_size, monkeypatch):
    set_shard_size(1000)
    monkeypatch.setattr(pre_tokenizer, "_MAX_UNCUT_BYTES", 1000)
    assert 9_900 < count_text_terms("comet•" * 10_000)["comet"] <= 10_000
