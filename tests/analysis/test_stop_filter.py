import pytest
from support.analysis import create_chain
from support.api import count_text_terms

from tfidf_cli.analysis.stop_filter import find_stop_languages

ENGLISH = "The war is over, and all of the people that we know were there at the time. "


def test_english_list_keeps_possible_subjects():
    assert count_text_terms("We've a system; it doesn't fire the computer") == {"system": 1, "fire": 1, "computer": 1}


def test_no_stop_words():
    assert count_text_terms("the comet", no_stop_words=True) == {"the": 1, "comet": 1}
    assert {"ist", "the"} <= count_text_terms(ENGLISH + "Sie ist nicht mit der Katze", no_stop_words=True).keys()


def test_additions_to_the_stopwords_iso_lists():
    assert count_text_terms("Не можна записати на диск, щоб", language="uk") == {"записати": 1, "диск": 1}
    assert count_text_terms("pescarii și marinarii şi", language="ro") == {"pescarii": 1, "marinarii": 1}


def test_other_scripts_use_their_default_language():
    assert count_text_terms("harbour потому гавань 是不是 這個", language="en") == {"harbour": 1, "гавань": 1}


def test_stop_words_of_both_languages_are_removed():
    text = "El coste de la obra de la sala de la biblioteca de la ciudad. We are proud of what they did."
    assert list(count_text_terms(text)) == ["coste", "obra", "sala", "biblioteca", "ciudad", "proud"]


def test_english_homograph_is_stopped_only_in_the_foreign_passage():
    actual = count_text_terms(ENGLISH + "Die Katze ist nicht in der Tasche, und sie war müde.")
    assert actual == {"war": 1, "people": 1, "time": 1, "katze": 1, "tasche": 1, "müde": 1}


def test_elisions_of_a_secondary_language_are_split():
    actual = count_text_terms(ENGLISH * 2 + "C'est l'option d'un homme qui est dans une maison avec nous.")
    assert list(actual) == ["war", "people", "time", "option", "homme", "maison"]


def test_find_stop_languages():
    chain = create_chain()
    assert find_stop_languages("Nicht", ["en", "de"], chain) == ["de"]
    assert find_stop_languages("the", ["de"], chain) == ["en"]
    assert find_stop_languages("потому", ["en"], chain) == ["ru"]
    assert find_stop_languages("comet", ["en", "de"], chain) == []


@pytest.mark.parametrize(("distance", "is_stopped"), [(6, True), (7, False)])
def test_homograph_window(distance, is_stopped):
    text = "of the " * 9 + "sie ist nicht auch " + "kettle " * (distance - 1) + "war"
    assert ("war" not in count_text_terms(text)) == is_stopped
