"""The HTML report, from the command line to Chromium and Firefox."""

import base64
import csv
import io
import os
import shutil
from pathlib import Path

import pypdfium2
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait
from support.reports import build_top_report, render

MARKUP = ["</script><script>alert(1)</script>", "<!--<script>", "<img/src=x/onerror=alert(1)>", "\"'\\&amp;{{7*7}}"]
FILES = {
    "cache/docs/cache.txt": "rose garden",
    "cache/docs/space/comets.txt": "comet comet orbit café",
    "cache/docs/space/moons.txt": "orbit orbit cometary cache",
    "cache/docs/the.txt": "the",
}
REVIEWS = [
    ("stars", "date", "review"),
    ("10", "2026-12-05", "Bright screen."),
    ("1", "2026-01-15", "The box was fine. Both batteries died!"),
    ("1", "2026-01-20", "Weak battery."),
    ("1", "2026-02-01", "Late delivery."),
    ("", "", "Late again."),
    ("4.5", "2026-02-11", "The battery is fine."),
    ("4.25", "2026-12-01", "Fine screen."),
]
GROUP_OPTIONS = "reviews.csv --text review --group-by stars"

# Runs before the page's own script.
ERROR_RECORDER = """() => {
  window.pageErrors = [];
  for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
    addEventListener(type, (event) => pageErrors.push(`${type} ${event.message ?? event.blockedURI}`));
  }
}"""


def find_program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"the browser tests need {names[0]} on the PATH")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def driver(request):
    if request.param == "chromium":
        options, service = webdriver.ChromeOptions(), webdriver.ChromeService(find_program("chromedriver"))
        options.binary_location = find_program("chromium", "chromium-browser", "google-chrome")
        # Chromium's sandbox does not start as root, as in a container.
        for argument in ["--headless", *["--no-sandbox"] * (os.name == "posix" and os.geteuid() == 0)]:
            options.add_argument(argument)
    else:
        options, service = webdriver.FirefoxOptions(), webdriver.FirefoxService(find_program("geckodriver"))
        options.binary_location = find_program("firefox-esr", "firefox")
        options.add_argument("-headless")
    options.enable_bidi = True
    with (webdriver.Chrome if request.param == "chromium" else webdriver.Firefox)(options, service) as driver:
        driver.script.add_preload_script(ERROR_RECORDER)
        yield driver


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.evaluate = driver.execute_script

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def get_values(self, selector, expression):
        return self.evaluate(f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})", selector)

    def get_texts(self, selector):
        """Return the text of the visible elements that match `selector`."""
        texts = self.get_values(selector, "e.checkVisibility() ? e.textContent : null")
        return [text for text in texts if text is not None]

    def get_names(self):
        return self.get_texts("article .name")

    def get_focused_value(self):
        return self.evaluate("return document.activeElement.value ?? document.activeElement.id")

    def set_filter(self, text):
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.evaluate(script, self.find("#filter"), text)

    def set_width(self, width):
        viewport = {"width": width, "height": 800}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=viewport)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def wait_until(self, condition):
        WebDriverWait(self.driver, 30, poll_frequency=0.05).until(lambda _: condition())

    def print_to_text(self):
        with pypdfium2.PdfDocument(base64.b64decode(self.driver.print_page())) as pdf:
            return " ".join(word for page in pdf for word in page.get_textpage().get_text_bounded().split())


def format_csv(rows):
    csv.writer(stream := io.StringIO()).writerows(rows)
    return stream.getvalue()


@pytest.fixture
def open_report(driver, run_cli, write_files):
    """Run `top` and open its report. The test fails on a script error, a policy violation or a network request."""
    page = Page(driver)

    def open_page(options, files=None, *arguments):
        write_files(files or FILES | {"reviews.csv": format_csv(REVIEWS)})
        assert run_cli(f"top {options} -o report.html", *arguments).code == 0
        page.set_width(1400)
        driver.get(Path("report.html").absolute().as_uri())
        return page

    yield open_page
    assert page.evaluate("return [...pageErrors, ...performance.getEntriesByType('resource').map(r => r.name)]") == []


def test_source_contains_no_user_markup():
    source = render(build_top_report([(text, [(text, 1.0)]) for text in MARKUP], settings={"text": MARKUP[0]}), "html")
    assert (source.count("<script"), source.count("</script"), source.count("<img")) == (4, 4, 0)


def test_title_names_the_data_and_themes_come_first(open_report):
    page = open_report(GROUP_OPTIONS)
    assert page.driver.title == "Keywords in reviews.csv: 7 rows in 5 groups, by stars"
    assert page.get_texts("h2") == ["Common themes", "What sets each group apart"]
    assert page.get_texts("#themes button")[:2] == ["battery 3 of 7 rows", "fine 3 of 7 rows"]
    assert "keyness" in page.get_texts("footer dd")


