"""An exam's handout gives no help, on screen or in its files."""

import ast
import base64
import io
import json
import zipfile

import pytest
from typer.testing import CliRunner

from autograder.authoring.handout import write_handout
from autograder.authoring.one_file import one_file_notebook
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.cli.instructors import app
from autograder.model.errors import Refusal
from autograder.study.book import build
from course.checking.frozen import FrozenLesson
from tests.courses import bayeslab, hand_in, lesson_answered, table
from tests.learner import play

pytestmark = pytest.mark.xdist_group("exam")

CHECKS = "course/lessons/01_fish.checks.json"
TRANSPOSED = """
def class_likelihoods(x, mus, sigmas):
    return np.array([np.exp(-((x - m) / s) ** 2 / 2) / s / 2.5066283 for m, s in zip(mus, sigmas)])
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return LessonSource(init_course(tmp_path_factory.mktemp("exam"), ["01_fish"]), "01_fish")


@pytest.fixture(scope="module")
def zipped(source):
    return zipfile.ZipFile(write_handout(source.course, "01", None, exam=True))


@pytest.fixture(scope="module")
def in_notebook(source):
    cells = json.loads(one_file_notebook(source, exam=True))["cells"]
    code = "".join(next(cell["source"] for cell in cells if cell["id"] == "bayeslab-set-up"))
    packed = ast.parse(code).body[-1].value.args[-1].value
    return zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))


@pytest.mark.parametrize("form", ["zipped", "in_notebook"])
def test_the_files_hold_no_help(source, form, request):
    files = request.getfixturevalue(form)
    assert not [name for name in files.namelist() if "diagnosis/" in name or "answers.py" in name]
    everything = b"".join(map(files.read, files.namelist())).decode(errors="replace")
    for name, check in FrozenLesson.loads(files.read(CHECKS), CHECKS).checks.items():
        exercise = source.exercises[name]
        for text in [*exercise.hints, *(m.sentence for m in exercise.mistakes.values())]:
            assert json.dumps(text)[1:-1] not in everything
        assert not any(example.mistake_outputs for example in check.examples)
        assert check.is_fixed == all(example.output is None for example in check.examples)
        assert not getattr(check, "steps", "")


def test_the_screen_shows_no_help(zipped, tmp_path):
    zipped.extractall(tmp_path)
    _, right, wrong, failed, hint, progress, revealed = play(
        tmp_path,
        [
            "import numpy as np\nfrom course import *\nstart('01_fish')",
            "hand_priors = [2 / 7, 3 / 7, 2 / 7]\ncheck('hand_priors')",
            "hand_priors = [2, 3, 2]\ncheck('hand_priors')",
            f"{TRANSPOSED}check('class_likelihoods')",
            "hint('class_likelihoods')",
            "progress()",
            "reveal('class_likelihoods')",
        ],
    )[:7]
    assert right == wrong and "hand_priors is noted" in right
    assert "not right yet" in failed and "shape (3, 2)" in failed
    assert not any(word in failed.lower() for word in ("transposed", "wrong way round", "hint"))
    assert "no hints" in hint
    assert "0 of 11 solved, 1 answered" in progress
    assert "not included" in revealed and "hint" not in revealed.lower()
    readme = zipped.read("README.md").decode()
    assert "but not why" in readme and "what is wrong" not in readme and "hint" not in readme


def test_an_exam_stays_one_until_its_marker_is_deleted(tmp_path, monkeypatch, capsys):
    course = init_course(tmp_path / "course", ["01_fish", "04_bayes_risk"])
    root, marker = course.root, course.root / "source/01_fish/is-an-exam.md"

    def command(*words):
        result = CliRunner().invoke(app, [*words, "--course", str(root)], catch_exceptions=False)
        return result.output

    def has_hints(name):
        checks = FrozenLesson.loads(zipfile.ZipFile(root / name).read(CHECKS), CHECKS).checks
        return any(check.hints for check in checks.values())

    assert f"delete {marker}" in command("handout", "01", "--exam")
    assert "01_fish is an exam" in command("handout", "01")
    assert not has_hints("01_fish-exam.zip") and not (root / "01_fish-handout.zip").exists()
    assert marker.name not in zipfile.ZipFile(root / "01_fish-exam.zip").namelist()
    assert "01_fish is an exam" in command("handout", "01", "--notebook")
    assert "Left out 01_fish" in command("handout")
    names = zipfile.ZipFile(root / "bayeslab-handout.zip").namelist()
    assert "04_bayes_risk.ipynb" in names and not [name for name in names if "01_fish" in name]
    said = command("gradescope", "01", "-o", str(root / "grader.zip"))
    assert "01_fish is an exam" in said and "Students see at once" not in said

    def stop_before_running(sources, *_):
        raise InterruptedError(*[source.name for source in sources])

    monkeypatch.setattr(build, "_run_lessons", stop_before_running)
    with pytest.raises(InterruptedError, match="^04_bayes_risk$"):
        build.build_book(course, tmp_path / "site")
    assert "Left out 01_fish" in capsys.readouterr().out

    command("gradescope", "04", "--exam", "-o", str(root / "grader.zip"))
    with pytest.raises(Refusal, match="only exams"):
        command("handout")
    marker.unlink()
    assert "is an exam" not in command("handout", "01")
    assert has_hints("01_fish-handout.zip")


def test_a_pencil_answer_is_graded_and_cannot_be_looked_up_meanwhile(source):
    look_up = """
from course.checking.frozen import FrozenLesson, locate
hand_priors = FrozenLesson.read(locate("01_fish")).checks["hand_priors"].examples[0].expected
"""
    work = lesson_answered(source.course.root, "01_fish", hand_priors_answer=look_up)
    hand_in(source.course.root, "sample", work, "01_fish")
    bayeslab("grade", "01", cwd=source.course.root)
    row = table(source.course.root, "01_fish")["sample"]
    assert (row["hand_priors"], row["hand_means"]) == ("0", "0.5")
