"""The web book: its build, and each chapter from disk in Chromium."""

import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from autograder.model.course import BUNDLED, Course
from benchmarks.timing import Rows, command, show

SCREENS = [{"width": 1280, "height": 900}, {"width": 390, "height": 800}]
# Moves each control to each of its stops. A move's seconds end once its picture has been painted.
SWEEP = """async figure => {
    const stage = figure.querySelector(".frame"), times = [];
    for (const control of figure.querySelectorAll("input, select")) {
        for (let stop = control.options ? control.length - 1 : +control.max; stop >= 0; stop--) {
            if (control.value == stop) continue;
            const started = performance.now();
            await new Promise(done => {
                new MutationObserver(done).observe(stage, {childList: true});
                control.value = stop;
                control.dispatchEvent(new Event("input", {bubbles: true}));
            });
            await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
            times.push((performance.now() - started) / 1000);
        }
    }
    return times;
}"""


def table(built: str | None) -> Rows:
    """`built` is a book to measure. Without one, it is built."""
    from playwright.sync_api import sync_playwright

    yield ["Chapter", "First load", "A control answers in, median", "and at worst"]
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        site = Path(built or temporary).resolve()
        for build in [] if built else ["`site`", "`site` again"]:
            yield [build, show(command(site, "bayeslab", "site", "-o", site)), "", ""]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for lesson in Course(BUNDLED).lessons():
            page = site / lesson / "index.html"
            sizes, sweeps = zip(*(_read(browser, page, screen) for screen in SCREENS))
            times = [time for sweep in sweeps for time in sweep]
            answers = [show(statistics.median(times)), show(max(times))]
            yield [lesson, f"{max(sizes) / 1e6:.2f} MB", *answers]


def _read(browser: Any, chapter: Path, screen: dict[str, int]) -> tuple[int, list[float]]:
    """The bytes that it first loads, uncompressed, and the seconds that each move takes."""
    with browser.new_context(viewport=screen, offline=True) as context:
        page, fetched = context.new_page(), set()
        page.on("request", lambda request: fetched.add(url2pathname(urlsplit(request.url).path)))
        page.goto(chapter.as_uri(), wait_until="networkidle")
        size, times = sum(Path(path).stat().st_size for path in fetched), []
        for figure in page.locator(".moving").all():
            figure.locator("xpath=ancestor::details/summary").click()
            figure.scroll_into_view_if_needed()
            page.wait_for_timeout(500)  # A reader looks first.
            times += figure.evaluate(SWEEP)
        return size, times
