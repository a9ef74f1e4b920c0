"""Bring the feedback, table and report up to date with the gradebook. No notebook is run."""

import hashlib
import os
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from autograder.gradebook.database import find_assignment, open_gradebook
from autograder.gradebook.grades import Standing, standings
from autograder.gradebook.marks import Marks
from autograder.gradebook.store import Store, course_lock
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.reports.pages import render
from autograder.reports.report import Report
from autograder.reports.table import write_csv, write_grade_table


@dataclass(frozen=True)
class Published:
    standings: list[Standing]
    table: Path
    report: Path
    files: Counter[str]


def refresh(course: Course, lesson: str) -> Published:
    store = Store(course, lesson)
    with course_lock(course), open_gradebook(course) as db:
        if not store.students() or find_assignment(db, lesson) is None:
            raise Refusal(f"{lesson} has not been graded yet. Run `bayeslab grade {lesson}` first.")
        return publish(store, Marks(db, lesson))


def publish(store: Store, marks: Marks) -> Published:
    grades = store.course.root / "grades"
    report, pages, links = Report(store.lesson), store.remembered("pages"), {}
    files = [[name, "", "set aside", why] for name, why in store.remembered("aside").items()]
    everyone = []
    for standing in standings(store, marks):
        report.add(standing)
        if standing.record:
            page = _write_feedback(store, standing, sorted(marks.notebook_ids), pages)
            links[standing.student] = quote(os.path.relpath(page, grades))
            fates = standing.record.result.fates
            files += [[name, standing.student, *fate] for name, fate in fates.items()]
        everyone.append(replace(standing, record=None))
    everyone.sort(key=lambda standing: standing.student)
    store.remember("pages", pages)
    table, page = grades / f"{store.lesson}.csv", grades / f"{store.lesson}.html"
    write_grade_table(table, list(dict.fromkeys([*report.cells, *marks.graded])), everyone)
    write_csv(grades / f"{store.lesson}.files.csv", [["file", "student", "fate", "reason"], *files])
    report.write(page, everyone, links, [row for row in files if row[2] == "set aside"])
    return Published(everyone, table, page, Counter(row[2] for row in files))


def _write_feedback(
    store: Store, standing: Standing, notebooks: list[str], pages: dict[str, str]
) -> Path:
    """A page for each notebook, as nbgrader has it. `pages` says what each was last made from."""
    record = standing.record
    assert record is not None
    folder = store.course.path("feedback", store.lesson, standing.student)
    paths = [folder / f"{notebook}.html" for notebook in notebooks]
    made_from = ascii([record.upload, record.fingerprint, replace(standing, record=None)])
    digest = hashlib.sha256(made_from.encode()).hexdigest()
    if pages.get(standing.student) != digest or not all(path.is_file() for path in paths):
        for notebook, path in zip(notebooks, paths):
            items = [item for item in record.result.items if item.notebook == notebook]
            title = store.lesson if len(notebooks) == 1 else f"{store.lesson}: {notebook}"
            write_whole(path, render("feedback.html", title=title, standing=standing, items=items))
        # `nbgrader release_feedback` finds the submission that a page belongs to by this file.
        if (stamp := store.autograded(standing.student) / "timestamp.txt").is_file():
            write_whole(folder / stamp.name, stamp.read_bytes())
        pages[standing.student] = digest
    return paths[0]
