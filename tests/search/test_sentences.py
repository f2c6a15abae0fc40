"""Sentence segmentation. In each case, ¦ marks the expected boundaries."""

from itertools import pairwise

import pytest

from tfidf_cli.search.sentences import find_sentence_offsets


@pytest.mark.parametrize(
    "marked_text",
    [
        "Storms pass.¦ Reefs recover!¦ Why?¦ Nobody knows",
        "great sound.¦ battery died!!!¦ never again",
        "It costs 3.50 at example.com today.¦ Version 2.1.¦ Next",
        "Dr. Smith met Mrs. J. R. Jones, e.g. in the U.S. Senate at 3 p.m. on Monday.¦ Fine",
        "See Fig. 2 and No. 5, approx. Tuesday.¦ I said no.¦ Really",
        "They sell pens, ink, etc.¦ The shop needs vitamin D.¦ It is dark",
        'She asked "Why?" and left.¦ He said "Stop."¦ Rain fell (a lot.)¦ Later',
        "Well... maybe not...¦ Batteries die… slowly…¦ Done",
        "The probe reached\nJupiter after a long,\ndark flight.¦\nScientists cheered",
        "Title¦\n\nText without a stop¦\nThe next line",
        "Title¦\n=====¦\nBody text",
        "Parts:¦\n- ¦a fan¦\n* ¦a belt¦\n12. ¦a cable",
        "Battery died¦\nScreen cracked¦\nDelivery late",
        "Ann: my printer jams¦\nBob: which one¦\n2026-01-15 restarted",
        "Loud¦<br />¦and clear",
        "猫坐在床上。¦狗说：“好！”¦为什么?¦不知道",
        "Er kam am 3. Mai, z. B. mit Prof. Weber.¦ Danach ging er",
        "यह घर है।¦ वह पेड़ है",
        "لماذا؟¦ لا أعرف",
    ],
)
def test_boundaries(marked_text):
    text = "\n" + marked_text.replace("¦", "") + "\n"
    sentences = [text[start:end].strip() for start, end in pairwise(find_sentence_offsets(text)[0])]
    assert list(filter(None, sentences)) == [sentence.strip() for sentence in marked_text.split("¦")]
