"""Bring the feedback, table and report up to date with the record. No notebook is run."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from autograder.gradebook.folders import autograded_folder
from autograder.gradebook.lesson import LessonRecord
from autograder.model.attempt import TIMESTAMP, digest
from autograder.model.files import write_whole
from autograder.model.grade import Grade
from autograder.reports.pages import render
from autograder.reports.report import Report
from autograder.reports.table import write_csv, write_grade_table


@dataclass(frozen=True)
class Published:
    """The grades are without their items and files."""

    grades: list[Grade]
    table: Path
    report: Path
    files: Counter[str]


def publish(lesson: LessonRecord, grades: Iterable[Grade]) -> Published:
    folder, cache = (
        lesson.course.root / "grades",
        lesson.course.private / lesson.name / "pages.json",
    )
    known = json.loads(cache.read_bytes()) if cache.is_file() else {}
    report, pages, links, everyone = Report(lesson.name), {}, {}, []
    files = [[name, "", "set aside", why] for name, why in lesson.aside.items()]
    for grade in grades:
        report.add(grade)
        everyone.append(replace(grade, items=[], files=[]))
        if grade.work:
            pages[grade.student] = digest(lesson.version.fingerprint, everyone[-1])
            page = _write_feedback(lesson, grade, pages[grade.student] != known.get(grade.student))
            links[grade.student] = quote(os.path.relpath(page, folder))
            files += [[name, grade.student, use, why] for name, use, why in grade.files]
    write_whole(cache, json.dumps(pages))
    table, page = folder / f"{lesson.name}.csv", folder / f"{lesson.name}.html"
    write_grade_table(table, list(lesson.rules.points), everyone)
    write_csv(folder / f"{lesson.name}.files.csv", [["file", "student", "fate", "reason"], *files])
    report.write(page, everyone, links, [row for row in files if row[2] == "set aside"])
    return Published(everyone, table, page, Counter(row[2] for row in files))


def _write_feedback(lesson: LessonRecord, grade: Grade, has_changed: bool) -> Path:
    """A page for each notebook, as nbgrader has it."""
    folder = lesson.course.path("feedback", lesson.name, grade.student)
    notebooks = [master.name for master in lesson.version.masters]
    paths = [folder / f"{notebook}.html" for notebook in notebooks]
    if has_changed or not all(path.is_file() for path in paths):
        for notebook, path in zip(notebooks, paths):
            items = [item for item in grade.items if item.notebook == notebook]
            title = lesson.name if len(notebooks) == 1 else f"{lesson.name}: {notebook}"
            write_whole(path, render("feedback.html", title=title, grade=grade, items=items))
        # `nbgrader release_feedback` finds the submission that a page belongs to by this file.
        stamp = autograded_folder(lesson.course, lesson.name, grade.student) / TIMESTAMP
        if stamp.is_file():
            write_whole(folder / stamp.name, stamp.read_bytes())
    return paths[0]
