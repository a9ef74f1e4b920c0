"""The book as a reader without a network has it: opened from its folder."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest

from autograder.model.course import BUNDLED, Course

expect = pytest.importorskip("playwright.sync_api").expect

LESSONS = Course(BUNDLED).lessons()
PROSE = """article => {
    const copy = article.cloneNode(true);
    copy.querySelectorAll("pre, code").forEach(code => code.remove());
    return copy.textContent;
}"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """Built outside any course. It asks for `browser` so as to be skipped without one."""
    pytest.importorskip("myst_nb", reason="the extra `book` is not installed")
    folder = tmp_path_factory.mktemp("reader")
    command = [sys.executable, "-m", "autograder", "site"]
    built = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (built.returncode, built.stderr) == (0, "")
    return folder / "site"


def assert_leads_somewhere(url):
    parts = urlsplit(url)
    if parts.scheme == "file":
        path = Path(url2pathname(parts.path))
        assert path.is_file(), url
        if parts.fragment:
            assert f'id="{unquote(parts.fragment)}"' in path.read_text(encoding="utf-8"), url


@pytest.mark.parametrize("name", ["index", "notation", *(f"{name}/index" for name in LESSONS)])
def test_a_page_is_whole_on_a_phone(page, site, name):
    troubles = []
    page.on("requestfailed", lambda request: troubles.append(request.url))
    page.on("pageerror", lambda error: troubles.append(error.message))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((site / f"{name}.html").as_uri())

    if name != "index":
        page.evaluate("async () => { await MathJax.startup.promise; await document.fonts.ready }")
        assert page.locator(".math mjx-container").count() == page.locator(".math").count() > 0
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    assert "$" not in page.locator("article").evaluate(PROSE)
    images = "images => images.map(image => [image.naturalWidth, image.alt])"
    for width, alt in page.locator("article img").evaluate_all(images):
        assert width > 0 and len(alt) > 30 and " " in alt
    for url in set(page.locator("a[href]").evaluate_all("links => links.map(a => a.href)")):
        assert_leads_somewhere(url)
    assert page.locator("details[open]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert troubles == []


def test_a_reader_searches_then_unfolds_an_answer(page, site):
    page.goto((site / "index.html").as_uri())
    page.get_by_placeholder("Search").fill("trawler")
    page.keyboard.press("Enter")
    page.locator("#search-results").get_by_role("link", name="rule by hand").click()

    answer = page.locator("details.answer", has_text="def bayes_posterior")
    expect(answer.locator("pre")).to_be_hidden()
    answer.get_by_text("Show the answer").click()
    expect(answer.locator("pre")).to_be_visible()
    expect(page.get_by_text("by far the largest standard deviation")).to_be_hidden()

    link = page.get_by_role("link", name="01_fish.ipynb").evaluate("link => link.href")
    released = BUNDLED / "release" / "01_fish" / "01_fish.ipynb"
    assert Path(url2pathname(urlsplit(link).path)).read_bytes() == released.read_bytes()
