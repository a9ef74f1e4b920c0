"""One question marked from the keyboard in Chromium, as fast as the page will go."""

import base64
import contextlib
import io
import json
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import v4

from autograder.authoring.source import LessonSource
from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.record import open_record
from autograder.model.course import BUNDLED, Course
from autograder.model.files import write_whole
from benchmarks.timing import Rows, command, seconds, show

NAME = "essay"
# From the key to the frame after the one that has the next answer, with its picture decoded.
STOPWATCH = """() => {
    const answer = document.getElementById("answer");
    const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    addEventListener("keydown", event => {
        const before = answer.dataset.ref;
        window.lap = event.key == "Enter" && (async () => {
            do await frame(); while (!answer.dataset.ref || answer.dataset.ref == before);
            await document.querySelector(".figures img").decode();
            return (performance.now() - event.timeStamp) / 1000;
        });
        window.lap &&= window.lap();
    }, true);
}"""


def table(sizes: tuple[int, ...] = (200, 2000)) -> Rows:
    from playwright.sync_api import sync_playwright

    times = ["First answer", "The next, median", "99th percentile", "Worst"]
    yield ["Answers", "Page", *times, "The page's CPU for an answer's three keys"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in sizes:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                _make_class(folder, size)
                command(folder, "bayeslab", "grade", NAME)
                command(folder, "bayeslab", "mark", NAME, "--split", "one")
                file = folder / "assistants" / f"{NAME}-one.html"
                with browser.new_page() as page:
                    yield [f"{size:,}", "a file", *_mark_all(page, file.as_uri(), size)]
                with _served(folder) as url, browser.new_page() as page:
                    figures = _mark_all(page, url, size)
                    page.wait_for_selector("text=✓ Saved", timeout=0)
                with open_record(Course(folder)) as record:
                    assert {g.score for g in LessonRecord(record, NAME).grades()} == {1.5}
                yield [f"{size:,}", "served", *figures]


def _make_class(folder: Path, size: int) -> None:
    """Lesson 2's last question, with an answer and a saved figure that are each student's own."""
    model = LessonSource(Course(BUNDLED), "02_activity").questions["brochure"]
    role = {"grade": True, "solution": True, "locked": False, "task": False, "schema_version": 3}
    given, question = v4.new_code_cell("pass"), v4.new_markdown_cell("Why do they disagree?")
    answer = v4.new_markdown_cell(model)
    answer.metadata.nbgrader = role | {"grade_id": "why", "points": 2}
    notebook = v4.new_notebook(cells=[given, question, answer])
    write_whole(folder / "source" / NAME / f"{NAME}.ipynb", json.dumps(notebook))
    write_whole(folder / "nbgrader_config.py", "")
    rng = random.Random(size)
    for number in range(size):
        answer.source = " ".join(rng.sample(model.split(), 80))
        given.outputs = [v4.new_output("display_data", {"image/png": _picture(rng)})]
        path = folder / "submitted" / f"sample-{number}" / NAME / f"{NAME}.ipynb"
        write_whole(path, json.dumps(notebook))


def _picture(rng: random.Random) -> str:
    """About the size of a lesson's figure."""
    from PIL import Image

    picture, content = Image.new("L", (800, 400), "white"), io.BytesIO()
    picture.paste(Image.frombytes("L", (200, 150), rng.randbytes(30_000)))
    picture.save(content, "png", compress_level=1)
    return base64.b64encode(content.getvalue()).decode()


@contextlib.contextmanager
def _served(folder: Path) -> Iterator[str]:
    line = ["bayeslab", "mark", "--no-browser", "--port", "0"]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"http\S+", server.stdout.readline() if server.stdout else "")[0]
        finally:
            server.terminate()
            server.communicate()


def _mark_all(page: Any, url: str, size: int) -> list[str]:
    def begin() -> None:
        page.goto(url, timeout=0)
        page.click("text=Start", timeout=0)
        page.wait_for_selector(".figures img")

    first, laps = seconds(begin), []
    page.evaluate(STOPWATCH)
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})
    for _ in range(size - 1):
        page.keyboard.type("12\n")
        laps.append(page.evaluate("window.lap"))
    page.keyboard.type("12")
    metrics = {m["name"]: m["value"] for m in meter.send("Performance.getMetrics")["metrics"]}
    busy = metrics["TaskDuration"] / size
    slow = statistics.quantiles(laps, n=100)[-1]
    return list(map(show, (first, statistics.median(laps), slow, max(laps), busy)))
