"""Small courses and submissions to test with, and the commands run as a user runs them."""

import contextlib
import copy
import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

from nbformat import v4

from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import filled, reference_answers, release
from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.record import open_record
from autograder.model.course import Course

KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
BAYESLAB = [sys.executable, "-m", "autograder"]


def run(*command, cwd=None, ok=True, **options):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True, **options
    )
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done.stdout + done.stderr


def bayeslab(*arguments, **options):
    said = run(*BAYESLAB, *arguments, **options)
    assert "Traceback" not in said
    return said


def nbgrader(*arguments, **options):
    return run(sys.executable, "-m", "nbgrader", *arguments, **options)


def table(course, lesson="ps1", name=None):
    with open(course / "grades" / (name or f"{lesson}.csv"), newline="", encoding="utf-8") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@contextlib.contextmanager
def lesson_record(course, lesson="ps1"):
    with open_record(Course(course)) as record:
        yield LessonRecord(record, lesson)


def grades(course, lesson="ps1"):
    with lesson_record(course, lesson) as graded:
        return {grade.student: grade for grade in graded.grades()}


def feedback(course, student, lesson="ps1"):
    return (course / "feedback" / student / lesson / f"{lesson}.html").read_text(encoding="utf-8")


def gradebook(course):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def auto_scores(course, lesson="ps1"):
    with gradebook(course) as book:
        return {
            (each.student_id, notebook.name, grade.name): grade.auto_score
            for each in book.assignment_submissions(lesson)
            for notebook in each.notebooks
            for grade in notebook.grades
        }


def mark_by_hand(course, student, cell, score, comment=None, lesson="ps1"):
    """As the formgrader does."""
    with gradebook(course) as book:
        grade = book.find_grade(cell, lesson, lesson, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            book.find_comment(cell, lesson, lesson, student).manual_comment = comment
        book.db.commit()


def cell(source, grade_id=None, kind="code", **role):
    made = (v4.new_code_cell if kind == "code" else v4.new_markdown_cell)(source)
    if grade_id:
        blank = {"grade": False, "solution": False, "locked": False, "task": False}
        made.metadata["nbgrader"] = blank | role | {"grade_id": grade_id, "schema_version": 3}
    return made


def solution(source, grade_id, **role):
    return cell(source, grade_id, solution=True, **role)


def graded(source, grade_id, points):
    return cell(source, grade_id, grade=True, locked=True, points=points)


def notebook(*cells):
    return v4.new_notebook(cells=list(cells), metadata=KERNEL)


def region(code, indent="    "):
    return f"{indent}### BEGIN SOLUTION\n{indent}{code}\n{indent}### END SOLUTION"


def hidden(code):
    return f"\n### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


SECRET = "7744"
RIGHT = {
    "square_answer": "def square(x):\n    return x * x",
    "total_answer": "def total(path):\n    return np.loadtxt(path).sum()",
    "credit_answer": "def credit():\n    return 2",
}
FULL = {"square": "2", "total": "3", "credit": "2"}


def plain_master():
    """Seven automatic points, and a written answer worth three."""
    return notebook(
        cell("# Problem set 1\n\nA sample assignment on $x^2$.", kind="markdown"),
        cell("import numpy as np", "setup", locked=True),
        cell("## Squares\n\nWrite `square`.", kind="markdown"),
        solution("def square(x):\n" + region("return x * x"), "square_answer"),
        graded(
            "assert square(2) == 4" + hidden(f"assert square(88) == {SECRET}, 'not {SECRET}'"),
            "square",
            2,
        ),
        cell("## Totals\n\nAdd up the numbers in a file.", kind="markdown"),
        solution("def total(path):\n" + region("return np.loadtxt(path).sum()"), "total_answer"),
        graded("assert total('data/numbers.txt') == 6", "total", 3),
        cell("## Partial credit\n\nReturn the mark that you deserve.", kind="markdown"),
        solution("def credit():\n" + region("return 2"), "credit_answer"),
        graded("credit()", "credit", 2),
        cell("## Why?\n\nExplain why $x^2 \\ge 0$.", kind="markdown"),
        solution(
            "Because like signs multiply to plus.", "why", kind="markdown", grade=True, points=3
        ),
        cell("That is all for this week.", kind="markdown"),
    )


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        content = json.dumps(content, indent=1)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def plain_course(folder, settings="", master=None):
    """An nbgrader course with no bayeslab files in it."""
    write(folder / "nbgrader_config.py", f"c = get_config()\n{settings}\n")
    write(folder / "source" / "ps1" / "ps1.ipynb", master or plain_master())
    write(folder / "source" / "ps1" / "data" / "numbers.txt", "1 2 3\n")
    return folder


def configure(course, settings):
    with open(course / "nbgrader_config.py", "a") as config:
        config.write(f"{settings}\n")


def released(master):
    """What nbgrader gives students."""
    from nbgrader import preprocessors as steps

    given = copy.deepcopy(master)
    for step in (
        steps.LockCells,
        steps.ClearSolutions,
        steps.ClearHiddenTests,
        steps.ComputeChecksums,
    ):
        given, _ = step().preprocess(given, {})
    return given


def index_of(submission, grade_id):
    ids = [c["metadata"].get("nbgrader", {}).get("grade_id") for c in submission["cells"]]
    return ids.index(grade_id)


def answered(given=None, **answers):
    """A submission to the plain course that is right, except for `answers`."""
    submission = copy.deepcopy(given) if given else released(plain_master())
    for grade_id, source in (({} if given else RIGHT) | answers).items():
        submission["cells"][index_of(submission, grade_id)]["source"] = source
    return submission


def with_cell(source, before="square_answer", submission=None):
    submission = submission or answered()
    submission["cells"].insert(index_of(submission, before), cell(source))
    return submission


def hand_in(course, student, submission, lesson="ps1", name=None):
    return write(course / "submitted" / student / lesson / (name or f"{lesson}.ipynb"), submission)


def lesson_answered(course, lesson, **answers):
    """The walkthrough of a lesson, except for `answers`."""
    source = LessonSource(Course(course), lesson)
    return filled(release(source), reference_answers(source) | answers)


def copy_of(course, folder):
    return Path(shutil.copytree(course, folder))
