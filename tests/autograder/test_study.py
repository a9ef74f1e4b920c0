"""The learner's folder over repeated runs and upgrades."""

import asyncio
import contextlib
import shutil
import sys

import nbformat
import pytest
from nbformat import v4
from typer.testing import CliRunner

import course
from autograder.cli import app
from autograder.model.course import BUNDLED, Course
from autograder.study import copies, welcome
from autograder.study.contents import WIDGET_VIEW, StudyContents
from autograder.study.launch import set_up
from course.checking import frozen
from course.progress_file import Progress
from tests.courses import run
from tests.learner import kernel_in
from tests.released import unpack_release

LESSON = "01_fish"
NOTEBOOK = f"{LESSON}/{LESSON}.ipynb"


@contextlib.contextmanager
def editing(path):
    notebook = nbformat.read(path, 4)
    yield notebook
    nbformat.write(notebook, path)


class Installed:
    """A bayeslab of one lesson, which can be upgraded, and a learner's folder."""

    def __init__(self, root):
        self.release, self.home = root / "release", root / "my study"
        self.checks = root / frozen.file_name(LESSON)
        shutil.copytree(BUNDLED / "release" / LESSON, self.release / LESSON)
        shutil.copy(frozen.BUNDLED / self.checks.name, self.checks)

    def study(self):
        return "\n".join(set_up(self.home, self.release, self.checks.parent))

    def upgrade(self, words="Better prose."):
        with editing(self.release / NOTEBOOK) as notebook:
            notebook.cells.append(v4.new_markdown_cell(words))
        self.checks.write_text(self.checks.read_text().replace("hand_priors", "pencil_priors"))

    def work(self):
        with editing(self.home / NOTEBOOK) as notebook:
            notebook.cells.append(v4.new_code_cell("mine = 1"))
        return (self.home / NOTEBOOK).read_bytes()

    def folders(self):
        return sorted(path.name for path in self.home.glob("[!.]*/"))

    def welcome(self):
        return nbformat.read(self.home / welcome.NAME, 4).cells[0].outputs[0].data["text/markdown"]


@pytest.fixture
def installed(tmp_path):
    installed = Installed(tmp_path)
    assert installed.study() == ""
    return installed


def test_the_command_sets_up_every_lesson_in_the_home_folder(tmp_path):
    home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    assert CliRunner().invoke(app, ["study", "--setup-only"], env=home).exit_code == 0
    page = welcome.page(tmp_path / "bayeslab-study")
    for lesson in Course(BUNDLED).lessons():
        assert f"]({lesson}/{lesson}.ipynb)" in page


def test_running_again_keeps_work(installed):
    work = installed.work()
    assert installed.study() == ""
    assert (installed.home / NOTEBOOK).read_bytes() == work
    assert installed.folders() == [LESSON]


def test_a_copy_that_was_only_run_is_replaced(installed):
    with editing(installed.home / NOTEBOOK) as notebook:
        notebook.cells[1].execution_count = 1
        notebook.cells.append(v4.new_code_cell())
    installed.upgrade()
    assert "brought up to date" in installed.study()
    assert "Better prose." in (installed.home / NOTEBOOK).read_text(encoding="utf-8")
    assert installed.folders() == [LESSON]


def test_the_new_version_goes_beside_work_once(installed):
    work = installed.work()
    installed.upgrade()
    assert f"{LESSON}-v2" in installed.study()
    assert f"]({NOTEBOOK})" in installed.welcome() and f"]({LESSON}-v2/" in installed.welcome()
    assert installed.study() == ""
    installed.upgrade("Better still.")
    installed.study()
    assert installed.folders() == [LESSON, f"{LESSON}-v2"]
    shutil.rmtree(installed.home / f"{LESSON}-v2")
    assert installed.study() == ""
    assert installed.folders() == [LESSON]
    assert (installed.home / NOTEBOOK).read_bytes() == work


def test_older_work_is_checked_as_before(installed, monkeypatch, capsys):
    installed.work()
    installed.upgrade()
    installed.study()
    monkeypatch.setattr(frozen, "BUNDLED", installed.checks.parent)
    monkeypatch.setattr("course.notebook._session", None)
    for folder, name in [(LESSON, "hand_priors"), (f"{LESSON}-v2", "pencil_priors")]:
        monkeypatch.chdir(installed.home / folder)
        course.start(LESSON)
        exec(f"{name} = [2 / 7, 3 / 7, 2 / 7]; check({name!r})", {"check": course.check})
        assert f"✓ {name} is right" in capsys.readouterr().out


