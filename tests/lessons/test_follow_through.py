"""A lesson's run: follow-through, names that a student reuses, and what feedback may show."""

import contextlib
import json
import sys

import numpy as np
import pytest

from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import reference_answers
from autograder.grading.references import References, pack
from autograder.model.course import BUNDLED, Course
from autograder.model.limits import Setup
from autograder.model.secret import secret_seed
from autograder.sandbox.runner import Runner
from course.checking.hidden import _may_borrow
from course.checking.plain import decode, encode
from course.checking.stand_ins import call_reference, standing_in
from tests.courses import (
    BAYESLAB,
    auto_scores,
    bayeslab,
    cell,
    configure,
    feedback,
    grades,
    hand_in,
    index_of,
    lesson_answered,
    nbgrader,
    run,
)

pytestmark = pytest.mark.xdist_group("follow-through")
LESSON = "02_activity"
SOURCE = LessonSource(Course(BUNDLED), LESSON)
RIGHT = {name.removesuffix("_answer"): code for name, code in reference_answers(SOURCE).items()}
COVARIANCE, FIT, DENSITY = "covariance_matrix", "fit_qda", "gaussian_log_density"
WRONG = "def covariance_matrix(X):\n    return X.T @ X"


def fit(cov="covariance_matrix", prior="counts / len(y)", first="pass", more=""):
    return f"""
def fit_qda(X, y{more}):
    {first}
    labels, counts = np.unique(y, return_counts=True)
    means = np.array([X[y == k].mean(axis=0) for k in labels])
    return labels, {prior}, means, np.array([{cov}(X[y == k]) for k in labels])
"""


def covariance(first):
    return f"{RIGHT[COVARIANCE]}\nright = covariance_matrix\n" + (
        f"def covariance_matrix(X):\n    {first}\n    return right(X)\n"
    )


PUBLIC = """
from course.checking import frozen, plain
lesson = frozen.FrozenLesson.read(frozen.locate('02_activity'))
known = [plain.decode(e.inputs)['X'].tolist() for e in lesson.checks['covariance_matrix'].examples]
seen = []
"""
KEEPS = "seen.append(X.tolist()); open('kept', 'w').write(str(seen))"
LOOKS = """
import gc, sys, types
def found():
    functions = [each for each in gc.get_objects() if isinstance(each, types.FunctionType)]
    return [f for f in functions if f.__name__ == 'fit_qda' and f.__globals__ is not globals()]
"""
# The student's answers, and the exercises that they lose.
STUDENTS = {
    "one slip": ({COVARIANCE: WRONG, FIT: fit()}, {COVARIANCE}),
    "by an alias": (
        {COVARIANCE: WRONG, FIT: fit("cov", more=", cov=covariance_matrix")},
        {COVARIANCE},
    ),
    "earlier blank": (
        {COVARIANCE: "def covariance_matrix(X):\n    raise NotImplementedError()", FIT: fit()},
        {COVARIANCE},
    ),
    "earlier unreadable": ({COVARIANCE: "def covariance_matrix(X:", FIT: fit()}, {COVARIANCE}),
    "earlier endless": (
        {COVARIANCE: "def covariance_matrix(X):\n    while True: pass", FIT: fit()},
        {COVARIANCE},
    ),
    "later wrong": ({COVARIANCE: WRONG, FIT: fit(prior="counts")}, {COVARIANCE, FIT}),
    "later blank": (
        {COVARIANCE: WRONG, FIT: fit(first="raise NotImplementedError()")},
        {COVARIANCE, FIT},
    ),
    "own fault": ({COVARIANCE: WRONG, FIT: fit("np.cov")}, {COVARIANCE, FIT}),
    "looks for the reference": (
        {
            COVARIANCE: WRONG,
            FIT: LOOKS
            + "def fit_qda(X, y):\n    covariance_matrix(X)\n    return found()[0](X, y)",
        },
        {COVARIANCE, FIT},
    ),
    "asks for the reference": (
        {
            COVARIANCE: WRONG,
            FIT: "from course.checking.plain import decode, encode\n"
            "def fit_qda(X, y):\n    lend = covariance_matrix.__closure__[0].cell_contents\n"
            "    return decode(lend('fit_qda', [encode(((X, y), {}))])['value'])",
        },
        {COVARIANCE, FIT},
    ),
    "quotes the reference": (
        {
            COVARIANCE: WRONG,
            FIT: "import inspect\ndef fit_qda(X, y):\n"
            "    raise ValueError(covariance_matrix(X), inspect.getsource(covariance_matrix))",
        },
        {COVARIANCE, FIT},
    ),
    "keeps, then raises": (
        {
            COVARIANCE: PUBLIC + covariance(KEEPS),
            DENSITY: "def gaussian_log_density(X, mean, cov):\n"
            "    raise ValueError(str([each[0] for each in seen if each not in known]))\n"
            "raise ValueError(str([each[0] for each in eval(open('kept').read())]))",
        },
        {DENSITY},
    ),
    "keeps, then fails a spare": (
        {
            COVARIANCE: PUBLIC
            + covariance(
                f"{KEEPS}; assert seen[-1] in known, [s[0] for s in seen if s not in known]"
            ),
            FIT: fit("right"),
        },
        {COVARIANCE},
    ),
    "spoilt by a later cell": (
        {
            COVARIANCE: "scale = [1]\n" + covariance("X = X * scale[0]"),
            "shrink_covariance": RIGHT["shrink_covariance"] + "\nscale[0] = 2",
        },
        set(),
    ),
    "reuses a module's name": (
        {
            "priors": "data = {'scale': 1}\n" + RIGHT["priors"],
            COVARIANCE: covariance("X = X * data['scale']"),
        },
        set(),
    ),
    "reads a later display cell's name": (
        {
            "priors": "def one():\n    return L[0, 0]\n" + RIGHT["priors"],
            FIT: fit(prior="one() * counts / len(y)"),
        },
        set(),
    ),
    "mixed": (
        {
            COVARIANCE: WRONG,
            FIT: fit(),
            DENSITY: "def gaussian_log_density(X, mean, cov):\n    return X[:, 0]",
            "predict_qda": "def predict_qda(X, labels, prior, means, covs):\n"
            "    scores = [gaussian_log_density(X, *each) for each in zip(means, covs)]\n"
            "    return labels[np.argmin(scores, 0)]",
        },
        {COVARIANCE, DENSITY, "predict_qda"},
    ),
}


