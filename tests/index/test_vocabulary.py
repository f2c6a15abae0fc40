from support.api import count_text_terms, get_keyword_field

from tfidf_cli import Corpus


def test_surface_form_ties_go_to_the_normalized_form_then_to_code_point_order():
    assert count_text_terms("comets comet") == {"comet": 2}
    assert count_text_terms("studying studied", fold="stems") == {"studied": 2}


def test_one_surface_form_is_one_term_across_languages():
    english = "The windows and the windows that we have."
    swedish = "Det är inte bara windows och window som han har, men också windows och mycket mer."
    corpus = Corpus.from_texts([english, swedish])
    assert [record["df"] for record in corpus.terms() if record["term"].startswith("window")] == [2]
    assert [row["windows"] for row in get_keyword_field(corpus.top(), "count")] == [2, 3]
