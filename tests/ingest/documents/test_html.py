import pytest
from support.ingest import read_paragraphs

PROSE = " ".join(["comet"] * 40)


def test_inline_tags_join_and_blocks_break():
    page = (
        "<title>Sky</title><h1>The <b>com</b>et</h1>tail<ol><li>red<li>wine</ol>"
        "<table><tr><td>a b<td>c<table><td>d</table></table><button>e</button><button>f</button><p>g<br>h"
    )
    assert read_paragraphs("a.html", page) == "Sky|The comet|tail|red|wine|a b|c|d|e|f|g h".split("|")


@pytest.mark.parametrize(
    "markup",
    [
        *(f"<{tag}>junk</{tag}>" for tag in ("script", "style", "nav", "template", "noscript", "iframe", "dialog")),
        *(f"<div {attribute}>junk</div>" for attribute in ("role=navigation", "hidden", "style='DISPLAY: none'")),
        "<!-- junk --><img alt=junk src=junk><svg><title>junk</title></svg>",
        "<span aria-hidden=true>arrow_forward</span><span class=sr-only>Skip to content</span>",
        f"<span aria-hidden=true>{PROSE}</span>",
        "<div class=modal aria-hidden=true><p>junk</p></div>",
        "<div class=navigation><h3>Next</h3><a>Orbits of comets</a></div>",
        "<div class=navbar>Home About Products Pricing Contact</div>",
        "<div id=nav><a>Home</a> | <a>About us</a></div>",
    ],
)
def test_hidden_elements_and_navigation_are_removed(markup):
    assert read_paragraphs("a.html", f"{markup}<p>comet") == ["comet"]


@pytest.mark.parametrize(
    "page",
    [
        "<body style='display:none'>comet",
        "<div hidden><main>comet",
        "<nav><a href=x>home</a> | <ul><li><a>about</a></ul><p>comet",
        "<div><nav>comet</div><nav>junk</nav>",
        "<div role=navigation><a>home</a><p>comet",
        "<div class='page navigation'><article>comet</article></div>",
        "<div class='page navigation'><div class=navbar><a>home page</a></div><p>comet</div>",
        "<div id=root aria-hidden=true><h1>comet</h1></div>",
        "<section id=navigation>comet</section>",
        "<?xml version='1.0'?><html><script src='a.js'/><p>comet</p></html>",
        pytest.param("<div>" * 5000 + "comet<script>junk</script>", id="deep-script"),
        pytest.param("<ul><li>" * 5000 + "comet", id="deep-list"),
        pytest.param("<div id=nav>" * 100_000 + "comet", id="deep-navigation"),
    ],
)
def test_visible_text_is_kept(page):
    assert read_paragraphs("a.html", page) == ["comet"]


def test_long_text_in_a_wrapper_needs_no_paragraph_tag():
    assert read_paragraphs("a.html", f"<div class=navigation>{PROSE}</div>") == [PROSE]


@pytest.mark.parametrize("tag", ["main", "article"])
def test_chrome_outside_the_content_is_removed(tag):
    page = (
        f"<header>junk</header><aside><{tag}><header>title</header><p>body<footer>byline</footer></{tag}></aside>"
        "<p>comment</p><aside>junk</aside><div role=dialog>junk</div><dialog open>junk</dialog><footer>junk</footer>"
    )
    assert read_paragraphs("a.html", page) == ["title", "body", "byline", "comment"]


@pytest.mark.parametrize("article_count", [0, 2])
def test_chrome_is_kept_without_a_single_content_element(article_count):
    page = "<header>title</header>" + "<article>post</article>" * article_count
    assert read_paragraphs("a.html", page) == ["title", *["post"] * article_count]


def test_no_code_skips_blocks_only():
    page = "<p>run <code>make</code><pre>rustup update</pre>"
    assert read_paragraphs("a.html", page) == ["run make", "rustup update"]
    assert read_paragraphs("a.html", page, no_code=True) == ["run make"]


def test_footnote_number_is_separated():
    assert read_paragraphs("a.html", "comet<sup>1</sup> 2<sup>nd</sup>") == ["comet 1 2nd"]


@pytest.mark.parametrize("page", ["", "<frameset><frame src=a></frameset>"])
def test_page_without_a_body(page):
    assert read_paragraphs("a.html", page) == []


def test_input_separates_its_labels():
    assert read_paragraphs("a.html", "<label>name</label><input><label>city</label>") == ["name", "city"]
