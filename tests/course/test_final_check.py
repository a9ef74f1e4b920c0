"""`final_check`, called as a student calls it: from a handout, beside a saved notebook."""

import os
import shutil
import subprocess
import sys
import time
import zipfile

import nbformat
import psutil
import pytest
from nbclient import NotebookClient
from nbformat import v4

import course
from autograder.authoring.handout import write_handout
from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import filled, release, walkthrough
from autograder.model.course import BUNDLED, Course
from course import mode, progress_file
from course.rerun import run
from course.rerun.saved import choose

FISH = LessonSource(Course(BUNDLED), "01_fish")
START = 'from course import *\nstart("01_fish")'
RIGHT = "hand_priors = [2 / 7, 3 / 7, 2 / 7]"


@pytest.fixture(autouse=True)
def no_lesson_started(monkeypatch, tmp_path):
    monkeypatch.setattr("course.notebook._session", None)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def handout(tmp_path, tmp_path_factory, monkeypatch):
    """An unzipped handout, on a machine that has none of the instructor's packages."""
    aside = tmp_path_factory.mktemp("absent")
    with zipfile.ZipFile(write_handout(FISH.course, "01", aside / "handout.zip")) as archive:
        archive.extractall(tmp_path)
    for name in ("autograder", "solutions_pkg", "nbgrader"):
        (aside / f"{name}.py").write_text("raise ImportError('not installed')")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(aside)]))
    return tmp_path


def save(path, *sources):
    nbformat.write(v4.new_notebook(cells=[v4.new_code_cell(s) for s in sources]), path)


def ran(notebook):
    return NotebookClient(notebook, allow_errors=True, timeout=300).execute()


def report_in_a_kernel():
    notebook = v4.new_notebook(cells=[v4.new_code_cell(START), v4.new_code_cell("final_check()")])
    return "".join(output.text for output in ran(notebook).cells[-1].outputs)


def test_finished_work_is_ready_even_when_renamed(handout):
    notebook = walkthrough(FISH)
    last = "from course import final_check\nfinal_check()"
    for extra in ('hint("normal_pdf")', 'reveal("normal_pdf")', "object()", last):
        notebook.cells.append(v4.new_code_cell(extra))
    (handout / "01_fish.ipynb").unlink()
    nbformat.write(ran(notebook), handout / "Zoë's fish [1].ipynb")
    # Neither the student's pytest settings nor a second rerun may come into it.
    (handout / "conftest.py").write_text("raise SystemExit")
    progress = handout / progress_file.FOLDER / "01_fish.json"
    before = progress.stat().st_mtime_ns

    report = report_in_a_kernel()
    assert report.count("Rerunning Zoë's fish [1].ipynb") == 1
    assert "11 of 11 pass" in report
    assert report.endswith("✓ Ready to hand in.\n")
    assert progress.stat().st_mtime_ns == before


def test_every_kind_of_surprise_is_reported(handout):
    answers = {
        "hand_priors_answer": "hand_priors = [2, 3, 2]",
        "hand_means_answer": "hand_means = worked_out_in_a_deleted_cell",
        "tiny_sea_bass": "YOUR ANSWER HERE\n\nIts curve is the widest.",
    }
    notebook = filled(release(FISH), answers)
    notebook.cells.insert(0, v4.new_code_cell("worked_out_in_a_deleted_cell = [1.105, .74, .285]"))
    notebook.cells.append(v4.new_code_cell("import matplotlib.pyplot as plt"))
    notebook.cells.append(v4.new_code_cell("from course.plots.style import show"))
    notebook.cells.append(v4.new_code_cell("show(plt.plot([1, 2])[0].figure, 'A line')"))
    ran(notebook)
    del notebook.cells[0]
    notebook.cells[-1].source = notebook.cells[-1].source.replace("[1, 2]", "[2, 1]")
    nbformat.write(notebook, handout / "01_fish.ipynb")

    checks, blank, errors, stale, _ = report_in_a_kernel().split("\n\n")[1:]
    assert "0 of 11 pass" in checks
    assert "✗ hand_priors: These are the numbers of fish." in checks
    assert "! hand_means passed when you last checked" in checks
    assert "Question 2" in blank and "Question 1" not in blank
    assert "Exercise 2" in errors and "NameError" in errors
    assert errors.count("  - ") == 1
    assert 'check("hand_means")' in stale and "show(plt.plot([2, 1])" in stale
    assert stale.count("  - ") == 3


