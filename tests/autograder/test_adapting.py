"""An instructor drops, borrows and changes exercises."""

import contextlib
import re
import zipfile

import pytest

from autograder.authoring.build import build_lesson, remarks, stale_files
from autograder.authoring.handout import write_handout
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.model.course import Course
from autograder.model.errors import Refusal
from course.checking.frozen import FrozenLesson
from course.checking.judge import caller_in, judge
from tests.adapted import DIVISOR_N, own_lesson
from tests.courses import (
    auto_scores,
    bayeslab,
    copy_of,
    feedback,
    hand_in,
    lesson_answered,
    nbgrader,
    table,
    write,
)

pytestmark = pytest.mark.xdist_group("adapting")

QUIZ = """\
<!-- borrow 01/bayes_posterior points=1 -->

Write `class_summaries`, with divisor n.

<!-- borrow 03_naive_bayes/class_summaries -->
<!-- borrow 03/log_evidence -->
<!-- borrow 03/naive_bayes_predict -->
<!-- borrow 06_mixtures/plot_weights -->
<!-- borrow 01_fish/tiny_sea_bass points=3 -->
"""
# It calls the student's own class_summaries, and what the quiz gives.
PREDICT = """\
def naive_bayes_predict(X_train, y_train, X_new):
    labels = np.unique(y_train)
    priors, means, sigmas = class_summaries(X_train, y_train, labels)
    return labels[naive_bayes_posterior(X_new, priors, means, sigmas**2).argmax(axis=1)]
"""
SHORTCUT = """\
from scipy.special import logsumexp
def log_evidence(priors, log_likelihood):
    return logsumexp(np.log(priors) + log_likelihood, axis=1)
"""
SPREAD = '''
def spread(x, *, scale=1):
    """The largest value less the smallest."""
    return scale * (x.max() - x.min())


@lesson.exercise(spread)
def spreads(rng):
    yield Case("three numbers", x=rng.normal(size=3))
'''
SPREAD_CELL = '```python answer="spread" points=1\n```\n'


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return init_course(tmp_path_factory.mktemp("adapted"), ["03_naive_bayes"]).root


@pytest.fixture
def course(original, tmp_path):
    return copy_of(original, tmp_path / "course")


def lesson_3(course, *changes):
    """Lesson 3, after each pattern of its text or its checks has been replaced."""
    source = LessonSource(Course(course), "03_naive_bayes")
    for name, pattern, new in changes:
        path = source.folder / name
        text, count = re.subn(pattern, new, path.read_text(encoding="utf-8"), flags=re.DOTALL)
        assert count
        write(path, text)
    return source