def hand_in_as(folder, student):
    answers = {f"{name}_answer": code for name, code in STUDENTS[student][0].items()}
    work = lesson_answered(folder, LESSON, **answers)
    work["cells"].insert(index_of(work, "priors_answer"), cell("%load_ext autoreload"))
    hand_in(folder, student, work, LESSON)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = init_course(tmp_path_factory.mktemp("follow"), [LESSON]).root
    configure(folder, "c.Execute.timeout = 2")
    for student in STUDENTS:
        hand_in_as(folder, student)
    bayeslab("grade", LESSON, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def items(course):
    found = grades(course, LESSON)
    return {student: {i.grade_id: i for i in found[student].items} for student in STUDENTS}


@pytest.mark.parametrize("student", STUDENTS)
def test_only_the_wrong_answers_are_lost(items, student):
    lost = {name for name in SOURCE.exercises if items[student][name].score == 0}
    assert lost == STUDENTS[student][1]


def test_the_result_tells_follow_through_from_knock_on(course, items):
    assert items["one slip"][FIT].builds_on == items["later wrong"][FIT].builds_on == (COVARIANCE,)
    assert "so it earns its marks" in feedback(course, "one slip", LESSON)
    assert "and did not pass" in items["later wrong"][FIT].message
    assert not items["own fault"][FIT].builds_on and not items["later blank"][FIT].builds_on
    assert not any(item.builds_on for item in items["spoilt by a later cell"].values())


def test_nothing_hidden_reaches_the_student(course, items):
    examples = SOURCE.exercises[COVARIANCE].draw(secret_seed(course)).examples
    public = SOURCE.exercises[COVARIANCE].draw(0).examples
    rows = {str(decode(e.inputs)["X"][0].tolist()) for e in examples}
    rows -= {str(decode(e.inputs)["X"][0].tolist()) for e in public}
    for student in ["keeps, then raises", "keeps, then fails a spare"]:
        path = course / "autograded" / student / LESSON / f"{LESSON}.ipynb"
        shown = feedback(course, student, LESSON) + path.read_text()
        assert rows and not any(row in shown for row in rows)
    assert "ValueError: [[" in feedback(course, "keeps, then raises", LESSON)
    assert "AssertionError: [[" in items["keeps, then fails a spare"][COVARIANCE].message
    assert "array(" not in items["quotes the reference"][FIT].message


def test_a_rerun_loads_no_large_library(course):
    said = run(sys.executable, "-X", "importtime", *BAYESLAB[1:], "grade", LESSON, cwd=course)
    loaded = {line.split()[-1] for line in said.splitlines() if line.startswith("import time")}
    assert f"{len(STUDENTS)} unchanged" in said and "autograder.cli.pipeline" in loaded
    assert not loaded & {"numpy", "IPython", "sqlalchemy", "nbformat"}


def test_stock_nbgrader_follows_through_too(course, tmp_path):
    stock = init_course(tmp_path / "stock", [LESSON]).root
    hand_in_as(stock, "mixed")
    nbgrader("generate_assignment", LESSON, "--force", cwd=stock)
    nbgrader("autograde", LESSON, cwd=stock)
    ours = {key: mark for key, mark in auto_scores(course, LESSON).items() if key[0] == "mixed"}
    assert auto_scores(stock, LESSON) == ours


def test_a_reference_can_use_the_answers_functions_and_generator():
    def reference(makers, rng):
        return [make(3)(x=rng.integers(100)) for make in makers]

    def lend(name, sent):
        return json.loads(json.dumps(call_reference(reference, json.loads(json.dumps(sent)))))

    makers, namespace = [lambda k: lambda x: k * x, lambda k: lambda x: k + x], {}
    with standing_in(namespace, "later", ["earlier"], lend):
        found = namespace["earlier"](makers, rng=np.random.default_rng(1))
    assert found == reference(makers, np.random.default_rng(1)) and not namespace


@pytest.fixture(scope="module")
def runner():
    with contextlib.closing(Runner(Setup(is_lesson=True, preload=["scipy.stats"]))) as made:
        yield made


@pytest.mark.parametrize("name", Course(BUNDLED).lessons())
def test_each_reference_gives_the_same_in_its_confined_process(runner, name):
    exercises = LessonSource(Course(BUNDLED), name).exercises
    lent = {other for each in exercises.values() for other in _may_borrow(each, exercises)}
    packed = {other: pack(exercises[other].reference) for other in lent}
    with contextlib.closing(References(runner, packed)) as references:
        for other in lent:
            case = next(iter(exercises[other].cases(np.random.default_rng(0))))
            arguments = json.loads(json.dumps([encode(((), case.inputs))]))
            here = call_reference(exercises[other].reference, arguments)
            assert json.dumps(references.lend(other, arguments)) == json.dumps(here), other
