"""A student's feedback: a page for each notebook, or all of it as one notebook."""

import json
import os
import re
from typing import Any
from urllib.parse import quote

from autograder.gradebook.lesson import LessonRecord
from autograder.model.grade import Grade
from autograder.reports.pages import render


def feedback_pages(lesson: LessonRecord, grade: Grade) -> dict[str, str]:
    """By the notebook's name."""
    notebooks, pages = [master.name for master in lesson.version.masters], {}
    for notebook in notebooks:
        items = [item for item in grade.items if item.notebook == notebook]
        title = lesson.name if len(notebooks) == 1 else f"{lesson.name}: {notebook}"
        pages[notebook] = render("feedback.html", title=title, grade=grade, items=items)
    return pages


def feedback_link(lesson: LessonRecord, student: str) -> str:
    """From a page in grades/."""
    folder = lesson.course.path("feedback", lesson.name, student)
    page = folder / f"{lesson.version.masters[0].name}.html"
    return quote(os.path.relpath(page, lesson.course.root / "grades"))


def as_notebook(pages: list[str]) -> str:
    """Markdown cells only, so there is nothing to run and nothing to trust."""
    cells = [
        {"cell_type": "markdown", "id": f"part-{page}-{number}", "metadata": {}, "source": part}
        for page, markup in enumerate(pages)
        for number, part in enumerate(_parts(markup))
    ]
    return json.dumps(
        {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}, indent=1
    )


def _parts(page: str) -> list[str]:
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(page, "html.parser")
    body: Any = soup.body
    # Jupyter drops MathML and style sheets, and typesets LaTeX itself.
    formulas = []
    for formula in body.select("math[alttext]"):
        fence = "$$" if formula.get("display") == "block" else "$"
        formulas.append(fence + " ".join(formula["alttext"].split()).replace("<", r"\lt ") + fence)
        formula.replace_with("\0")
    for box in body.select("div.says, div.prose"):
        box.name = "blockquote"
    for heading in body.select("h2 > span:first-child"):
        heading.append(": ")
    sections = [section.extract() for section in body.find_all("section")]
    # On one line, so that Markdown finds nothing in it to interpret.
    parts = [f"<div>{part.decode_contents()}</div>" for part in (body, *sections)]
    flat = "\n".join(re.sub(r"[\n$`\\]", lambda c: f"&#{ord(c[0])};", part) for part in parts)
    waiting = iter(formulas)
    return re.sub("\0", lambda _: next(waiting, ""), flat).split("\n")
