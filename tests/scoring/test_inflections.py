import pytest
from support.phrases import explain_phrase, rank_phrases


@pytest.mark.parametrize("tags", [False, True])
@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ru", "В Москве. Москву. Москва. О Москве. Мост.", ["москва", "мост"]),
        ("ru", "Центрального банка. Центральный банк. Центральному банку. Мост.", ["центральный банк", "мост"]),
        ("tr", "Belgesi. Belgeyi. Belge. Belgelerle. Köprü.", ["belge", "köprü"]),
        ("ru", "Москве. Москва. Мост.", ["москва", "мост"]),
        ("tr", "Kitabı. Kitap. Kitapta. Köprü.", ["kitap", "köprü"]),
        ("tr", "Resmi. Resim. Resim. Köprü.", ["resim", "köprü"]),
        ("de", "Der künstlichen Intelligenz. Künstliche Intelligenz. Brücke.", ["künstliche intelligenz", "brücke"]),
    ],
)
def test_one_form_of_a_noun_is_listed_first(language, text, expected, tags):
    assert list(rank_phrases([text], 2, language=language, tags=tags)[0]) == expected


def test_forms_pool_their_mentions_but_keep_their_count():
    record = explain_phrase("москва", "Мост. Москве. Москву. Москва.", language="ru")
    assert (record["count"], record["whole"], record["position"]) == (1, 3, 1)
    assert record["word_score"] == pytest.approx(3 / 2)
    assert explain_phrase("россию", "Россию. Россия.", language="ru")["overlap"] == 0.001


def test_other_documents_are_not_pooled():
    texts = ["Он был в России, и это для нас не Россия.", "It is the connection of the connector."]
    assert explain_phrase("connection", *texts)["whole"] == 1
    assert explain_phrase("россия", *texts)["whole"] == 2


def test_scores_do_not_depend_on_the_displayed_case():
    lower, original = (
        [keyword["score"] for keyword in rank_phrases(["в России, для Россия, и россию"], case=case)[0].values()]
        for case in ("lower", "original")
    )
    assert lower == original
