"""Direct access to the analysis chain, and a strategy for text that exercises its rules."""

import numpy as np
from hypothesis import strategies as st

from tfidf_cli.analysis.analyzer import analyze_batch
from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.config import AnalysisConfig
from tfidf_cli.analysis.lexicon import load_built_in_lexicon
from tfidf_cli.arrays.arrow import take, to_strings
from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.ingest.batch import DocumentBatch

FRAGMENTS = [
    *"oak Oak OAK elm the of I US İ ß ΟΔΟΣ Σ café cafe\u0301 ﬁr дуб 木星 猫 विज्ञान 7 42 x c++ c# 's n't _ l·l".split(),
    *"- . ' ’ , ; : / @ + # — … 。 ™ \u00ad \u00a0 \u200b \x1b[1m https://a.org/b?c=d ann@a.org www.a.de/b".split(" "),
    *"& &amp; &#39; &Eacute;".split(),
    *[" "] * 12,
    "\n",
    "\n\n",
]
TEXT = st.lists(st.sampled_from(FRAGMENTS) | st.characters(codec="utf-8", min_codepoint=1), max_size=25).map("".join)
TEXTS = st.lists(TEXT, min_size=1, max_size=8)


def create_chain(**options):
    return AnalysisChain(AnalysisConfig(**options), load_built_in_lexicon())


def create_batch(texts, **fields):
    lines = [f"{text}\n".encode() for text in texts]
    offsets = compute_offsets(np.array(list(map(len, lines)), int))
    return DocumentBatch(b"".join(lines), offsets, to_strings([""] * len(lines)), np.arange(len(lines)), **fields)


def analyze_texts(*texts, **options):
    return analyze_batch(create_batch(texts), create_chain(**options))


def list_tokens(stream):
    return take(stream.table.original_forms, stream.ids).to_pylist()