def test_groups_have_labels_and_sizes_in_natural_order(open_report):
    assert open_report(GROUP_OPTIONS).get_texts("article h3") == [
        *("stars: 1, 3 rows", "stars: 4.25, 1 row", "stars: 4.5, 1 row"),
        *("stars: 10, 1 row", "stars: (no value), 1 row"),
    ]


def test_support_is_visible_on_a_phone_and_on_paper(open_report):
    page = open_report(f"{GROUP_OPTIONS} --examples 1")
    page.set_width(400)
    assert "battery 2 of 3 rows" in page.get_texts("article button")
    assert page.evaluate("return document.documentElement.scrollWidth") <= 400
    printed = page.print_to_text()
    assert all(text in printed for text in ["stars: 1, 3 rows", "2 of 3 rows", "Late delivery."])
    assert "Filter" not in printed


def test_selection_shows_examples_and_the_share_in_every_group(open_report):
    page = open_report(f"{GROUP_OPTIONS} --examples 3")
    page.find("article button[value=battery]").click()
    assert page.get_texts("#detail h2") == ["battery Occurs in 3 of 7 rows (43%)"]
    assert page.get_texts("#detail li")[:3] == [
        *("stars: 1 67% 2 of 3 rows", "stars: 4.25 0% 0 of 1 row", "stars: 4.5 100% 1 of 1 row")
    ]
    assert page.get_values("#detail .bar", "Math.round(parseFloat(e.style.width))") == [67, 0, 100, 0, 0]
    assert sorted(page.get_texts("#detail blockquote p")) == [
        "Both batteries died!",
        "The battery is fine.",
        "Weak battery.",
    ]
    assert sorted(page.get_texts("#detail mark")) == ["batteries", "battery", "battery"]
    assert page.get_texts("#detail cite")[-1] == "stars: 4.5reviews.csv:6"
    assert page.get_names() == ["1", "4.5"]


def test_theme_has_examples_from_the_whole_corpus(open_report):
    page = open_report(f"{GROUP_OPTIONS} --examples 3 -k 1")
    assert {term.lower() for term in page.get_texts("#themes .term")} == {"battery", "fine", "late", "screen"}
    page.find("#themes button[value=fine]").click()
    assert sorted(page.get_texts("#detail cite")) == ["reviews.csv:2", "reviews.csv:6", "reviews.csv:7"]


def test_periods_are_in_date_order_and_have_a_trend_on_a_time_axis(open_report):
    page = open_report("reviews.csv --text review --group-by date:month")
    assert page.get_texts("article h3")[:3] == [
        "date: 2026-01, 2 rows",
        "date: 2026-02, 2 rows",
        "date: 2026-12, 2 rows",
    ]
    page.find("#themes button[value=battery]").click()
    points = page.get_values("circle", "['cx', 'cy'].map(name => Math.round(parseFloat(e.getAttribute(name))))")
    assert points == [[0, 0], [9, 50], [100, 100]]
    assert page.get_texts("svg .share") == ["100%", "50%"]


def test_document_cards_show_scores_and_other_listings(open_report):
    page = open_report("cache --formula raw --idf none")
    assert page.get_texts("article:nth-child(2) button") == ["comet 2.00", "orbit+1 1.00", "café 1.00"]
    assert page.get_values("article:nth-child(2) .bar", "e.style.width") == ["100%", "50%", "50%"]
    page.find("article button[value=comet]").click()
    assert page.get_names() == ["comets.txt"]


def test_filter_matches_as_the_analysis_does(open_report):
    texts = {
        "en": "The dependencies and the dependencies of a dependency are in the library.",
        "zh": "机器在工作。我们喜欢学习。",
        "tr": "Bu ışık çok güzel ve bir o kadar da parlak.",
        "ar": "هذا هو أحمد في المدرسة",
        "de": "Die Straße und das Café",
    }
    page = open_report("docs", {f"docs/{name}.txt": text for name, text in texts.items()})
    queries = {
        "dependency": "en",
        "libraries": "en",
        "机器学习": "zh",
        "IŞIK": "tr",
        "احمد": "ar",
        "STRASSE cafe": "de",
    }
    for text, name in queries.items():
        page.set_filter(text)
        assert page.get_names() == [f"{name}.txt"], text
    page.set_filter("library (.*")
    assert page.get_texts("#status") == [
        "0 of 5 documents match “library (.*”. The filter covers only names and listed keywords, not the full text."
    ]


