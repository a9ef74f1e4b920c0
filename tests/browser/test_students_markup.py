"""Students' markup never runs: in the marking page, nbgrader's formgrader, feedback or report."""

from urllib.parse import urlsplit

import pytest

from tests.courses import (
    answered,
    bayeslab,
    cell,
    feedback,
    gradebook,
    hand_in,
    plain_course,
    with_cell,
    write,
)

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.xdist_group("marking")
MARKUP = "<img src=x onerror=window.ran=1>"
NAME = f'sample" {MARKUP}'
DISPLAYS = f"""
from IPython.display import *
import matplotlib.pyplot as plt
plt.plot([0, 1]); plt.show()
print({MARKUP!r})
display(HTML({MARKUP!r}), Markdown({MARKUP!r}), Latex({MARKUP!r}), Javascript('window.ran=1'))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" onload="window.ran=1"/>'))
display({{'image/png': '"><script>window.ran=1</script>', 'text/plain': 'x'}}, raw=True)
raise type({MARKUP!r}, (Exception,), {{}})({MARKUP!r})
"""


@pytest.fixture
def course(tmp_path):
    folder = plain_course(tmp_path / "course")
    written = f"Because $x^2 \\ge 0$.\n\n<script>window.ran=1</script>\n\n{MARKUP}"
    written += " [a](javascript:window.ran=1)"
    submission = with_cell(DISPLAYS, submission=answered(why=written))
    submission["cells"] += [
        cell(MARKUP, kind="markdown"),
        {"cell_type": "raw", "source": MARKUP, "metadata": {}},
    ]
    hand_in(folder, NAME, submission)
    bayeslab("grade", "ps1", cwd=folder)
    return folder


def test_the_marking_page_runs_no_markup_and_needs_its_token(course, page, serve):
    def look(url):
        page.goto(url)
        page.get_by_role("button", name="Why?").click()
        expect(page.get_by_text("<script>window.ran=1</script>", exact=True)).to_be_visible()
        page.keyboard.type(f"a{MARKUP}\n1\nc{MARKUP}\n")
        require_harmless()

    def require_harmless():
        assert page.evaluate("window.ran") is None
        risky = "main script, [onerror], [onload], a[href^=javascript]"
        assert page.locator(risky).count() == 0

    bayeslab("mark", "ps1", "--split", "ann", cwd=course)
    look((course / "assistants" / "ps1-ann.html").as_uri())
    with serve("mark", cwd=course) as url:
        look(url)
        page.keyboard.press("Escape")
        page.get_by_role("searchbox").fill("sample")
        page.get_by_role("button", name=NAME).click()
        expect(page.locator("#whose")).to_contain_text(NAME)
        for _ in range(3):
            page.keyboard.press("ArrowLeft")
        expect(page.get_by_text(f"{MARKUP}: {MARKUP}")).to_be_visible()
        require_harmless()

        for path in ("", "answer", "details", "file", "sync", "settle"):
            ask = page.request.post if path in ("sync", "settle") else page.request.get
            for query in ("", "?token=", f"?token={'0' * 48}"):
                assert ask(f"http://{urlsplit(url).netloc}/{path}{query}").status == 403


def test_a_mark_given_in_the_formgrader_reaches_feedback_and_export(course, page, serve, network):
    with gradebook(course) as book:
        submission = book.assignment_submissions("ps1")[0].notebooks[0].id
    stock = ["--allow-root", "--ServerApp.default_url=/formgrader/gradebook"]
    with serve(*stock, module="jupyter_server", cwd=course) as url:
        page.goto(url)
        expect(page.get_by_role("link", name="ps1")).to_be_visible()
        page.goto(f"http://{urlsplit(url).netloc}/formgrader/submissions/{submission}/")
        assert page.locator(".output_png img").count() == 1
        assert page.locator("math").count() >= 1
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
        for field, text, saved in [
            ("#why", "2.5", "grade"),
            ("#why-comment", "Name the rule.", "comment"),
        ]:
            with page.expect_response(lambda r, saved=saved: f"api/{saved}/" in r.url and r.ok):
                page.fill(field, text)
                page.locator(field).blur()
        assert page.evaluate("window.ran") is None
    # The stock formgrader asks for MathJax, and does without.
    network.refused[:] = [url for url in network.refused if "mathjax" not in url.lower()]

    bayeslab("grade", "ps1", cwd=course)
    assert "9.5 / 10" in feedback(course, NAME) and "Name the rule." in feedback(course, NAME)
    quoted = NAME.replace('"', '""')
    heading = "Student,ID,SIS User ID,SIS Login ID,Section,ps1 (12)"
    sheet = write(course / "sheet.csv", f'{heading}\nSample,41,,"{quoted}",A,\n')
    bayeslab("export", "ps1", sheet, "-o", "upload.csv", "--max-points", 10, cwd=course)
    assert (course / "upload.csv").read_text().endswith(",A,9.5\n")


def test_markup_stays_text_and_pages_fit_a_phone(course, page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((course / "grades" / "ps1.html").as_uri())
    for next_page in (NAME, None):
        expect(page.get_by_text(NAME).first).to_be_visible()
        assert page.evaluate("window.ran") is None
        assert page.locator("[onerror], [onload], a[href^=javascript]").count() == 0
        # The report has one of its own, for sorting.
        assert page.locator("script").count() == bool(next_page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        if next_page:
            page.get_by_role("link", name=next_page).click()
    assert "feedback" in page.url
    expect(page.get_by_text("<script>window.ran=1</script>", exact=True)).to_be_visible()
    expect(page.get_by_text(f"{MARKUP}: {MARKUP}")).to_be_visible()
    assert page.locator(".prose math").bounding_box()["height"] > 10