def code_of(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def test_a_quiz_of_borrowed_lines_and_a_new_reference_is_graded_rightly(course, tmp_path):
    quiz = own_lesson(course, "quiz", QUIZ, DIVISOR_N)
    said = bayeslab("build", "quiz", cwd=course)
    assert (
        "Students are given naive_bayes_posterior" in said and "naive_bayes_predict follows" in said
    )
    text = quiz.release_path.read_text(encoding="utf-8")
    assert "### Exercise 1: Bayes' rule" in text and "### Exercise 4: from data to labels" in text
    assert "### Question 1: the tiny sea bass" in text and "Rubric" not in text
    assert "n_k - 1" not in text and "rows.std" not in text and "joint / evidence" not in text

    old = LessonSource(Course(course), "03_naive_bayes").exercises["class_summaries"].code
    wrong = {"class_summaries_answer": old, "log_evidence_answer": SHORTCUT}
    for student, answers in {"new": {}, "old": wrong}.items():
        work = lesson_answered(course, "quiz", naive_bayes_predict_answer=PREDICT, **answers)
        hand_in(course, student, work, "quiz")
    stock = copy_of(course, tmp_path / "stock")
    bayeslab("grade", "quiz", cwd=course)
    marks = {s: [row[n] for n in quiz.exercises] for s, row in table(course, "quiz").items()}
    assert marks == {"new": ["1", "2", "2", "1.5", "0.5"], "old": ["1", "0", "0", "1.5", "0.5"]}
    assert "which this exercise rules out" in feedback(course, "old", "quiz")

    nbgrader("generate_assignment", "quiz", "--force", cwd=stock)
    nbgrader("autograde", "quiz", "--student", "old", cwd=stock)
    assert auto_scores(stock, "quiz").items() <= auto_scores(course, "quiz").items()

    lesson_3(course, ("checks.py", "a hundred features", "100 features"))
    assert quiz.frozen_path in stale_files(LessonSource(Course(course), "quiz"))


IN_PLACE = [
    ("checks.py", r"naive_bayes\.class_summaries,", "class_summaries,"),
    ("checks.py", r"lesson = Lesson\(\)", r"\g<0>" + DIVISOR_N.replace("@lesson.replace", "")),
]


@pytest.mark.parametrize("changes", [IN_PLACE, [("checks.py", r"\Z", DIVISOR_N)]])
def test_the_exercises_that_need_a_new_reference_follow_it(course, changes):
    before = LessonSource(Course(course), "03_naive_bayes").exercises["naive_bayes_predict"]
    source = lesson_3(course, *changes)
    after, namespace = source.exercises["naive_bayes_predict"], {}
    exec(f"import numpy as np\n{PREDICT}", namespace)
    namespace |= after.right_namespace()
    assert all(judge(after.draw(seed), caller_in(namespace)).passed for seed in range(5))
    assert not all(judge(before.draw(seed), caller_in(namespace)).passed for seed in range(5))
    assert "divided_by_n" not in source.exercises["class_summaries"].mistakes
    assert not re.search(r"pkg\.(class_summaries|naive_bayes_predict)", code_of(source.master))


def test_a_new_reference_that_nothing_uses_is_refused(course):
    source = lesson_3(course, IN_PLACE[1])
    with pytest.raises(Refusal, match="class_summaries is defined here.*@lesson.replace"):
        build_lesson(source)


def test_sections_deleted_from_the_master_alone_are_dropped(course):
    source = lesson_3(
        course,
        ("03_naive_bayes.md", r"### Exercise 4:.*?(?=### Exercise 5)", ""),
        ("03_naive_bayes.md", r"### Exercise 8:.*?(?=```python\nmatrices)", ""),
        ("03_naive_bayes.md", r"## How much data is enough.*", ""),
    )
    build_lesson(source)
    assert len(source.exercises) == 6
    assert source.freeze().checks["naive_bayes_posterior"].needs == ["naive_log_likelihood"]
    assert [remark.split()[3] for remark in remarks(source)] == [
        "log_evidence,",
        "confusion_matrix,",
    ]
    released = source.release_path.read_text(encoding="utf-8")
    assert "def log_evidence" in released and "def learning_curve" not in released


def test_a_lesson_that_cannot_earn_full_marks_is_refused(course):
    checks = SPREAD.replace("return scale *", 'return float(open("scale" + ".txt").read()) *')
    source = own_lesson(course, "own", SPREAD_CELL, checks)
    write(source.folder / "scale.txt", "2")
    with contextlib.chdir(source.folder), pytest.raises(Refusal, match="spread earns no marks"):
        build_lesson(source)
    assert not source.release_path.exists()


def test_the_handout_lists_what_the_lesson_imports(course):
    text = f"```python\nimport json, yaml\nimport helper\n```\n\n{SPREAD_CELL}"
    checks = "import psutil\n" + SPREAD.replace("return", "assert psutil\n    return")
    source = own_lesson(course, "own", text, checks)
    write(source.folder / "helper.py", "from markupsafe import escape\n")
    build_lesson(source)
    assert "def spread(x, *, scale=1):" in source.release_path.read_text(encoding="utf-8")
    with zipfile.ZipFile(write_handout(Course(course), "own", None)) as files:
        listed, conda = (files.read(n).decode() for n in ("requirements.txt", "environment.yml"))
    for text in (listed, conda):
        names = set(re.findall(r"([\w-]+)>=\d", text.lower()))
        assert {"pyyaml", "markupsafe", "psutil"} <= names and not {"json", "helper"} & names


def test_a_reference_need_not_have_source_to_show(course):
    checks = """
def scaled_by(factor):
    def spread(x):
        return factor * (x.max() - x.min())
    return spread

made = scaled_by(2)
lesson.exercise(made)(lambda rng: [Case("three numbers", x=rng.normal(size=3))])
"""
    solution = "    ### BEGIN SOLUTION\n    return 2 * np.ptp(x)\n    ### END SOLUTION\n"
    cell = SPREAD_CELL.replace("\n", f"\ndef spread(x):\n{solution}", 1)
    build_lesson(own_lesson(course, "own", cell, checks))
    assert write_handout(Course(course), "own", None).is_file()


@pytest.mark.parametrize(
    ("text", "checks", "said"),
    [
        ("<!-- borrow error_rate -->", "", "Write LESSON/EXERCISE"),
        ("<!-- borrow 03/error_rate point=2 -->", "", "Write LESSON/EXERCISE"),
        ("<!-- borrow 33/error_rate -->", "", "There is no lesson 33"),
        ("<!-- borrow 03/eror_rate -->", "", "Did you mean error_rate"),
        ("<!-- borrow own/spread -->", "", "borrows from itself"),
        ("<!-- borrow 03/error_rate -->\n" * 2, "", "two cells are called error_rate"),
        ("<!-- borrow 03/learning_curve -->\n<!-- borrow 03/error_rate -->", "", "come before it"),
        ("<!-- borrow 03/error_rate -->", DIVISOR_N, "No exercise has a function called class_s"),
        (SPREAD_CELL, "", "the master has the exercise spread, and checks.py does not"),
    ],
)
def test_slips_are_named(course, text, checks, said):
    with pytest.raises(Refusal, match=said):
        build_lesson(own_lesson(course, "own", text, checks))


def test_another_lessons_private_answer_is_never_given_away(course):
    lesson_3(course, ("checks.py", r"\Z", DIVISOR_N))
    source = own_lesson(course, "own", "<!-- borrow 03/naive_bayes_predict -->")
    with pytest.raises(Refusal, match="needs class_summaries, whose answer is another lesson's"):
        build_lesson(source)


def test_an_exercise_that_its_lesson_has_dropped_can_still_be_borrowed(course):
    lesson_3(course, ("03_naive_bayes.md", r"## How much data is enough.*", ""))
    source = own_lesson(course, "own", "<!-- borrow 03/write_error_table -->")
    assert "save the table" in source.master.cells[-3].source


def test_every_bundled_exercise_can_be_borrowed_alone(course, lesson):
    checks = FrozenLesson.read(lesson.frozen_path).checks
    for name in lesson.exercises:
        source = own_lesson(course, "own", f"<!-- borrow {lesson.name}/{name} -->")
        *cells, _ = (cell for cell in source.master.cells if cell.cell_type == "code")
        namespace = {}
        exec("\n".join(cell.source for cell in cells).replace('start("own")', ""), namespace)
        assert judge(checks[name], caller_in(namespace)).passed, name
