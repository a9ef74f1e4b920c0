"""The zip for Gradescope, set up and run in a scratch folder. Gradescope itself is not tried."""

import json
import os
import pickle
import re
import sys
import time
import zipfile
from dataclasses import replace

import psutil
import pytest

from autograder.cli.gradescope import assignment_of
from autograder.gradescope import isolation, limits
from autograder.gradescope.plan import PLAN
from autograder.gradescope.results import marks, results, shown_at_once
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.limits import Setup
from autograder.model.result import Item, Result
from tests.autograder.older_kernels import act_as
from tests.courses import (
    SECRET,
    answered,
    bayeslab,
    cell,
    grades,
    hand_in,
    lesson_answered,
    plain_course,
    plain_master,
    with_cell,
    write,
)
from tests.gradescope import image, scores, set_up, shown, submit

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux"),
    pytest.mark.xdist_group("gradescope"),
]
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return plain_course(tmp_path_factory.mktemp("course"), "c.Execute.timeout = 600")


@pytest.fixture(scope="module")
def root(course):
    with image(course, "ps1") as root:
        assert "is ready" in set_up(root)
        yield root


@pytest.fixture
def replan(root):
    """As if the zip had been made with other options, without another set-up."""
    path = root / "source" / PLAN
    before = path.read_bytes()
    yield lambda **new: path.write_bytes(pickle.dumps(replace(pickle.loads(before), **new)))
    path.write_bytes(before)


def test_a_lesson_gets_the_marks_and_messages_of_grade(tmp_path):
    bayeslab("init", course := tmp_path / "course")
    work = lesson_answered(course, "01_fish", hand_priors_answer="hand_priors = [1, 0, 0]")
    hand_in(course, "sample", work, "01_fish")
    bayeslab("grade", "01", "--course", course)
    items = [i for i in grades(course, "01_fish")["sample"].items if i.grade_id and not i.is_manual]
    with image(course, "01") as root:
        set_up(root)
        found, _ = submit(root, {"work/My copy (1).ipynb": work})
        assert not list(root.rglob("solutions_pkg"))
    assert scores(found) == {item.grade_id: item.score for item in items}
    assert found["score"] == 15.5
    failed = {name: test for name, test in shown(found).items() if test["status"] == "failed"}
    (message,) = [item.message for item in items if item.grade_id == "hand_priors"]
    assert [(n, t["output"]) for n, t in failed.items()] == [("Public check: hand_priors", message)]


def test_hidden_results_wait_and_public_ones_do_not(root):
    work = answered(
        square_answer="def square(x):\n    open('seen', 'a').write(f'{x} ')\n    return 4",
        total_answer="def total(path):\n    raise ValueError('<b>\\0' + open('seen').read())",
        credit_answer="def credit():\n    return 1.5",
        why="Like signs.",
    )
    found, said = submit(root, {"ps1.ipynb": work})
    assert scores(found) == {"square": 0, "total": 0, "credit": 1.5} and found["score"] == 1.5
    assert (found["visibility"], found["stdout_visibility"]) == ("after_published", "hidden")
    visible = shown(found)
    assert [test["status"] for test in visible.values()] == ["passed", "passed", "failed", "failed"]
    assert "ValueError: <b>2" in visible["Public check: total"]["output"]
    assert not re.search(f"{SECRET}|88|score", json.dumps(visible) + said)
    assert {(t["name_format"], t["output_format"]) for t in found["tests"]} == {("text", "text")}
    written = found["tests"][-1]
    assert written["name"] == "why (for manual grading)" and "score" not in written
    assert "Like signs." in written["output"]


def test_an_unreadable_notebook_is_to_be_resubmitted(root):
    found, _ = submit(root, {"ps1.ipynb": json.dumps(answered())[:500]})
    (told,) = shown(found).values()
    assert "resubmit" in told["name"] and "ps1.ipynb is truncated" in told["output"]
    assert found["tests"][-1]["name"] == "Not graded (provisional)"


def test_an_exam_shows_no_check_and_a_mark_in_doubt_is_provisional(root, replan):
    replan(is_exam=True)
    work = answered(square_answer="import requests\ndef square(x):\n    return x * x")
    found, _ = submit(root, {"ps1.ipynb": work})
    assert list(shown(found)) == ["Your notebook was read"]
    assert scores(found) == {"square (provisional)": 0, "total": 3, "credit": 2}
    assert "The total is provisional" in [test["name"] for test in found["tests"]]


def test_a_mark_lost_to_gradescopes_smaller_memory_is_provisional(root, replan):
    replan(is_exam=True)
    work = answered(square_answer="def square(x):\n    np.empty(10**8)\n    return x * x")
    found, _ = submit(root, {"ps1.ipynb": work})
    assert scores(found) == {"square (provisional)": 0, "total": 3, "credit": 2}


def test_cells_that_never_end_are_cut_short_and_leave_no_final_mark(root, replan):
    replan(is_exam=True, minutes=0.3)
    forever = "import time\nwhile True: time.sleep(1)"
    found, _ = submit(root, {"ps1.ipynb": answered(square_answer=forever)})
    later = [test["name"] for test in found["tests"] if test["visibility"] != "visible"]
    # On a busy machine even the short run may not end in time.
    assert "square (provisional)" in later or later == ["Not graded (provisional)"]