def test_common_prefix_is_shown_once_and_keyword_matches_come_first(open_report):
    page = open_report("cache")
    assert page.find("body").text.count("cache/docs/") == 1
    assert page.get_texts(".directory") == ["space/", "space/"]
    page.set_filter("cache")
    assert (page.get_names(), page.get_texts(".match .term")) == (["moons.txt", "cache.txt"], ["cache"])
    page.set_filter("docs")
    assert page.get_names() == []


def test_state_survives_reload_back_and_forward(open_report):
    page = open_report("cache")
    page.find("#filter").send_keys("space")
    page.find("article button[value=cometary]").click()
    assert page.driver.current_url.endswith("#filter=space&keyword=cometary&card=3")
    page.driver.refresh()
    assert (page.get_texts("#detail h2 bdi"), page.get_names()) == (["cometary"], ["moons.txt"])
    for navigate, filter_text, card_count in [("back", "space", 2), ("back", "", 4), ("forward", "space", 2)]:
        getattr(page.driver, navigate)()
        page.wait_until(lambda expected=card_count: len(page.get_names()) == expected)
        assert page.find("#filter").get_property("value") == filter_text


def test_unknown_fragment_shows_the_overview(open_report):
    page = open_report("cache")
    page.driver.get(page.driver.current_url + "#keyword=%E0missing&card=x")
    page.driver.refresh()
    assert len(page.get_names()) == 4


def test_double_click_selects_once(open_report):
    page = open_report("cache")
    # The second click lands on the next view, so every keyword of a card is tried.
    for term in ["comet", "café", "orbit"]:
        ActionChains(page.driver).double_click(page.find(f"article button[value={term}]")).perform()
        assert (page.get_texts("#detail h2 bdi"), page.evaluate("return String(getSelection())")) == ([term], "")
        page.driver.back()
        page.wait_until(lambda: not page.get_texts("#detail"))


def test_id_is_not_split_like_a_path_and_kept_columns_are_shown(open_report):
    rows = [("id", "owner", "text"), ("Q1/Q2 results.v2", "Ann", "comet"), ("Q1/Q3", "Bob", "moon")]
    page = open_report("a.csv --text text --id id --keep-column owner", {"a.csv": format_csv(rows)})
    assert (page.get_names(), page.get_texts(".directory, #prefix")) == (["Q1/Q2 results.v2", "Q1/Q3"], [])
    assert page.get_texts("article dt, article dd") == ["owner", "Ann", "owner", "Bob"]


def test_keyboard_navigation(open_report):
    page = open_report("cache")
    page.press("/", "rose", Keys.TAB, "/", "space")
    assert (page.get_focused_value(), len(page.get_names())) == ("space", 2)
    for key, expected in [(Keys.TAB * 2, "comet"), (Keys.DOWN, "café"), (Keys.TAB, "orbit"), (Keys.ENTER, "detail")]:
        page.press(key)
        assert page.get_focused_value() == expected
    page.press(Keys.ESCAPE)
    page.wait_until(lambda: page.get_focused_value() == "orbit")
    page.press(Keys.ESCAPE)
    assert len(page.get_names()) == 4


def test_user_text_stays_text(open_report):
    rows = [(MARKUP[2], "text"), *((text, text) for text in MARKUP), ("a\u202eb", "__proto__ constructor")]
    options = "a.csv --text text --analyzer whitespace --examples 1 --group-by"
    page = open_report(f"{options} {MARKUP[2]}", {"a.csv": format_csv(rows)})
    assert set(page.get_names()) == {*MARKUP, "a\\u202eb"}
    assert page.driver.title.endswith(MARKUP[2])
    page.find("article button[value^='<!--']").click()
    assert page.get_texts("#detail blockquote p") == [MARKUP[1]]
    assert page.get_values("img, main script", "e.tagName") == []


def test_long_text_does_not_widen_a_phone(open_report):
    rows = [("g" * 200, "text"), ("n" * 300, "t" * 300)]
    page = open_report(
        f"a.csv --text text --analyzer whitespace --examples 1 --group-by {'g' * 200}", {"a.csv": format_csv(rows)}
    )
    page.set_width(360)
    page.find("article button").click()
    assert page.evaluate("return document.documentElement.scrollWidth") <= 360


def test_large_report_renders_incrementally_and_prints_every_match(open_report):
    lines = "".join(f"word{number % 100:02} common\n" for number in range(10_000))
    page = open_report("a.txt --per line", {"a.txt": lines})
    card_count = len(page.get_names())
    assert (card_count, page.get_texts("article h3")[0]) == (24, "line 1")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.wait_until(lambda: len(page.get_names()) > card_count)
    assert 0 <= page.get_values("#keys", "e.getBoundingClientRect().top")[0] < 100

    page.set_filter("word42")
    assert page.print_to_text().count("word42") == 101
    assert len(page.get_names()) < 100
