"""Bring the feedback, table and report up to date with the record. No notebook is run."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.gradebook.folders import autograded_folder
from autograder.gradebook.lesson import LessonRecord
from autograder.model.attempt import TIMESTAMP, digest
from autograder.model.files import write_whole
from autograder.model.grade import Grade
from autograder.reports.feedback import feedback_link, feedback_pages
from autograder.reports.report import Report
from autograder.reports.similarity.class_work import ClassWork
from autograder.reports.table import write_csv, write_grade_table
from autograder.reports.term import write_term_page


@dataclass(frozen=True)
class Published:
    """The grades are without their items and files."""

    grades: list[Grade]
    table: Path
    report: Path
    term: Path
    files: Counter[str]


def publish(lesson: LessonRecord, grades: Iterable[Grade]) -> Published:
    cache = lesson.course.private / lesson.name / "pages.json"
    known = json.loads(cache.read_bytes()) if cache.is_file() else {}
    report, class_work, pages, everyone = Report(lesson.name), ClassWork(lesson), {}, []
    files = [[name, "", "set aside", why] for name, why in lesson.aside.items()]
    for grade in grades:
        report.add(grade)
        class_work.add(grade)
        everyone.append(replace(grade, items=[], files=[]))
        if grade.work:
            pages[grade.student] = digest(lesson.version.fingerprint, everyone[-1])
            _write_feedback(lesson, grade, pages[grade.student] != known.get(grade.student))
            files += [[name, grade.student, use, why] for name, use, why in grade.files]
    write_whole(cache, json.dumps(pages))
    folder = lesson.course.root / "grades"
    table, page = folder / f"{lesson.name}.csv", folder / f"{lesson.name}.html"
    write_grade_table(table, list(lesson.rules.points), everyone)
    write_csv(folder / f"{lesson.name}.files.csv", [["file", "student", "fate", "reason"], *files])
    links = {student: feedback_link(lesson, student) for student in pages}
    aside = [row for row in files if row[2] == "set aside"]
    report.write(page, everyone, links, aside, class_work.leads())
    term = write_term_page(lesson, everyone, links)
    return Published(everyone, table, page, term, Counter(row[2] for row in files))


def _write_feedback(lesson: LessonRecord, grade: Grade, has_changed: bool) -> None:
    """A page for each notebook, as nbgrader has it."""
    folder = lesson.course.path("feedback", lesson.name, grade.student)
    paths = [folder / f"{master.name}.html" for master in lesson.version.masters]
    if has_changed or not all(path.is_file() for path in paths):
        for path, page in zip(paths, feedback_pages(lesson, grade).values()):
            write_whole(path, page)
        # `nbgrader release_feedback` finds the submission that a page belongs to by this file.
        stamp = autograded_folder(lesson.course, lesson.name, grade.student) / TIMESTAMP
        if stamp.is_file():
            write_whole(folder / stamp.name, stamp.read_bytes())
