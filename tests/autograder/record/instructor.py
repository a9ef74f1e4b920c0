"""An instructor's commands, run in this process, and the downloads that they are given."""

import contextlib
import copy
import csv
import io
import json
import zipfile
from functools import cache

from autograder.cli import app
from autograder.grading.workers import Local
from autograder.model.errors import Refusal
from tests.courses import answered, cell, graded, notebook, plain_course, solution, table, write

NAMES = {1: "Zoë Sample", 2: "Bo Example", 3: "Cy Specimen", 4: "Di Instance"}
MOODLE_HEADINGS = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
]
OTHER_MASTER = notebook(
    cell("# Problem set 2\n\nSomething else entirely.", kind="markdown"),
    solution("cube = None", "cube_answer"),
    graded("assert cube", "cube", 1),
)


class SharedWorkers:
    """Real workers, started once for all tests, which run equal work once."""

    width, real, known = 1, None, {}

    def __init__(self, setup, jobs=None):
        SharedWorkers.real = SharedWorkers.real or Local(setup, 1)

    def grade(self, assignment, work):
        key = ascii([assignment.masters, work])
        if key not in self.known:
            self.known[key] = self.real.grade(assignment, work)
        return copy.deepcopy(self.known[key])

    def close(self):
        pass


@cache
def version(number, why=None):
    """A notebook that earns 5 + number / 10 automatic points."""
    answers = {"credit_answer": f"def credit():\n    return {number / 10}"}
    return json.dumps(answered(**answers | ({"why": why} if why else {})))


def name_in(lms, student, attempt, file="ps1.ipynb"):
    name = NAMES[student]
    return {
        "Canvas": f"{''.join(reversed(name.lower().split()))}_{4100 + student}_"
        f"{90000 + 10 * attempt + student}_{file}",
        "Moodle": f"{name}_{10 + student}_assignsubmission_file/{file}",
        "Blackboard": f"ps1_user{student}_attempt_2027-03-{attempt:02}-09-00-00_{file}",
        "Brightspace": f"{70000 + student}-5 - {name} - Mar {attempt}, 2027 900 AM/{file}",
    }[lms]


def id_in(lms, student):
    first = {"Canvas": 4100, "Moodle": 10, "Brightspace": 70000}
    return str(first[lms] + student) if lms in first else f"user{student}"


def moodle_sheet(students, groups=None, first=10):
    rows = [
        [
            f"Participant {first + n}",
            NAMES[n],
            f"s{n}@example.org",
            "",
            "",
            "10.00",
            "Yes",
            "-",
            "-",
        ]
        for n in students
    ]
    rows = [list(MOODLE_HEADINGS), *rows]
    for row, group in zip(rows, ["Group", *groups] if groups else []):
        row.insert(4, group)
    return rows


def canvas_sheet(students):
    rows = [["Student", "ID", "SIS Login ID", "ps1 (1)"], ["Points Possible", "", "", "10"]]
    return rows + [[NAMES[n], 4100 + n, f"user{n}", ""] for n in students]


class Instructor:
    def __init__(self, folder, settings="c.LateWork.percent_per_day = 10"):
        self.course, self.files = plain_course(folder / "course", settings), folder
        write(self.course / "source" / "ps2" / "ps2.ipynb", OTHER_MASTER)

    def __call__(self, *arguments):
        said = io.StringIO()
        with contextlib.redirect_stdout(said):
            app([*map(str, arguments), "--course", str(self.course)], standalone_mode=False)
        return said.getvalue()

    def refused(self, *arguments):
        try:
            said = self(*arguments)
        except Refusal as refusal:
            return str(refusal)
        raise AssertionError(f"It was not refused: {said}")

    def grade(self, *arguments):
        return self("grade", "ps1", *arguments)

    def zip(self, name, files):
        with zipfile.ZipFile(self.files / name, "w") as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        return self.files / name

    def sheet(self, name, rows):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return write(self.files / name, text.getvalue())

    def export(self, rows, column, *options):
        """The column's new cells, one for each row after the first."""
        upload = self.files / "upload.csv"
        self("export", "ps1", self.sheet("sheet.csv", rows), "-o", upload, *options)
        return [row[column] for row in csv.DictReader(io.StringIO(upload.read_text()))]

    def row(self, student):
        return table(self.course)[student]

    def marks(self, lesson="ps1"):
        """Each student's score if it is final, and else their status as well."""
        return {
            student: row["score"]
            if row["status"] == "graded"
            else f"{row['status']} {row['score']}".strip()
            for student, row in table(self.course, lesson).items()
        }
