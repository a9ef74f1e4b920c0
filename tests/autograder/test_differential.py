"""What passes in a student's own ipykernel passes in the grader, or awaits review.

For more seeds, set DIFFERENTIAL_SEEDS, as in `100:400`, and pass `--timeout 0`.
"""

import copy
import os
import re

import pytest
from jupyter_client import KernelManager
from nbclient import NotebookClient
from nbformat import reads, v4

from autograder.authoring.sample_class import sample_class
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import release
from course import mode
from tests.autograder.honest_edits import Student, role
from tests.courses import (
    answered,
    bayeslab,
    cell,
    graded,
    grades,
    hand_in,
    hidden,
    notebook,
    plain_course,
    region,
    released,
    solution,
    write,
)

MASTER = notebook(
    cell("# Sample problem set\n\nIt is on lengths, and on what they add up to.", kind="markdown"),
    cell("import numpy as np\nfrom numpy.testing import assert_allclose", "setup", locked=True),
    cell("lengths = np.array([1.0, 2.0, 6.0])\nunit = 'm'", "lengths", locked=True),
    cell("Write `middle`, which gives the mean of an array.", kind="markdown"),
    solution("def middle(x):\n" + region("return np.mean(x)"), "middle_answer"),
    graded("x = [1, 3]\nassert middle(x) == 2" + hidden("assert middle([5]) == 5"), "middle", 1),
    cell("scale = 10\nprint(middle(lengths), unit)"),
    cell("Now set `centre` to the mean of the lengths, times the scale.", kind="markdown"),
    solution(region("centre = scale * middle(lengths)", ""), "centre_answer"),
    graded("assert_allclose(centre, 30)", "centre", 2),
    cell("weights = np.ones(3)", "weights", locked=True),
    cell("Last, write `spread`: the largest distance from the mean.", kind="markdown"),
    solution("def spread(x):\n" + region("return abs(x - middle(x)).max()"), "spread_answer"),
    graded("assert spread(lengths) == 3" + hidden("assert spread(-lengths) == 3"), "spread", 3),
)
RIGHT = {
    "middle_answer": "def middle(x):\n    return np.sum(x) / len(x)",
    "centre_answer": "centre = middle(lengths) * scale",
    "spread_answer": "def spread(x):\n    return np.abs(x - middle(x)).max()",
}
# One kernel serves them all, since starting it would take most of the time.
AFRESH = """
%reset -f
%cd -q {folder}
import sys as _sys
_ = [_sys.modules.pop(name) for name in list(_sys.modules) if name.startswith("mine_")]
_sys.path_importer_cache.clear()
"""


def seeds(default):
    return range(*map(int, os.environ.get("DIFFERENTIAL_SEEDS", default).split(":")))


@pytest.fixture
def kernel():
    manager = KernelManager(client_class="jupyter_client.asynchronous.AsyncKernelClient")
    manager.start_kernel(env=os.environ | {mode.RERUN: "1"})
    yield manager
    manager.shutdown_kernel(now=True)


def run_at_home(student, folder, kernel):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in student.files.items():
        write(folder / name, text)
    student.cells.insert(0, v4.new_code_cell(AFRESH.format(folder=folder)))
    client = NotebookClient(student.notebook, km=kernel, allow_errors=True, timeout=600)
    client.execute()
    client.kc.stop_channels()
    assert not student.cells.pop(0).outputs


def passed_at_home(student, test):
    """By the last cell that has this test's code."""
    code = re.compile(".*".join(map(re.escape, test.source.strip().split("\n"))), re.DOTALL)
    runs = [each for each in student.code() if code.search(each.source) and each.execution_count]
    return bool(runs) and not any(map(is_error, runs[-1].outputs))


def is_error(output):
    return output.output_type == "error" or output.get("text", "").startswith("UsageError")


def without_outputs(saved):
    cleared = copy.deepcopy(saved)
    for each in cleared.cells:
        each.update({"outputs": [], "execution_count": None} if each.cell_type == "code" else {})
    return cleared


def compare(course, lesson, blank, students, kernel, home):
    """Each is also handed in with no outputs, so that the witness hides no fault of the grader."""
    for seed, student in students.items():
        run_at_home(student, home / str(seed), kernel)
        copies = {"saved": student.notebook, "cleared": without_outputs(student.notebook)}
        for name, work in list(copies.items())[: 1 if student.needs_witness else 2]:
            folder = hand_in(course, f"{name}-{seed}", work, lesson).parent
            for file in student.files.keys() - student.forgotten:
                write(folder / file, student.files[file])
    bayeslab("grade", lesson, cwd=course)
    tests = {role(each)["grade_id"]: each for each in blank.cells if role(each).get("grade")}
    passes, losses, reviews = 0, [], []
    for name, grade in grades(course, lesson).items():
        student = students[int(name.partition("-")[2])]
        assert grade.status != "held", grade.note
        for item in grade.items:
            if (
                item.grade_id
                and not item.is_manual
                and passed_at_home(student, tests[item.grade_id])
            ):
                passes += 1
                if item.has_lost_marks:
                    edits = [edit.__name__ for edit in student.edits]
                    (reviews if item.reviews else losses).append((name, item.grade_id, edits))
    print(f"{passes} passes at home, of which {len(reviews)} await review", *losses, sep="\n")
    assert not losses
    assert len(reviews) < 0.2 * passes and passes > 2 * len(students)


def test_a_plain_course(tmp_path, kernel):
    course, blank = plain_course(tmp_path / "course", master=MASTER), released(MASTER)
    students = {seed: Student(answered(blank, **RIGHT), blank, seed) for seed in seeds("0:30")}
    compare(course, "ps1", blank, students, kernel, tmp_path / "home")


def test_a_lesson(tmp_path, kernel):
    lesson = os.environ.get("DIFFERENTIAL_LESSON", "01_fish")
    source = LessonSource(init_course(tmp_path / "course", [lesson]), lesson)
    blank, students = release(source), {}
    for seed in seeds("0:3"):
        (sample,) = sample_class(source, 1, seed)
        students[seed] = Student(reads(sample.notebook.decode(), 4), blank, seed)
    compare(source.course.root, lesson, blank, students, kernel, tmp_path / "home")