def test_the_short_run_of_a_lesson_has_time_for_a_loop_in_every_cell(tmp_path, monkeypatch):
    bayeslab("init", tmp_path / "course")
    lesson, tried = assignment_of(Course(tmp_path / "course"), "01_fish"), []
    monkeypatch.setattr(limits, "apart", lambda work, seconds: work())
    result = limits.grade_within(tried.append, lesson, 768, time.monotonic() + 100)
    full, short = tried
    assert full.checks == lesson.checks and full.setup.limits.cell_seconds == 30
    assert 2 * len(lesson.checks) * short.setup.limits.cell_seconds < 100 / 2
    assert not any(check.may_borrow for check in short.checks.values())
    assert result.held == limits.TOO_LONG


@pytest.mark.parametrize(
    ("kernel", "way"),
    [
        ("newest", "confined by Landlock"),
        pytest.param("no-landlock", "another user, with no network", marks=needs_root),
        pytest.param("no-seccomp", "another user, and can reach", marks=needs_root),
    ],
)
def test_student_code_reaches_nothing_private_and_leaves_no_process(
    root, kernel, way, monkeypatch, tmp_path
):
    act_as(kernel, tmp_path / "kernel", monkeypatch)
    files = f"""
        autograder.zip submission_metadata.json submission/ps1.ipynb results/results.json
        source/{PLAN} source/private/autograder/grading/job.py source/setup.sh
    """.split()
    written = [*files, "results/new", "source/python/pyvenv.cfg", "new"]
    tries = [*((name, "rb") for name in files), *((name, "ab") for name in written)]
    code = f"""
import subprocess, decimal
subprocess.Popen(["sleep", "987.654"], start_new_session=True)
open("own.txt", "w").close()
def credit():
    for name, mode in {tries}:
        try:
            open(f"{root}/{{name}}", mode).close()
        except PermissionError:
            continue
        raise ValueError(name, mode)
    return 2"""
    found, said = submit(root, {"ps1.ipynb": answered(credit_answer=code)})
    assert way in said
    assert scores(found) == {"square": 2, "total": 3, "credit": 2}, found
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", "987.654"]
    ]


@needs_root
def test_with_neither_landlock_nor_another_user_the_run_is_refused(root, monkeypatch, tmp_path):
    act_as("no-landlock", tmp_path / "kernel", monkeypatch)
    work = with_cell(f"open({str(tmp_path / 'ran')!r}, 'w')")
    before = ["setpriv", "--bounding-set=-setuid,-setgid"]
    found, said = submit(root, {"ps1.ipynb": work}, before, ok=False)
    assert "nor run as another user" in said and not (tmp_path / "ran").exists()
    assert '"score"' not in json.dumps(found) and "no mark yet" in found["output"]


def test_an_ordinary_user_without_landlock_is_refused(monkeypatch, tmp_path):
    act_as("no-landlock", tmp_path / "kernel", monkeypatch)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(isolation, "apart", lambda work: work())
    with pytest.raises(Refusal, match="needs Landlock.*needs root"):
        isolation.isolated(Setup(), tmp_path)


def test_the_zip_is_private_and_pins_only_what_is_needed(tmp_path):
    master = plain_master()
    master.cells.append(cell("import yaml, helper, json\nimport not_installed"))
    course = plain_course(tmp_path / "course", master=master)
    write(course / "source" / "ps1" / "helper.py", "from tqdm import tqdm")
    command = ["gradescope", "ps1", "--course", course, "-o"]
    said = bayeslab(*command, output := tmp_path / "ps1.zip", "--with", "jinja2")
    assert "Autograder points: 7" in said and "why (3)" in said
    assert "provides them: not_installed." in said
    assert output.stat().st_mode & 0o777 == 0o600
    lines = zipfile.Path(output, "requirements.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines)
    assert {"pyyaml", "tqdm", "jinja2", "markupsafe", "ipykernel"} <= set(pins)
    assert not {"nbgrader", "jupyterlab", "pandas", "bayeslab"} & set(pins)
    assert "://" not in zipfile.Path(output, "setup.sh").read_text()

    download = write(tmp_path / "download.zip", "Students' work")
    assert "another name" in bayeslab(*command, download, ok=False)
    assert "elsewhere" in bayeslab(*command, course / "source" / "ps1" / "a.zip", ok=False)


def test_a_test_with_no_public_part_is_not_said_to_pass(root):
    assignment = pickle.loads((root / "source" / PLAN).read_bytes()).assignment
    (master,) = assignment.masters
    cells = [
        replace(c, released='"""Hidden."""') if c.grade_id == "total" else c for c in master.cells
    ]
    assignment = replace(assignment, masters=[replace(master, cells=cells)])
    result = Result(items=[Item("ps1", "square", 2, None), Item("ps1", "total", 3, 3)])
    found = results([*shown_at_once(assignment, result), *marks(assignment, result)])
    assert list(shown(found)) == ["Your notebook was read", "Public check: square"]
    assert scores(found) == {"square (provisional)": 0, "total": 3}
