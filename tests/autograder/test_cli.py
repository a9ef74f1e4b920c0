import sys

import pytest

from tests.courses import bayeslab, plain_course, run, table, write


def test_help_imports_nothing_slow():
    said = run(sys.executable, "-X", "importtime", "-m", "autograder", "--help")
    imported = {line.split()[-1] for line in said.splitlines() if line.startswith("import time")}
    assert "typer" in imported and not {"numpy", "nbgrader", "nbformat", "IPython"} & imported
    commands = "demo study init build handout grade mark export new audit site"
    assert set(commands.split()) <= set(said.split())


def test_the_demo_grades_thirty_different_submissions(tmp_path):
    write(tmp_path / "bayeslab-demo" / "mine.txt", "an earlier demo")
    said, course = bayeslab("demo", cwd=tmp_path), tmp_path / "bayeslab-demo-2"
    assert len({path.read_bytes() for path in course.glob("submitted/*/*/*.ipynb")}) == 30
    rows = table(course, "02_activity")
    assert len({row["score"] for row in rows.values()}) > 5
    assert all(f"{row['score']} / 20" in said for row in rows.values())
    assert all(word in said for word in ["Graded 30 in", "Feedback:", "Lessons:", "Class report:"])
    assert "Commonest mistakes" in (course / "grades" / "02_activity.html").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("grade ps9", "This course has: ps1"),
        ("grade ps1", "No work on ps1"),
        ("grade ps1 nowhere.zip", "There is no nowhere.zip"),
        ("grade ps1 nbgrader_config.py", "not a whole zip"),
        ("grade ps1 --course source/ps1", "not a course folder"),
        ("export ps1 nbgrader_config.py -o out.csv", "not been graded"),
        ("build", "nbgrader generate_assignment"),
    ],
)
def test_a_slip_gets_a_sentence(tmp_path, arguments, said):
    assert said in bayeslab(*arguments.split(), cwd=plain_course(tmp_path), ok=False)