@pytest.mark.parametrize("what", ["a copy", "a damaged notebook", "a lost ledger"])
def test_in_doubt_a_folder_counts_as_work(installed, what):
    if what == "a copy":
        shutil.copy(installed.home / NOTEBOOK, installed.home / LESSON / "mine.ipynb")
    elif what == "a damaged notebook":
        (installed.home / NOTEBOOK).write_text("{")
    else:
        (installed.home / copies.LEDGER).write_text("[")
    before = {path: path.read_bytes() for path in (installed.home / LESSON).iterdir()}
    installed.upgrade()
    assert "your work is kept" in installed.study()
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("deleted", [NOTEBOOK, LESSON])
def test_a_deleted_lesson_comes_back_fresh(installed, deleted):
    path = installed.home / deleted
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    installed.study()
    assert (installed.home / NOTEBOOK).read_bytes() == (installed.release / NOTEBOOK).read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "link"),
    [
        (NOTEBOOK, f"{LESSON}/Zoë (mine).ipynb", f"{LESSON}/Zo%C3%AB%20%28mine%29.ipynb"),
        (LESSON, "week 1", f"week%201/{LESSON}.ipynb"),
    ],
)
def test_a_renamed_notebook_or_folder_keeps_its_place(installed, old, new, link):
    installed.work()
    Progress.open(LESSON, installed.home / LESSON).note_check("hand_priors", "passed")
    (installed.home / old).rename(installed.home / new)
    assert installed.study() == ""
    assert len(list(installed.home.glob("*/*.ipynb"))) == 1
    assert f"Carry on with [1. Bayes' rule by hand]({link})" in installed.welcome()
    assert "1 of 11 solved" in installed.welcome()


def test_a_study_folder_of_the_first_release_runs_with_its_progress(tmp_path):
    old, home = unpack_release(tmp_path / "old"), tmp_path / "study"
    run(sys.executable, "-m", "autograder", "study", home, "--setup-only", cwd=old)
    with editing(home / NOTEBOOK) as notebook:
        cells = {cell.id: cell for cell in notebook.cells}
        cells["hand_priors_answer"].source = "hand_priors = [2 / 7, 3 / 7, 2 / 7]"
    steps = f"""
import course, os
from course import *
assert course.__file__.startswith({str(old)!r})
os.chdir({str(home / LESSON)!r})
start({LESSON!r})
{cells["hand_priors_answer"].source}
check("hand_priors")
reveal("hand_means", use=True)
check("hand_means")
check("hand_variances")
"""
    assert "Not attempted" in run(sys.executable, "-c", steps, cwd=old, ok=False)
    work = (home / NOTEBOOK).read_bytes()

    set_up(home)
    assert (home / NOTEBOOK).read_bytes() == work
    assert f"Carry on with [1. Bayes' rule by hand]({NOTEBOOK})" in welcome.page(home)
    with kernel_in(home / LESSON) as kernel:
        assert kernel.run_all(notebook) == "hand_variances"
        assert "1 of 11 solved, 1 revealed" in kernel.run("progress()").printed
    with kernel_in(home) as kernel:
        assert kernel.run_all(nbformat.read(home / welcome.NAME, 4)) is None
        assert "1 of 11 solved, 1 revealed" in kernel.ran.shown[0]


def test_the_welcome_page_keeps_notes_and_tells_solved_from_revealed(installed):
    with editing(installed.home / welcome.NAME) as notebook:
        notebook.cells[1].source = "Revise priors."
    progress = Progress.open(LESSON, installed.home / LESSON)
    progress.note_reveal("hand_means")
    for name in ("hand_priors", "hand_means"):
        progress.note_check(name, "passed")

    manager = StudyContents(root_dir=str(installed.home))
    assert "1 of 11 solved, 1 revealed" in str(asyncio.run(manager.get(welcome.NAME)))
    installed.study()
    assert "1 of 11 solved, 1 revealed" in installed.welcome()
    assert nbformat.read(installed.home / welcome.NAME, 4).cells[1].source == "Revise priors."


def test_a_saved_widget_opens_as_its_still(installed):
    with editing(installed.home / NOTEBOOK) as notebook:
        forms = {"image/png": "AAAA", WIDGET_VIEW: {"model_id": "gone"}}
        notebook.cells[1].outputs = [v4.new_output("display_data", forms)]
    opened = asyncio.run(StudyContents(root_dir=str(installed.home)).get(NOTEBOOK))
    assert opened["content"].cells[1].outputs[0].data == {"image/png": "AAAA"}


def test_damaged_files_stop_nothing(installed):
    (installed.home / welcome.NAME).write_text("my notes, half saved")
    (installed.home / LESSON / ".progress").mkdir()
    (installed.home / LESSON / ".progress" / f"{LESSON}.json").write_text("")
    assert "left as it is" in installed.study()
    assert (installed.home / welcome.NAME).read_text() == "my notes, half saved"
    assert "0 of 11 solved" in welcome.page(installed.home)
