"""Installed from a wheel, away from the checkout."""

import os
import sys
import sysconfig
import zipfile

from autograder.model.course import BUNDLED
from tests.courses import hand_in, lesson_answered, run, table


def test_the_commands_work_and_students_cannot_read_the_installed_answers(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=BUNDLED)
    installed, course = tmp_path / "site-packages", tmp_path / "course"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)
    search = os.pathsep.join([str(installed), sysconfig.get_path("purelib")])

    def bayeslab(*arguments):
        command = [sys.executable, "-P", "-m", "autograder", *arguments]
        return run(*command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": search})

    bayeslab("study", "mine", "--setup-only")
    assert len(list(tmp_path.glob("mine/*/*.ipynb"))) == 8
    bayeslab("init", course)
    files = [
        "course/notebook.py",
        "solutions_pkg/bayes.py",
        "autograder/bundled/source/01_fish/checks.py",
    ]
    for number, file in enumerate(files):
        answer = f"open({str(installed / file)!r}); hand_priors = [2 / 7, 3 / 7, 2 / 7]"
        hand_in(
            course,
            f"s{number}",
            lesson_answered(course, "01_fish", hand_priors_answer=answer),
            "01_fish",
        )
    bayeslab("grade", "01", "--course", course)
    assert [row["score"] for row in table(course, "01_fish").values()] == ["16", "15.5", "15.5"]

    assert "Autograder points: 16" in bayeslab(
        "gradescope", "01", "-o", "01.zip", "--course", course
    )
    carried = zipfile.ZipFile(tmp_path / "01.zip").namelist()
    assert {"setup.sh", "run_autograder", "private/autograder/grading/job.py"} <= set(carried)
    assert "public/course/data/files/LICENSES.txt" in carried
    assert not [name for name in carried if "/bundled/" in name or "02_activity" in name]
