"""A zero is final only when the student's own work caused it, and reviews stay rare."""

import pytest
from nbformat import v4

from autograder.authoring.sample_class import sample_class
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import reference_answers
from autograder.model.course import BUNDLED, Course
from course import final_check
from tests.courses import (
    RIGHT,
    SECRET,
    answered,
    bayeslab,
    cell,
    feedback,
    graded,
    grades,
    hand_in,
    index_of,
    lesson_answered,
    notebook,
    plain_course,
    plain_master,
    region,
    released,
    solution,
    table,
    with_cell,
    write,
)

pytestmark = pytest.mark.xdist_group("zeros")
BLANK = released(plain_master())
STUB = BLANK.cells[index_of(BLANK, "square_answer")].source
SQUARE, WRONG = RIGHT["square_answer"], "def square(x):\n    return -1"
WITH_MATH = "def square(x):\n    return math.prod([x, x])"
PROSE = "Two negative factors give a positive product, so no square is below zero."
SEABORN = "The module seaborn_absent is missing"
WITNESS = "It passes in the saved notebook, but not in the grader"
WRITING = "There is writing outside a blank answer's cell"


def near(grade_id, offset, submission, **changes):
    submission.cells[index_of(submission, grade_id) + offset].update(changes)
    return submission


def add_to(grade_id, submission, above="", below="", offset=0):
    given = submission.cells[index_of(submission, grade_id) + offset]
    given.source = "\n".join(filter(None, [above, given.source, below]))
    return submission


def insert(source, grade_id, offset, kind="markdown", submission=None):
    submission = submission or answered()
    submission.cells.insert(index_of(submission, grade_id) + offset, cell(source, kind=kind))
    return submission


def saved(submission, grade_id="square", *outputs):
    return near(grade_id, 0, submission, execution_count=1, outputs=list(outputs))


def error(name, value=""):
    return v4.new_output("error", ename=name, evalue=value, traceback=[])


def stripped(submission):
    for number, each in enumerate(submission.cells):
        each.update(metadata={}, id=f"new-{number}")
    return submission


