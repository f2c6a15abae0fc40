"""Time one library call on a list of strings: api_calls.py CALL DIRECTORY_OR_LINES_FILE

The call's duration in seconds is the last line of standard error. A warm-up call excludes the imports from it.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from peers import K, read_texts


def call_top(texts: list[str]) -> object:
    from tfidf_cli import Corpus

    return Corpus.from_texts(texts).top(k=K).to_arrow()


def call_matrix(texts: list[str]) -> object:
    from tfidf_cli import Corpus

    return Corpus.from_texts(texts).matrix().to_scipy()


def call_vectorizer(texts: list[str]) -> object:
    from tfidf_cli.sklearn import Vectorizer

    return Vectorizer().fit_transform(texts)


def call_tfidf_vectorizer(texts: list[str]) -> object:
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer().fit_transform(texts)


CALLS: dict[str, Callable[[list[str]], object]] = {
    "top": call_top,
    "matrix": call_matrix,
    "Vectorizer": call_vectorizer,
    "TfidfVectorizer": call_tfidf_vectorizer,
}

if __name__ == "__main__":
    call, texts = CALLS[sys.argv[1]], read_texts(Path(sys.argv[2]))
    call(["red wine", "goat cheese"])
    start = time.perf_counter()
    call(texts)
    print(time.perf_counter() - start, file=sys.stderr)
