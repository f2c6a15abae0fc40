"""The whole chain: the vectorized analyzer against its components applied to the whole text."""

from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from support.analysis import TEXT, TEXTS, analyze_texts, create_chain, list_tokens
from support.api import count_terms

from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.registry import ANALYZERS


def tokenize_whole_text(text, chain):
    language = LANGUAGES[chain.config.language]
    for char_filter in chain.analyzer.char_filters:
        text = char_filter.apply(text, language, chain)
    return [token for token in chain.analyzer.tokenizer.tokenize(text, language, chain).split(" ") if token.strip("\n")]


@pytest.mark.parametrize("analyzer", ANALYZERS)
@settings(max_examples=250)
@given(text=TEXT, language=st.sampled_from(["en", "fr", "tr"]))
@example(text="'s'soak", language="en")
def test_pre_tokenizing_changes_no_token(analyzer, text, language):
    # Markup filters have no counterpart on the whole text.
    text = "text " + text.replace("<", "").replace("\\", "")
    tokens = list_tokens(analyze_texts(text, analyzer=analyzer, language=language))
    assert list(filter(None, tokens)) == tokenize_whole_text(text, create_chain(analyzer=analyzer, language=language))


@given(TEXTS, st.integers(1, 3))
@example(["ΟΔΟΣ.Α Α'Σ"], 1)
def test_sklearn_analyzer_equals_count_vectorizer(texts, max_length):
    analyze = CountVectorizer(ngram_range=(1, max_length)).build_analyzer()
    assert count_terms(texts, analyzer="sklearn", ngrams=(1, max_length)) == [Counter(analyze(text)) for text in texts]


def test_documents_of_several_languages_share_one_stream():
    stream = analyze_texts("The windows that we have", "Der Hund ist nicht mit den Windows", "")
    assert list_tokens(stream) == "The windows that we have Der Hund ist nicht mit den Windows".split()
    assert stream.offsets.tolist() == [0, 5, 12, 12]
    assert [stream.table.normalized_forms[stream.ids[index]].as_py() for index in (1, 11)] == ["window", "windows"]
