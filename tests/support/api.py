"""Shortcuts for the keywords that the API returns."""

from tfidf_cli import Corpus


def get_keyword_field(result, field):
    """Return, for each document, {term: field} in rank order."""
    return [{word["term"]: word[field] for word in record["keywords"]} for record in result]


def compute_scores(texts, **options):
    return get_keyword_field(Corpus.from_texts(texts, **options).top(None), "score")


def count_terms(texts, **options):
    return get_keyword_field(Corpus.from_texts(texts, **options).top(None), "count")


def count_text_terms(text, **options):
    return count_terms([text], **options)[0]
