"""In a plain nbgrader course, `bayeslab grade` gives the marks that stock nbgrader gives."""

import csv
import io
from datetime import datetime

import nbformat
import pytest

from tests.courses import (
    RIGHT,
    answered,
    auto_scores,
    bayeslab,
    cell,
    copy_of,
    feedback,
    gradebook,
    graded,
    hand_in,
    nbgrader,
    notebook,
    plain_course,
    plain_master,
    region,
    solution,
    table,
    write,
)

AUTOTESTS = """
python3:
    setup: "from hashlib import sha1"
    hash: 'sha1({{snippet}}.encode("utf-8")+b"{{salt}}").hexdigest()'
    dispatch: "type({{snippet}})"
    normalize: "str({{snippet}})"
    check: 'assert {{snippet}} == \"\"\"{{value}}\"\"\", \"\"\"{{message}}\"\"\"'
    success: "print('Success!')"
    templates:
        default:
            - test: "{{snippet}}"
              fail: "value of {{snippet}} is not correct"
"""
PLUGIN = """
from nbgrader.plugins import BasePlugin
class PointAnHour(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 3600
"""
SETTINGS = """
import sys; sys.path.insert(0, '.')
c.IncludeHeaderFooter.header = 'source/header.ipynb'
c.ClearSolutions.code_stub = {'python': 'pass  # your turn'}
c.AssignLatePenalties.plugin_class = 'lateness.PointAnHour'
c.Autograde.exclude_overwriting = {'ps1': ['editable.py']}
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = 'harmless'
c.CourseDirectory.student_id_exclude = 'excluded'
c.CourseDirectory.course_id = 'sample101'
"""
SECOND = notebook(
    cell("# Part two", kind="markdown"),
    solution("def cube(x):\n" + region("return x ** 3"), "cube_answer"),
    graded("### AUTOTEST cube(2)\n### HASHED AUTOTEST cube(3)", "cube", 2),
    graded(
        "import editable, sys\nprint('harmless', file=sys.stderr)\nassert editable.DONE", "file", 1
    ),
    solution(region("print('a plot')", ""), "plot", grade=True, points=2),
    cell(
        "Tidy code.\n\nBEGIN MARK SCHEME\nno tabs\nEND MARK SCHEME",
        "tidy",
        "markdown",
        task=True,
        locked=True,
        points=1,
    ),
)


def test_marks_and_penalties_equal_stock_nbgraders(tmp_path):
    stock = plain_course(tmp_path / "stock", SETTINGS)
    write(stock / "source" / "header.ipynb", notebook(cell("NAME = ''")))
    write(stock / "source" / "ps1" / "two.ipynb", SECOND)
    write(stock / "source" / "ps1" / "editable.py", "DONE = True")
    write(stock / "autotests.yml", AUTOTESTS)
    write(stock / "lateness.py", PLUGIN)
    nbgrader("generate_assignment", "ps1", cwd=stock)
    with gradebook(stock) as book:
        book.update_or_create_assignment("ps1", duedate=datetime(2027, 3, 1, 12))
    one, two = (
        nbformat.read(stock / "release" / "ps1" / f"{name}.ipynb", 4) for name in ("ps1", "two")
    )
    students = {
        "right": (
            answered(one, **RIGHT, why="Signs."),
            answered(two, cube_answer="cube = lambda x: x**3", plot="1"),
        ),
        "late": (
            answered(one, **RIGHT | {"credit_answer": "credit = lambda: .5"}),
            answered(two, cube_answer="cube = lambda x: 8"),
        ),
        "blank": (one, two),
        "one notebook": (answered(one, **RIGHT), None),
        "excluded": (one, two),
    }
    for student, (first, second) in students.items():
        hand_in(stock, student, first)
        hand_in(stock, student, second, name="two.ipynb") if second else None
    hand_in(stock, "right", "DONE = True", name="editable.py")
    hand_in(stock, "late", "DONE = False", name="editable.py")
    hand_in(stock, "late", "2027-03-01 14:00:00.000000 UTC", name="timestamp.txt")
    ours = copy_of(stock, tmp_path / "ours")

    nbgrader("autograde", "ps1", cwd=stock)
    bayeslab("grade", "ps1", cwd=ours)
    assert auto_scores(ours) == auto_scores(stock)
    exports = []
    for course in (ours, stock):
        nbgrader("export", cwd=course)
        rows = csv.DictReader(io.StringIO((course / "grades.csv").read_text()))
        exports.append(sorted(tuple(row.values()) for row in rows))
    assert exports[0] == exports[1]
    assert {s: row["score"] for s, row in table(ours).items()} == {
        "right": "10",
        "late": "3.5",
        "blank": "2",
        "one notebook": "7",
    }

    page = (ours / "feedback" / "right" / "ps1" / "two.html").read_text(encoding="utf-8")
    assert "Tidy code" in page and "no tabs" not in page
    nbgrader("generate_feedback", "ps1", "--force", "--student", "right", cwd=ours)
    assert "Signs." in feedback(ours, "right") and "like signs" not in feedback(ours, "right")


def test_other_folder_names_and_structure(tmp_path):
    settings = (
        "c.CourseDirectory.directory_structure = '{nbgrader_step}/{assignment_id}/{student_id}'\n"
    )
    course = plain_course(tmp_path, settings + "c.CourseDirectory.submitted_directory = 'in'")
    write(course / "in" / "ps1" / "sample" / "ps1.ipynb", answered())
    bayeslab("grade", "ps1", "--course", course)
    assert table(course)["sample"]["score"] == "7"
    assert (course / "feedback" / "ps1" / "sample" / "ps1.html").is_file()


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("c.Autograde.autograde_preprocessors = []", "c.Autograde.autograde_preprocessors"),
        ("c.Autograde.post_convert_hook = print", "c.Autograde.post_convert_hook"),
        ("c.BaseConverter.pre_convert_hook = print", "c.BaseConverter.pre_convert_hook"),
        ("", "kernel ir"),
    ],
)
def test_what_cannot_be_graded_is_refused_by_name(tmp_path, settings, named):
    master = plain_master()
    if not settings:
        master.metadata = {"kernelspec": {"name": "ir", "language": "R", "display_name": "R"}}
    said = bayeslab("grade", "ps1", cwd=plain_course(tmp_path, settings, master), ok=False)
    assert named in said and "nbgrader autograde" in said


def test_a_test_may_run_a_script_and_open_its_own_notebook(tmp_path):
    master = plain_master()
    master.cells[7].source = """import subprocess
assert subprocess.check_output("./six.sh") == b"6\\n" and "cells" in open("ps1.ipynb").read()"""
    course = plain_course(tmp_path, master=master)
    write(course / "source" / "ps1" / "six.sh", "#!/bin/sh\necho 6\n").chmod(0o755)
    # A copy of the assignment under another name must not be taken for the one handed in.
    write(course / "source" / "ps1_draft" / "ps1.ipynb", master)
    hand_in(course, "sample", answered())
    bayeslab("grade", "ps1", cwd=course)
    assert table(course)["sample"]["score"] == "7"
