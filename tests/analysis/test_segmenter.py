from support.api import count_text_terms

from tfidf_cli import Corpus
from tfidf_cli.analysis import segmenter


def test_traditional_chinese_is_segmented_like_simplified():
    assert count_text_terms("這個圖書館關於天文學的資料") == {"圖書館": 1, "天文學": 1, "資料": 1}


def test_textbook_example_keeps_its_subjects():
    result = Corpus.from_texts(["猫坐在我的床上", "狗坐在我的膝盖上"]).top(1)
    assert [record["keywords"][0]["term"] for record in result] == ["猫", "狗"]


def test_words_that_start_with_a_latin_letter():
    assert list(count_text_terms("医生做B超和x光，买T恤，用NET恤")) == ["医生", "b超", "x光", "t恤", "net"]


def test_japanese_and_thai_with_icu():
    assert {"図書館", "天文学"} <= count_text_terms("図書館で天文学の本を読みました。").keys()
    assert "หนังสือ" in count_text_terms("ห้องสมุดมีหนังสือ")


def test_missing_icu_is_reported(monkeypatch):
    monkeypatch.setattr(segmenter, "has_icu", lambda: False)
    corpus = Corpus.from_texts(["図書館でコンピューターを使いました。"])
    assert "pip install" in corpus.notes[0]
    assert {"図書館", "コンピューター"} <= {record["term"] for record in corpus.terms()}
    assert Corpus.from_texts(["图书馆"]).notes == []
