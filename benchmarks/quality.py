"""Score the installed `tfidf`, or a peer, against keys that people chose.

    quality.py SET.jsonl... [--peer NAME [--ngrams N] [--min-df N]] [-- TOP OPTIONS]

A set has one {"text", "keys"} object per line, and is English unless its name starts with a language code, as in
fr-news. Keys and keywords are lower-cased, split into runs of letters and digits, and stemmed. Precision divides by k,
a duplicate after stemming occupies a rank, and keys that are absent from the text still count. Figures are means over
documents, in percent. The tuning half is the documents at even indices (0, 2, ...), and the rest are held out.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache, partial
from itertools import combinations
from pathlib import Path

import numpy as np
import Stemmer

from tfidf_cli.arrays.types import Floats

K = 10
REPETITION_K = 5
STEMMERS = {"en": "porter", "de": "german", "es": "spanish", "fr": "french", "pt": "portuguese", "ru": "russian"}
FUNCTION_WORDS = {
    "en": "a an and are as at be by for from in into is it its not of on or s that the their this to was with",
    "de": "der die das des und für fuer mit von in",
    "es": "de del la el los las y para con en",
    "fr": "à au aux d de des du en et l la le les par plus pour sur un une",
    "pt": "a à ao as com da das de do dos e em na no o os para por um uma",
    "ru": "в и на по с о",
}

type Keywords = list[list[str]]
type Extractor = Callable[[list[str], str], Keywords]


@cache
def stem_phrase(phrase: str, language: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W_]+", phrase.lower())
    return tuple(Stemmer.Stemmer(STEMMERS[language]).stemWords(words)) if language in STEMMERS else ("".join(words),)


def compute_f1(keywords: list[str], keys: list[str], language: str) -> float:
    gold = {stem_phrase(key, language) for key in keys} - {()}
    return 2 * len({stem_phrase(keyword, language) for keyword in keywords[:K]} & gold) / (K + len(gold))


def compute_word_precision(keywords: list[str], keys: list[str], language: str) -> float:
    """Return the share of the top `K` keywords whose words all occur in some key."""
    gold = {word for key in keys for word in stem_phrase(key, language)}
    gold -= set(stem_phrase(FUNCTION_WORDS.get(language, ""), language))
    stemmed = {stem_phrase(keyword, language) for keyword in keywords[:K]}
    return sum(bool(words) and gold.issuperset(words) for words in stemmed) / K


def has_repetition(keywords: list[str], keys: list[str], language: str) -> float:
    """Return 1 if one of the top `REPETITION_K` keywords has only words of a higher-ranked one, else 0."""
    pairs = combinations(keywords[:REPETITION_K], 2)
    if language not in STEMMERS:
        return any(lower in higher for higher, lower in pairs)
    return any(set(stem_phrase(lower, language)) <= set(stem_phrase(higher, language)) for higher, lower in pairs)


def run_tfidf(texts: list[str], language: str, *, options: list[str]) -> Keywords:
    """Run `tfidf top` on a directory with one file per text. It detects the language itself."""
    with tempfile.TemporaryDirectory() as directory:
        for index, text in enumerate(texts):
            Path(directory, f"{index:05}.txt").write_text(text, "utf-8")
        output = subprocess.check_output(["tfidf", "top", "-k", str(K), "-f", "json", *options, directory])
    return [[keyword["term"] for keyword in record["keywords"]] for record in json.loads(output)]


def run_yake(texts: list[str], language: str, *, ngrams: int, min_df: int) -> Keywords:
    from yake_rust import Yake

    extractor = Yake(language=language, ngrams=ngrams)
    return [[keyword for keyword, _ in extractor.get_n_best(text, n=K)] for text in texts]


def run_scikit_learn(texts: list[str], language: str, *, ngrams: int, min_df: int) -> Keywords:
    import stopwordsiso
    from sklearn.feature_extraction.text import TfidfVectorizer

    stop_words = "english" if language == "en" else sorted(stopwordsiso.stopwords(language))
    vectorizer = TfidfVectorizer(stop_words=stop_words, ngram_range=(1, ngrams), min_df=min_df)
    matrix = vectorizer.fit_transform(texts)
    terms = vectorizer.get_feature_names_out()
    return [terms[row.indices[np.argsort(-row.data, kind="stable")[:K]]].tolist() for row in matrix]


def run_jieba(texts: list[str], language: str, *, ngrams: int, min_df: int) -> Keywords:
    from jieba.analyse import extract_tags  # type: ignore[import-untyped]

    return [extract_tags(text, K) for text in texts]


PEERS = {"yake-rust": run_yake, "scikit-learn": run_scikit_learn, "jieba": run_jieba}
METRICS = {
    f"F1@{K}": compute_f1,
    f"word precision@{K}": compute_word_precision,
    f"repetition@{REPETITION_K}": has_repetition,
}


def score_set(path: Path, extract_keywords: Extractor) -> Floats:
    """Return each of `METRICS` over all documents, the tuning half and the held-out half."""
    prefix = path.stem.split("-")[0]
    language = prefix if len(prefix) == 2 else "en"
    documents = [json.loads(line) for line in path.read_bytes().splitlines()]
    keywords = extract_keywords([document["text"] for document in documents], language)
    pairs = list(zip(keywords, (document["keys"] for document in documents), strict=True))
    values = [[metric(*pair, language) for pair in pairs] for metric in METRICS.values()]
    return 100 * np.array([np.mean(subset) for row in values for subset in (row, row[::2], row[1::2])])


def main(arguments: list[str]) -> None:
    separator_index = arguments.index("--") if "--" in arguments else len(arguments)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--peer", choices=PEERS)
    parser.add_argument("--ngrams", type=int, default=1, help="the peer's maximum number of words per keyword")
    parser.add_argument("--min-df", type=int, default=1, help="scikit-learn's min_df")
    options = parser.parse_args(arguments[:separator_index])
    extract_keywords: Extractor = partial(run_tfidf, options=arguments[separator_index + 1 :])
    if options.peer:
        extract_keywords = partial(PEERS[options.peer], ngrams=options.ngrams, min_df=options.min_df)
    results = {path.stem: score_set(path, extract_keywords) for path in options.sets}
    results["mean"] = np.mean(list(results.values()), axis=0)
    print(f"{'':14}" + "".join(f"{name:>27}" for name in METRICS))
    print(f"{'':14}" + f"{'all':>9}{'tuning':>9}{'held out':>9}" * len(METRICS))
    for name, figures in results.items():
        print(f"{name:14}" + "".join(f"{figure:9.1f}" for figure in figures))


if __name__ == "__main__":
    main(sys.argv[1:])