def test_a_revealed_answer_does_not_pass(tmp_path, capsys):
    save("mine.ipynb", START, RIGHT, 'reveal("normal_pdf", use=True)')
    course.final_check()
    report = capsys.readouterr().out
    assert "1 of 11 pass.\n  ✓ hand_priors\n" in report
    assert not (tmp_path / progress_file.FOLDER).exists()


@pytest.mark.parametrize(
    ("code", "seconds", "words"),
    [("while True: pass", 15, "still running"), ("import os; os._exit(1)", 600, "crashed")],
)
def test_a_cell_that_never_returns_stops_the_rerun(code, seconds, words, capsys):
    save("mine.ipynb", code, START)
    course.final_check(seconds_per_cell=seconds)
    report = capsys.readouterr().out
    assert f"The rerun stopped:\n  - `{code}`" in report
    assert words in report and "? not reached: hand_priors" in report


def test_the_stop_button_leaves_no_kernel_behind(tmp_path, monkeypatch):
    sign, wait = tmp_path / "running", subprocess.Popen.wait
    kernels = []

    def interrupted(process, timeout=None):
        while timeout and not sign.exists() and process.poll() is None:
            time.sleep(0.1)
        if not timeout:
            return wait(process)
        kernels.extend(psutil.Process(process.pid).children())
        raise KeyboardInterrupt

    monkeypatch.setattr(subprocess.Popen, "wait", interrupted)
    # `sum` keeps the interpreter's lock, so this kernel cannot notice anything by itself.
    cell = v4.new_code_cell("open('running', 'w').close(); sum(range(10**12))")
    with pytest.raises(KeyboardInterrupt):
        run.rerun([cell], tmp_path, 60)
    _, alive = psutil.wait_procs(kernels, timeout=5)
    assert kernels and all(kernel.status() == psutil.STATUS_ZOMBIE for kernel in alive)


@pytest.mark.parametrize("where", ["NBGRADER_EXECUTION", mode.RERUN, "master"])
def test_silent_where_no_student_is_watching(where, tmp_path, monkeypatch, capsys):
    save("mine.ipynb", START)
    if where == "master":
        (tmp_path / "checks.py").touch()
    else:
        monkeypatch.setenv(where, "1")
    assert course.final_check() is None
    assert capsys.readouterr() == ("", "")


def test_says_so_when_there_is_nothing_to_rerun(tmp_path, capsys):
    (tmp_path / "broken.ipynb").write_text("{")
    save("other.ipynb", "1 + 1")
    for named, words in [
        (None, "No saved notebook"),
        ("absent.ipynb", "There is no absent.ipynb"),
        ("broken.ipynb", "cannot be read"),
        ("other.ipynb", "lacks the lesson's first cell"),
    ]:
        course.final_check(named)
        assert words in capsys.readouterr().out


def test_chooses_the_open_notebook_or_else_the_last_saved(tmp_path, monkeypatch):
    save("old.ipynb", START)
    shutil.copy("old.ipynb", "new.ipynb")
    os.utime("old.ipynb", (1e9, 1e9))
    save("another_lesson.ipynb", 'start("03_naive_bayes")')
    for opened, chosen, other in [("old", "old", "new"), ("since_renamed", "new", "old")]:
        monkeypatch.setenv("JPY_SESSION_NAME", f"work/{opened}.ipynb")
        saved, others = choose(tmp_path, "01_fish", None)
        assert [path.stem for path in (saved.path, *others)] == [chosen, other]


def test_importing_course_does_not_load_the_rerun():
    code = "import course, sys; print(*{'pytest', 'nbval', 'nbformat'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
