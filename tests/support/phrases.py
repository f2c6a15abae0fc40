"""Helpers for the tests of phrases and tags."""

from support.analysis import analyze_texts

from tfidf_cli import Corpus
from tfidf_cli.analysis.noun_chunker import find_phrase_spans

REEFS = """Coral bleaching on shallow reefs

Coral bleaching is a response to marine heat waves. Marine heat waves were longer in the north, and coral bleaching
was worse there. A marine heat wave of six weeks is enough to harm a shallow reef.
"""


def create_corpus(texts, **options):
    return Corpus.from_texts(texts, **{"phrases": not options.get("tags"), "jobs": 1} | options)


def rank_phrases(texts, k=None, **options):
    """Return {term: keyword record} in rank order for each document."""
    records = create_corpus(texts, **options).top(k)
    return [{keyword["term"]: keyword for keyword in record["keywords"]} for record in records]


def count_phrases(text, **options):
    return {term: keyword["count"] for term, keyword in rank_phrases([text], **options)[0].items()}


def explain_phrase(term, *texts, **options):
    """Return the factors of `term` in the first document that has it."""
    return next(iter(create_corpus(texts, **options).explain(term)))


def list_spans(text, language="en"):
    """Return (text, "whole", "nested" or "other") for each mention, with a space between any two tokens."""
    spans = find_phrase_spans(analyze_texts(text, language=language))
    tokens = spans.stream.table.surface_forms.take(spans.stream.ids).to_pylist()
    columns = zip(spans.starts.tolist(), spans.lengths.tolist(), spans.is_whole, spans.is_nested, strict=True)
    return [
        (" ".join(tokens[start : start + length]), "whole" if is_whole else "nested" if is_nested else "other")
        for start, length, is_whole, is_nested in columns
    ]


def format_chunks(text, language="en"):
    return "|".join(span for span, span_type in list_spans(text, language) if span_type == "whole")
