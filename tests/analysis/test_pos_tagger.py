import numpy as np
import pytest
from support.analysis import analyze_texts, list_tokens

from tfidf_cli.analysis.pos_tagger import tag_tokens
from tfidf_cli.analysis.pos_tags import PosTag


@pytest.mark.parametrize(
    ("language", "text", "tags", "expected"),
    [
        ("en", "Rockets of the Apollo program. Rockets", PosTag.PROPER, "Apollo"),
        ("en", "The GPU and GPUs of an iPhone, SHOUTING", PosTag.ACRONYM, "GPU GPUs"),
        ("en", "x 11 3.14 9001 0 007 123456", PosTag.NUMBER, "11 3.14 9001"),
        ("en", "few x 0 and 123456", PosTag.QUANTITY, "few 0 123456"),
        ("en", "vitamin D or a 2 β", PosTag.LETTER, "D a β"),
        ("en", "time-varying and varying", PosTag.ADJECTIVE, "time-varying"),
        ("en", "softly with Kimberly", PosTag.ADVERB, "softly"),
        ("en", "How To Destroy Things", PosTag.VERB, "Destroy"),
        ("de", "wir sehen Katzen in Berlin", PosTag.PROPER, ""),
        ("de", "schwarze Katzen der Europäischen Union", PosTag.PARTICIPLE | PosTag.ADJECTIVE, "schwarze Europäischen"),
        ("es", "cantar en Gibraltar", PosTag.VERB, "cantar"),
        ("tr", "Tablo Eklemek", PosTag.VERB, "Eklemek"),
        ("zh", "苹果，控制，肽", PosTag.GERUND, "控制"),
        ("zh", "蘋果，識別", PosTag.GERUND, "識別"),
        ("ru", "файл destroy", PosTag.VERB, "destroy"),
        ("en", "students читают", PosTag.VERB, "читают"),
    ],
)
def test_tags(language, text, tags, expected):
    stream = analyze_texts(text, language=language)
    assert np.array(list_tokens(stream))[tag_tokens(stream)[0].has(tags)].tolist() == expected.split()


def test_neighbors_end_at_punctuation_and_at_the_document():
    tokens, _ = tag_tokens(analyze_texts("red wine, goat", "cheese"))
    everything = np.ones(4, bool)
    assert tokens.follows(everything).tolist() == [False, True, False, False]
    assert tokens.precedes(everything).tolist() == [True, False, False, False]
