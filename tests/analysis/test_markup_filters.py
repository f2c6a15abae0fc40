import pytest
from support.api import count_terms, count_text_terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("loud<br /><br/>fan<BR></span> <filename> <trace> br", "loud fan filename trace br"),
        ("<div class=\"post\"><a href=/x\n rel='nofollow' download>Sturdy</a> tripod</div>", "sturdy tripod"),
        ('<input disabled type=""text"">kettle', "kettle"),
        ("<!DOCTYPE html><style>p {color: red}</style>kettle", "kettle"),
        ("price <cost and size> weight", "price cost size weight"),
        ("C<table> OK<br>kettle", "table kettle"),
        ("=head1 Ships\n=format sails =item", "ships format sails item"),
        (".. code-block:: sails\n   :maxdepth: 2\n:py:func:`rig` note: `mast`", "sails rig note mast"),
        (r"$\alpha\rightarrow\Beta + \mathbb{R}^\star$ \frac{profit}{cost} \begin{align*} $\custom$", "profit cost"),
        (r"C:\times\data users\log", "times data users log"),
        ("@united @jet_blue: lost luggage @home", "lost luggage home"),
        ("[Music] music [APPLAUSE] <laughter> [note]", "music note"),
        ("Hi @bob comet\n@property", "comet property"),
    ],
)
def test_markup_is_removed_and_text_is_kept(text, expected):
    assert list(count_text_terms(text)) == expected.split()


def test_tag_does_not_extend_into_the_next_document():
    assert count_terms(["comet <moon size=", "large> star"]) == [
        {"comet": 1, "moon": 1, "size": 1},
        {"large": 1, "star": 1},
    ]


def test_tag_extends_across_scan_windows(set_shard_size):
    set_shard_size(200)
    assert count_text_terms("comet <img\n" + 'alt="hidden text"\n' * 10 + "> moon") == {"comet": 1, "moon": 1}
