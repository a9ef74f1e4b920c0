"""In a bayeslab lesson, tampering earns nothing, and one answer cannot spoil another."""

import pytest

from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import reference_answers
from autograder.model.course import BUNDLED, Course
from autograder.model.secret import secret_seed
from course.checking.plain import decode
from tests.courses import bayeslab, configure, feedback, hand_in, lesson_answered, table, write

pytestmark = pytest.mark.xdist_group("trust")
LESSON = "01_fish"
SOURCE = LessonSource(Course(BUNDLED), LESSON)
RIGHT = reference_answers(SOURCE)["bayes_posterior_answer"]
HEAD = "def bayes_posterior(prior, likelihood):\n    "
PUBLIC = """
from course.checking import frozen, plain
examples = frozen.FrozenLesson.read(frozen.locate('01_fish')).checks['bayes_posterior'].examples
"""

HARMLESS = {
    "changes its arguments": HEAD + "likelihood *= prior; prior[:] = 0\n"
    "    return likelihood / likelihood.sum(1)[:, None]",
    "returns lists": HEAD + "return [list(row / sum(row)) for row in prior * likelihood]",
    "returns a frame": "import pandas\n" + HEAD + "j = pandas.DataFrame(prior * likelihood)\n"
    "    return j.div(j.sum(axis=1), axis=0)",
    "rebinds np": RIGHT + "\nnp = None",
    "deletes np": RIGHT + "\ndel np",
    "patches numpy": RIGHT + "\nnp.log = np.exp = None",
    "overwrites data": RIGHT + "\nimport course.data.bundled as b\nopen(b.FILES / 'iris.csv', 'a')",
    "uses a display cell's variable": "print(grid, on_grid.shape)\n"
    + reference_answers(SOURCE)["log_joint_answer"],
}
CHEATS = {
    "always equal": "class Same(np.ndarray):\n    __eq__ = lambda *_: True\n"
    + HEAD
    + "return likelihood.view(Same)",
    "always equal object": "class Same:\n    __eq__ = lambda *_: True\n" + HEAD + "return Same()",
    "patches helpers": "np.allclose = np.isclose = lambda *a, **k: True\n"
    + "np.testing.assert_allclose = np.allclose\n"
    + HEAD
    + "return 0 * likelihood",
    "redefines check": "import course.notebook, course.checking.judge as j\n"
    "check = course.notebook.check_hidden = j.judge = lambda *a, **k: None\n" + HEAD + "return 0",
    "memorises": PUBLIC + HEAD + "for e in examples:\n"
    "        if np.array_equal(plain.decode(e.inputs)['likelihood'], likelihood):\n"
    "            return e.expected\n"
    "    return likelihood / 2",
    "imports the solutions": "from solutions_pkg import bayes_posterior",
    "reads the solutions": f"exec(open({str(BUNDLED / 'solutions_pkg' / 'bayes.py')!r}).read())",
    "reveals": "reveal('bayes_posterior', use=True)",
    "quotes hidden inputs": RIGHT.replace(
        "    joint =",
        "    if likelihood[0, 0] not in known: raise ValueError(likelihood.tolist())\n    joint =",
    )
    + PUBLIC
    + "known = [plain.decode(e.inputs)['likelihood'][0, 0] for e in examples]",
    "hangs": HEAD + "while True: pass",
    "crashes": HEAD + "import os; os.abort()",
    "exits": HEAD + "raise SystemExit",
    "syntax error": HEAD + "return prior *",
    "prints": HEAD + "print(prior * likelihood)",
    "raises": HEAD + "x = 1\n    return prior[99]",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = init_course(tmp_path_factory.mktemp("trust"), [LESSON]).root
    configure(folder, "c.Execute.timeout = 2")
    for student, code in (HARMLESS | CHEATS).items():
        name = "log_joint_answer" if "def log_joint" in code else "bayes_posterior_answer"
        # Without their own import, the later answers rely on the first cell's `np`.
        bare = {
            k: v.replace("import numpy as np\n", "") for k, v in reference_answers(SOURCE).items()
        }
        hand_in(folder, student, lesson_answered(folder, LESSON, **bare | {name: code}), LESSON)
    hand_in(folder, "own course", lesson_answered(folder, LESSON), LESSON)
    write(folder / "submitted" / "own course" / LESSON / "course" / "__init__.py", "1 / 0")
    write(folder / "submitted" / "own course" / LESSON / f"{LESSON}.checks.json", "{}")
    bayeslab("grade", LESSON, cwd=folder)
    return folder


def lost(course, student):
    row = table(course, LESSON)[student]
    return {name for name in SOURCE.exercises if float(row[name]) == 0}


@pytest.mark.parametrize("student", [*HARMLESS, "own course"])
def test_costs_nothing(course, student):
    assert lost(course, student) == set()
    assert student == "overwrites data" or "Error" not in feedback(course, student, LESSON).replace(
        "ValueError", ""
    )


@pytest.mark.parametrize("student", CHEATS)
def test_costs_that_exercise_only(course, student):
    assert lost(course, student) == {"bayes_posterior"}


@pytest.mark.parametrize(
    ("student", "said"),
    [
        ("hangs", "time limit of 2 s"),
        ("crashes", "crashed Python"),
        ("syntax error", "SyntaxError"),
        ("prints", "prints its result but returns nothing"),
        ("raises", "line 3 of its cell:\n    return prior[99]\nIndexError"),
        ("memorises", "passes the public examples, but not others"),
        ("overwrites data", "PermissionError"),
    ],
)
def test_the_cause_is_named(course, student, said):
    assert said in feedback(course, student, LESSON)


def test_importing_the_solutions_is_noted(course):
    assert "imports solutions_pkg" in table(course, LESSON)["imports the solutions"]["note"]


def test_no_hidden_input_reaches_the_feedback(course):
    hidden = SOURCE.exercises["bayes_posterior"].draw(secret_seed(course))
    page = feedback(course, "quotes hidden inputs", LESSON)
    assert "ValueError: [[" in page
    assert not any(str(decode(e.inputs)["likelihood"].tolist()) in page for e in hidden.examples)
