"""The book as a reader without a network has it: opened from its folder."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from autograder.authoring.one_file import one_file_notebook
from autograder.authoring.source import LessonSource
from autograder.cli import app
from autograder.model.course import BUNDLED, Course
from autograder.study.book import outputs
from autograder.study.book.build import TEMPLATES
from autograder.study.book.glossary import Glossary
from autograder.study.book.parts import pencil_form
from course.checking import Close, Labels, Lesson
from tests.browser import named_settings
from tests.browser.named_settings import NAMED

expect = pytest.importorskip("playwright.sync_api").expect
# One worker builds the book, and its first test waits for that.
pytestmark = [pytest.mark.xdist_group("book"), pytest.mark.timeout(1800)]

LESSONS = Course(BUNDLED).lessons()
PHONE = {"width": 390, "height": 800}
PROSE = """article => {
    const copy = article.cloneNode(true);
    copy.querySelectorAll("pre, code, script").forEach(code => code.remove());
    return copy.textContent;
}"""
# Each element that is cut off at the side, and whether a sign says so.
CUT = """() => [...document.querySelectorAll("article *")]
    .filter(e => /auto|scroll|hidden/.test(getComputedStyle(e).overflowX))
    .filter(e => e.clientWidth > 9 && e.scrollWidth > e.clientWidth + 1 && e.checkVisibility())
    .filter(e => !e.closest("mjx-assistive-mml"))
    .map(e => [e.textContent.slice(0, 80), !!e.nextElementSibling?.matches(".scrolls")])"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """The whole book, but of its frames only those that the text names."""
    pytest.importorskip("myst_nb", reason="the extra `book` is not installed")
    folder = tmp_path_factory.mktemp("reader")
    fewer = f"__import__('runpy').run_path({named_settings.__file__!r})['draw_only_those']()\n"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outputs, "RECORD", fewer + outputs.RECORD)
        patch.chdir(folder)
        CliRunner().invoke(app, ["site"], catch_exceptions=False)
    return folder / "site"


@pytest.fixture
def visit(page, site):
    """Opens a page with the network off. Any script error or missing file fails the test."""
    troubles = []
    page.context.set_offline(True)
    page.on("pageerror", lambda error: troubles.append(error.message))
    page.on("requestfailed", lambda r: "ABORTED" in r.failure or troubles.append(r.url))

    def opened(name):
        page.goto((site / (f"{name}/index.html" if name in LESSONS else f"{name}.html")).as_uri())
        page.evaluate(
            "async () => { await window.MathJax?.startup.promise; await document.fonts.ready }"
        )

    yield opened
    assert troubles == []


def read(site, name):
    return BeautifulSoup((site / name).read_text(encoding="utf-8"), "html.parser").article


def path_of(url):
    return Path(url2pathname(urlsplit(url).path))


def search(page, words):
    page.get_by_placeholder("Search").fill(words)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?*")
    return page.locator("#search-results a")


def move(figure, setting):
    """All at once, since this book lacks the frames on the way."""
    figure.evaluate(
        """(figure, setting) => {
            figure.querySelector("form").reset();
            for (const [label, stop] of Object.entries(setting)) {
                const control = figure.querySelector(`[aria-label="${label}"]`);
                const stops = control.dataset.stops
                    ? JSON.parse(control.dataset.stops) : [...control.options].map(o => o.text);
                if (!stops.includes(stop)) throw new Error(`${label} cannot reach ${stop}`);
                control.value = stops.indexOf(stop);
            }
            figure.dispatchEvent(new Event("input"));
        }""",
        setting,
    )


@pytest.mark.parametrize("name", ["index", "glossary", "notation", *LESSONS])
def test_a_page_is_light_and_whole_on_a_phone(page, visit, name):
    fetched = set()
    page.on("request", lambda request: fetched.add(request.url))
    page.set_viewport_size(PHONE)
    visit(name)
    assert sum(path_of(url).stat().st_size for url in fetched) < 2_000_000

    formulas = page.locator(".math").count()
    assert page.locator(".math mjx-container").count() == formulas
    assert formulas or name == "index"
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    assert "$" not in page.locator("article").evaluate(PROSE)
    assert page.locator("details[open]").count() == 0
    for url in set(page.locator("a[href]").evaluate_all("links => links.map(a => a.href)")):
        if url.startswith("file:"):
            text, place = path_of(url).read_text(encoding="utf-8"), urlsplit(url).fragment
            assert not place or f'id="{unquote(place)}"' in text, url

    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    loaded = """images => Promise.all(images.map(async image => {
        image.loading = "eager";
        await image.decode();
        return [image.getBoundingClientRect().width / image.naturalWidth, image.alt];
    }))"""
    for scale, alt in page.locator("article img").evaluate_all(loaded):
        assert scale > 0.45 and len(alt) > 30  # The picture that was drawn for a phone.
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.wait_for_function(f"({CUT})().every(([text, hasSign]) => hasSign)")

    page.set_viewport_size({"width": 1280, "height": 900})
    assert page.evaluate(CUT) == []


@pytest.mark.parametrize("name", LESSONS)
def test_each_figure_waits_and_then_reaches_the_settings_that_the_text_names(page, visit, name):
    visit(name)
    figures = page.locator(".moving").all()
    assert len(figures) == len(NAMED[name]) and sum(map(len, NAMED.values())) == 23
    for figure, settings in zip(figures, NAMED[name]):
        expect(figure).to_be_hidden()
        figure.locator("xpath=ancestor::details/summary").click()
        for setting, said in settings:
            move(figure, setting)
            picture = figure.locator("img")
            expect(picture).to_have_attribute("alt", re.compile(re.escape(said)))
            expect(picture).to_be_visible()


def test_a_slider_moves_by_keyboard_and_a_menu_by_choice(page, visit):
    visit("06_mixtures")
    figure = page.locator(".moving", has_text="components K")
    figure.locator("xpath=ancestor::details/summary").press("Enter")
    slider = figure.get_by_role("slider", name="components K")
    before = figure.locator("img").screenshot()
    slider.press("ArrowRight")
    expect(figure.get_by_alt_text("K = 3: BIC 2724.7")).to_be_visible()
    expect(slider).to_have_attribute("aria-valuetext", "3")
    assert figure.locator("img").screenshot() != before
    figure.get_by_role("slider", name="floor").press("Home")
    expect(figure.get_by_alt_text("K = 3: BIC 2714.1")).to_be_visible()

    visit("02_activity")
    page.get_by_text("I have guessed").first.click()
    page.get_by_role("combobox", name="feature").select_option(label="acc_y_mean")
    expect(page.get_by_alt_text("Training accuracy 0.48")).to_be_visible()


@pytest.mark.parametrize("name", LESSONS)
def test_a_chapter_has_every_output_and_asks_for_nothing_that_needs_a_kernel(site, name):
    # The fixture `lesson` would move this test to another worker, to build the book again.
    lesson = LessonSource(Course(BUNDLED), name)
    article = read(site, f"{lesson.name}/index.html")
    cells = [c for c in nbformat.read(lesson.master_path, 4).cells if c.id not in lesson.exercises]
    stored = [output for c in cells if c.source != "progress()" for output in c.get("outputs", [])]
    alts = [o.metadata["image/png"]["alt"] for o in stored if "image/png" in o.get("data", {})]
    shown = [image["alt"] for image in article.select("img")]
    assert len(shown) == len(alts) and all(map(str.startswith, shown, alts))
    printed = [output for output in stored if output.output_type == "stream"]
    assert 0 < len(article.select(".output.stream")) == len(printed)

    text = " ".join(article.get_text().split())
    assert len(article.select("details.guess")) == text.count("Guess first")
    noise = r"Rubric|solutions_pkg|check\(|(hint|reveal|progress)\(|Shift\+Enter|Run All"
    assert re.findall(noise + r"|For reveal|click the hint|Cannot draw", text) == []
    for sentence in re.split(r"(?<=[.?]) (?=[A-Z])", text):
        assert "notebook" in sentence or not re.search(r"(new|add a|in a) cell", sentence)


def test_pencil_exercises_are_checked_on_the_page(page, visit):
    visit("01_fish")
    exercises = LessonSource(Course(BUNDLED), "01_fish").exercises
    by_hand = {name: exercise for name, exercise in exercises.items() if exercise.is_fixed}
    assert len(by_hand) == page.locator("form.pencil").count() == 5

    def verdict(name, *typed):
        form = page.locator("form.pencil", has_text=name)
        for box, text in zip(form.get_by_role("textbox").all(), [*typed, "", "", ""]):
            box.fill(str(text))
        box.press("Enter")
        return form.get_by_role("status").inner_text()

    for name, exercise in by_hand.items():
        assert verdict(name, *(f"{value:.3g}" for value in exercise.reference)).startswith("✓")
        for mistake in exercise.mistakes.values():
            assert verdict(name, *mistake.answer) == "✗ " + mistake.sentence.replace("`", "")
    assert "hand_priors[1] is still empty" in verdict("hand_priors", "2/7")
    assert "with a point" in verdict("hand_priors", "0,286", 1, 1)
    assert "does not know “<”" in verdict("hand_priors", "<b>", 1, 1)
    assert verdict("hand_priors", "2/7", "0.9", "28.6%").endswith("again at hand_priors[1].")
    assert verdict("hand_priors", "hand_priors = np.array([2 / 7, 3 / 7, 2 / 7])").startswith("✓")
    page.reload()
    expect(page.get_by_label("hand_priors[1]")).to_have_value("3 / 7")


@pytest.mark.parametrize(
    ("value", "same", "right", "wrong"),
    [
        (0.25, Close(), "1/4", "1/5"),
        (np.array([[2, -1], [0, 4]]), Close(), "[[2, −1], [0, 2**2]]", "[[2, 0], [-1, 4]]"),
        (["sea bass", "<b>"], Labels(), "['sea bass', \"<b>\"]", "[salmon, <b>]"),
    ],
)
def test_an_authors_own_values_are_checked_too(page, value, same, right, wrong):
    page.set_content(pencil_form(Lesson().value("v", value, hints=[], explanation="", same=same)))
    for script in ("calculator.js", "answers.js"):
        page.add_script_tag(path=TEMPLATES / "static" / script)
    for typed, mark in [(right, "✓"), (wrong, "✗")]:
        page.get_by_role("textbox").first.fill(typed)
        page.get_by_role("button", name="Check").click()
        expect(page.get_by_role("status")).to_contain_text(mark)


def test_the_boxes_calculate_as_python_does(page, visit):
    visit("01_fish")
    for text in ["-2**2", "2**-1", "2**3**2", "8 / 4 / 2", "1 - 2 - 3", "1e-3 * (.5 + 2.)"]:
        assert page.evaluate("text => calculate(text)", text) == pytest.approx(eval(text))
    density = "np.exp(-(0.82 − 0.74)² / (2 × 0.0208)) / sqrt(2 * np.pi * 0.0208)"
    assert page.evaluate("text => calculate(text)", density) == pytest.approx(2.371722)


def test_hints_open_one_at_a_time_and_the_answer_apart(page, visit):
    visit("01_fish")
    section = page.locator("section#exercise-8-bayes-rule")
    for number in (1, 2, 3):
        expect(section.locator(".hint > summary:visible")).to_have_count(number)
        expect(section.locator(".hint > p:visible")).to_have_count(number - 1)
        section.get_by_text(f"Hint {number} of 3").click()
    expect(section.locator(".answer pre")).to_be_hidden()
    section.get_by_text("Show the answer").click()
    expect(section.locator(".answer pre")).to_be_visible()
    expect(page.get_by_text("by far the largest standard deviation")).to_be_hidden()


@pytest.mark.parametrize(
    ("words", "landing"),
    [
        ("BIC", "Bayesian information criterion"),
        ("mahalanobis", "that role goes to the Mahalanobis distance"),
        ("What is a prior?", "Start before the camera has measured anything"),
        ("trawler", "A trawler brings in"),
        ("log_evidence", "Exercise 4: the log evidence"),
    ],
)
def test_search_lands_on_the_section(page, visit, words, landing):
    visit("index")
    search(page, words).first.click()
    expect(page.locator("article :is(p, h3)", has_text=landing).first).to_be_in_viewport()


def test_search_gives_no_answer_away_and_takes_words_as_text(page, visit):
    visit("index")
    expect(search(page, "<img src=x> (zebra")).to_have_count(0)
    expect(page.locator("#search-count")).to_have_text("No section has “<img src=x> (zebra”.")
    assert "by far the largest standard deviation" not in page.evaluate("JSON.stringify(BOOK)")


def test_every_term_and_symbol_has_its_link(site):
    listed = Glossary.of(Course(BUNDLED)).listed
    assert list(listed) == LESSONS
    glossary, notation = read(site, "glossary.html"), read(site, "notation.html")
    assert len(glossary.select("dd a")) == sum(len(each.terms) for each in listed.values())
    assert len(notation.select("dd a")) == sum(len(each.symbols) for each in listed.values())
    symbols = [term.get_text() for term in notation.select("dt")]
    meanings = {"h": 2, "J": 1, r"\lambda": 1, "T": 2, r"\theta": 1, "W": 2, "y": 2, "k": 3, "L": 2}
    for letter, count in meanings.items():
        assert sum(s.startswith((rf"\({letter}\)", rf"\({letter}_")) for s in symbols) == count


def test_the_notebook_downloads_from_disk(page, visit):
    visit("01_fish")
    expect(page.locator("#get-notebook")).to_contain_text("run its cells from the top")
    for _ in range(2):
        with page.expect_download() as download:
            page.get_by_role("link", name="Download 01_fish.ipynb").click()
        assert download.value.suggested_filename == "01_fish.ipynb"
    notebook = one_file_notebook(LessonSource(Course(BUNDLED), "01_fish"))
    assert download.value.path().read_bytes() == notebook


def test_the_keyboard_reaches_the_menu_on_a_phone(page, visit):
    def tab_to(name):
        for _ in range(12):
            page.keyboard.press("Tab")
            focus = page.evaluate("(e = document.activeElement).ariaLabel ?? e.textContent")
            if focus.strip() == name:
                return expect(page.locator(":focus")).to_be_in_viewport()
        pytest.fail(f"Tab does not reach {name}")

    page.set_viewport_size(PHONE)
    visit("index")
    tab_to("Menu")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Menu")).to_be_focused()
    page.keyboard.press("Space")
    tab_to("2. QDA on sensor data")
    page.keyboard.press("Enter")
    page.wait_for_url("**/02_activity/index.html")