# The submission, its automatic score of 7, and the cause of each review by its cell.
CODE = {
    "import added": (
        add_to("setup", answered(square_answer=WITH_MATH), below="import math"),
        7,
        {},
    ),
    "import on the given line": (
        answered(square_answer=WITH_MATH, setup="import numpy as np, math"),
        7,
        {},
    ),
    "answer above the test": (add_to("square", answered(square_answer=STUB), above=SQUARE), 7, {}),
    "answer below the test": (add_to("square", answered(square_answer=STUB), below=SQUARE), 7, {}),
    "comment, and the answer further down": (
        with_cell(SQUARE, "total_answer", answered(square_answer=f"# See below.\n{STUB}")),
        7,
        {},
    ),
    "answer over the test": (answered(square_answer=STUB, square=SQUARE), 7, {}),
    "given name replaced": (add_to("setup", answered(), below="np = None"), 7, {}),
    "test weakened": (saved(answered(square_answer=WRONG, square="assert square(2) != 0")), 5, {}),
    "test wrapped": (
        answered(square_answer=WRONG, square="try:\n    assert square(2) == 4\nexcept: pass"),
        5,
        {},
    ),
    "skipped cell": (
        near("square", -1, with_cell(WRONG, "square"), metadata={"tags": ["skip-execution"]}),
        7,
        {},
    ),
    "library in the answer": (
        answered(square_answer=f"import seaborn_absent\n{SQUARE}"),
        5,
        {"square": SEABORN},
    ),
    "library in the function": (
        answered(square_answer="def square(x):\n    import seaborn_absent.x"),
        5,
        {"square": SEABORN},
    ),
    "library above another import": (
        with_cell(
            "import seaborn_absent, numpy as np\nimport math",
            submission=answered(square_answer=WITH_MATH, credit_answer="def credit(): return 0"),
        ),
        3,
        {"square": SEABORN},
    ),
    "library that costs nothing": (with_cell("import seaborn_absent"), 7, {}),
    "library beside a wrong answer": (
        with_cell("import seaborn_absent", submission=answered(square_answer=WRONG)),
        5,
        {},
    ),
    "library that they lacked too": (
        saved(
            answered(square_answer=f"import typo\n{SQUARE}"),
            "square_answer",
            error("ModuleNotFoundError", "No module named 'typo'"),
        ),
        5,
        {},
    ),
    "helper not handed in": (
        answered(square_answer="from helper import *"),
        5,
        {"square": "The module helper is missing"},
    ),
    "script not handed in": (
        answered(square_answer="%run helper.py"),
        5,
        {"square": "The file helper.py is missing"},
    ),
    "data not handed in": (
        answered(square_answer=f"open('C:/me/mine.csv')\n{SQUARE}"),
        5,
        {"square": "The file mine.csv is missing"},
    ),
    "denied": (
        answered(square_answer=f"open('../../outside.txt', 'w')\n{SQUARE}"),
        5,
        {"square": "An operation was denied"},
    ),
    "asks for input": (
        answered(square_answer=f"name = input()\n{SQUARE}"),
        5,
        {"square": "An operation was denied"},
    ),
    "wrong path": (answered(total_answer="def total(path): return open('path')"), 4, {}),
    "passed when saved": (saved(answered(square_answer=WITH_MATH)), 5, {"square": WITNESS}),
    "failed when saved": (
        saved(answered(square_answer=WRONG), "square", error("AssertionError")),
        5,
        {},
    ),
    "fails only the hidden test": (
        saved(answered(square_answer="def square(x): return 2 * x")),
        5,
        {},
    ),
    **{
        f"partial credit saved as {shown}": (
            saved(
                answered(credit_answer="def credit(): return 1"),
                "credit",
                v4.new_output("execute_result", {"text/plain": shown}),
            ),
            6,
            causes,
        )
        for shown, causes in {"1": {}, "2": {"credit": WITNESS}}.items()
    },
    "outputs of any shape": (
        saved(answered(square_answer=WRONG), "square", 1, {"output_type": "error"}, {"text": 2}),
        5,
        {},
    ),
    "name at the top": (
        insert("Name: A Sample, who worked with two other sample students", "setup", -1),
        7,
        {},
    ),
    "comments on code": (
        answered(
            credit_answer=f"# {PROSE}\ndef credit():\n    return 2  # {PROSE}\n# print({PROSE!r})"
        ),
        7,
        {},
    ),
    "heading of their own": (insert("## Scratch", "square", 1), 7, {}),
}
MISPLACED = {
    "in the question's cell": add_to("why", answered(), below=PROSE, offset=-1),
    "in the question's cell, stripped": stripped(add_to("why", answered(), below=PROSE, offset=-1)),
    "in the cell below": add_to("why", answered(), above=PROSE, offset=1),
    "above the question": insert(PROSE, "why", -1),
    "above the answer": insert(PROSE, "why", 0),
    "in a last cell": insert(PROSE, "why", 2),
    "far above": insert(PROSE, "square", 1),
    "as comments below": insert(f"# {PROSE}", "why", 1, "code"),
    "as comments beside code": insert(f"# {PROSE}\n(-2) ** 2", "why", 0, "code"),
    "as comments in a last cell": insert(f"# {PROSE}", "why", 2, "code"),
    "as comments under an answer": add_to("credit_answer", answered(), below=f"# {PROSE}"),
    "as comments in a test": add_to("credit", answered(), below=f"# {PROSE}"),
    "as a string": insert(f'"""{PROSE}"""', "why", 1, "code"),
    "as code": insert(PROSE, "why", 1, "code"),
    "pointed to": insert(PROSE, "why", 2, submission=answered(why="See below.")),
    "going on below": insert(
        PROSE, "why", 1, submission=answered(why="There are two cases, and we take each in turn.")
    ),
}


def causes(grade):
    return {concern.cell[1]: concern.cause for concern in grade.concerns}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = plain_course(tmp_path_factory.mktemp("zeros"))
    for student, work in ({name: row[0] for name, row in CODE.items()} | MISPLACED).items():
        hand_in(folder, student, work)
    bayeslab("grade", "ps1", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def results(course):
    return grades(course)


@pytest.mark.parametrize("student", CODE)
def test_the_mark_and_its_review(results, student):
    grade, (_, score, reviews) = results[student], CODE[student]
    assert (grade.score, causes(grade)) == (score, reviews), grade.note
    assert grade.status == ("needs_review" if reviews else "graded")


def test_the_module_is_named(course):
    for student in ("library in the answer", "library that costs nothing"):
        assert "seaborn_absent" in table(course)[student]["note"]
    assert "seaborn_absent" in (course / "grades" / "ps1.html").read_text(encoding="utf-8")


def test_a_review_quotes_no_hidden_test(results):
    assert not any(SECRET in grade.note for grade in results.values())


@pytest.mark.parametrize("student", MISPLACED)
def test_a_marker_sees_writing_outside_its_cell(course, results, student):
    grade = results[student]
    (item,) = (item for item in grade.items if item.grade_id == "why")
    assert sum(PROSE in answer.source for answer in item.answers) == 1
    assert grade.status == "needs_review"
    assert item.score is None or causes(grade) == {"why": WRITING}
    assert "so no square is below zero" in feedback(course, student)


def test_the_instructors_later_changes_are_not_taken_for_the_students(tmp_path):
    old = plain_master()
    old.cells[index_of(old, "square")].source += "\nsquare = None\nprint('dropped since')"
    old.cells[index_of(old, "why") - 1].source = "## Why?\n\nSay why $x^2 \\ge 0$."
    hand_in(plain_course(tmp_path), "early", answered(released(old), **RIGHT))
    bayeslab("grade", "ps1", cwd=tmp_path)
    assert "dropped since" not in feedback(tmp_path, "early")
    assert grades(tmp_path)["early"].cells["ps1", "square"] == 2


def test_what_the_master_cannot_earn_is_not_lost_for_good(tmp_path):
    master = notebook(
        cell("%autosave 60\nimport math", "setup", locked=True),
        cell("%no_such_magic\nTWO = 2", "broken", locked=True),
        solution("def one():\n" + region(f"return TWO - 1 or {SECRET}"), "one_answer"),
        graded("assert one() == 1", "one", 1),
        solution("def two():\n" + region("return math.floor(2.5)"), "two_answer"),
        graded("assert two() == 2", "two", 1),
    )
    answers = {
        "as taught": (
            "TWO - 1",
            "TWO",
            0,
            {"one": "The master fails one", "two": "The master's cell 2 fails"},
        ),
        "another way": ("1", "math.floor(2.5)", 2, {}),
        "wrong": ("1", "3", 1, {}),
    }
    plain_course(tmp_path, master=master)
    for student, (one, two, *_) in answers.items():
        code = {"one_answer": f"def one(): return {one}", "two_answer": f"def two(): return {two}"}
        hand_in(tmp_path, student, answered(released(master), **code))
    bayeslab("grade", "ps1", cwd=tmp_path)
    for student, grade in grades(tmp_path).items():
        assert (grade.score, causes(grade)) == answers[student][2:]
        assert SECRET not in grade.note + feedback(tmp_path, student)


def test_a_review_ends_when_the_helper_comes_or_its_cause_is_accepted(tmp_path):
    plain_course(tmp_path)
    for module in ("helper", "seaborn_absent"):
        hand_in(tmp_path, module, answered(square_answer=f"from {module} import square"))
    bayeslab("grade", "ps1", cwd=tmp_path)
    bayeslab("accept", "ps1", "--cause", "seaborn", cwd=tmp_path)
    assert table(tmp_path)["helper"]["status"] == "needs_review"
    hand_in(tmp_path, "helper", SQUARE, name="helper.py")
    bayeslab("grade", "ps1", cwd=tmp_path)
    rows = {student: (row["status"], row["score"]) for student, row in table(tmp_path).items()}
    assert rows == {"helper": ("graded", "7"), "seaborn_absent": ("graded", "5")}


def test_an_untouched_reading_notebook_gets_no_note(tmp_path):
    reading = notebook(cell("# Reading\n\nNothing here is graded.", kind="markdown"), cell("1 + 1"))
    write(plain_course(tmp_path) / "source" / "ps1" / "reading.ipynb", reading)
    hand_in(tmp_path, "reader", answered())
    hand_in(tmp_path, "reader", reading, name="reading.ipynb")
    bayeslab("grade", "ps1", cwd=tmp_path)
    assert [table(tmp_path)["reader"][key] for key in ("status", "note")] == ["graded", ""]


LESSON = "01_fish"
FISH = LessonSource(Course(BUNDLED), LESSON)
PDF = reference_answers(FISH)["normal_pdf_answer"]
PASSED = v4.new_output("stream", text="✓ normal_pdf is right on all 5 examples.\n")


def fish(**answers):
    return lesson_answered(BUNDLED, LESSON, **answers)


def using(expression, name="normal_pdf"):
    """A right answer that also evaluates this."""
    right = reference_answers(FISH)[f"{name}_answer"]
    wrapped = f"def {name}(*given, right={name}):\n    {expression}\n    return right(*given)"
    return fish(**{f"{name}_answer": f"{right}\n{wrapped}"})


def much_mended():
    """Run as it stands, it passes `most_probable`, by a change to given code, and little else."""
    work = using("mine", "most_probable")
    given = work.cells[index_of(work, "code-after-most_probable-2")]
    work.cells[index_of(work, "code-after-start-2")].source = "species = mine = list(data.fish())"
    work.cells.remove(given)
    work.cells[index_of(work, "normal_pdf_answer")].source = ""
    add_to("normal_pdf", work, below=PDF)
    spoiler = cell("%reset -f")
    spoiler.metadata["tags"] = ["skip-execution"]
    work.cells.insert(index_of(work, "log_joint"), spoiler)
    return work


# The submission, and each exercise that it loses, with the cause of its review if it has one.
IN_A_LESSON = {
    "own data": (with_cell("data = {'a': 1}", "normal_pdf_answer", using("data['a']")), {}),
    "import added": (add_to("code-after-start-1", using("math.pi"), below="import math"), {}),
    "answer in the check": (add_to("normal_pdf", fish(normal_pdf_answer=""), above=PDF), {}),
    "helper reads a display cell's name": (
        with_cell(
            "def helper():\n    return on_grid",
            "hand_priors_answer",
            using("helper()", "log_joint"),
        ),
        {},
    ),
    "library": (fish(normal_pdf_answer=f"import seaborn_absent\n{PDF}"), {"normal_pdf": SEABORN}),
    "library in the function": (using("import seaborn_absent"), {"normal_pdf": SEABORN}),
    "passed when saved": (
        saved(using("deleted_name"), "normal_pdf", PASSED),
        {"normal_pdf": WITNESS},
    ),
    "much mended": (much_mended(), {"most_probable": None}),
    "wrong": (using("deleted_name"), {"normal_pdf": None}),
    "fails only hidden examples": (
        saved(
            with_cell(
                f"calls = iter(range({len(FISH.freeze().checks['normal_pdf'].examples)}))",
                "normal_pdf_answer",
                using("next(calls)"),
            ),
            "normal_pdf",
            PASSED,
        ),
        {"normal_pdf": None},
    ),
}


@pytest.fixture(scope="module")
def lesson_results(tmp_path_factory):
    folder = init_course(tmp_path_factory.mktemp("lesson"), [LESSON]).root
    samples = {sample.student: sample.notebook for sample in sample_class(FISH, 12)}
    for student, work in (samples | {name: row[0] for name, row in IN_A_LESSON.items()}).items():
        hand_in(folder, student, work, LESSON)
    bayeslab("grade", LESSON, cwd=folder)
    return grades(folder, LESSON)


@pytest.mark.parametrize("student", IN_A_LESSON)
def test_a_lessons_marks_and_reviews(lesson_results, student):
    grade = lesson_results[student]
    lost = {
        item.grade_id: causes(grade).get(item.grade_id)
        for item in grade.items
        if item.has_lost_marks
    }
    assert lost == IN_A_LESSON[student][1], grade.note


def test_final_check_says_what_the_grader_does(lesson_results, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("course.notebook._session", None)
    monkeypatch.chdir(tmp_path)
    final_check(write(tmp_path / "mine.ipynb", much_mended()), seconds_per_cell=600)
    report = " ".join(capsys.readouterr().out.split())
    items = [item for item in lesson_results["much mended"].items if not item.is_manual]
    passed = [item.grade_id for item in items if item.grade_id and not item.has_lost_marks]
    assert f"✓ {', '.join(passed)} ✗ most_probable" in report
    assert " ".join(lesson_results["much mended"].notes) in report


def test_ordinary_wrong_and_blank_answers_get_no_review(lesson_results):
    samples = [grade for student, grade in lesson_results.items() if student.startswith("sample")]
    assert sum(item.has_lost_marks for grade in samples for item in grade.items) > 20
    assert not any(grade.concerns for grade in samples)


def test_a_lessons_master_is_the_control_too(tmp_path):
    """A given cell fails, and a right answer needs a name that it sets."""
    folder = init_course(tmp_path, [LESSON]).root
    work = using("grid", "log_joint")
    for path in (folder / "source" / LESSON).glob(f"{LESSON}.*"):
        if path.suffix in (".md", ".ipynb"):
            text = path.read_text(encoding="utf-8")
            write(path, text.replace("grid = np.linspace(0, 1.6", "grid = np.linspace(0, at_home"))
    hand_in(folder, "sample", work, LESSON)
    bayeslab("grade", LESSON, cwd=folder)
    ((name, cause),) = causes(grades(folder, LESSON)["sample"]).items()
    assert name == "log_joint" and cause.startswith("The master's cell")
