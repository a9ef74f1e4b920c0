"""Every lesson, graded: blank, as the walkthrough, and with each of its known mistakes."""

import nbformat
import pytest
from markupsafe import escape

from autograder.authoring.sample_class import sample_class
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import (
    filled,
    mistaken_answer,
    reference_answers,
    release,
    right_answers,
)
from autograder.model.course import Course
from tests.courses import auto_scores, bayeslab, copy_of, feedback, grades, hand_in, nbgrader, table
from tests.learner import automatic_points as points


def mistakes(lesson):
    return [(name, mistake) for name, e in lesson.exercises.items() for mistake in e.mistakes]


def marks(course, lesson, student):
    row = table(course, lesson.name)[student]
    return {name: float(row[name]) for name in lesson.exercises}


@pytest.fixture(scope="module")
def course(lesson, tmp_path_factory):
    folder = init_course(tmp_path_factory.mktemp(lesson.name), [lesson.name]).root
    blank, right = release(lesson), reference_answers(lesson)
    students = {"blank": {}, "walkthrough": right}
    for style, answers in right_answers(lesson).items():
        students[style] = right | {f"{name}_answer": code for name, code in answers.items()}
    for name, mistake in mistakes(lesson):
        wrong = {f"{name}_answer": mistaken_answer(lesson, name, mistake)}
        students[f"{name}.{mistake}"] = right | wrong
    for student, answers in students.items():
        hand_in(folder, student, filled(blank, answers), lesson.name)
    bayeslab("grade", lesson.name, cwd=folder)
    return folder


def test_the_blank_release_earns_nothing(course, lesson):
    row = table(course, lesson.name)["blank"]
    assert (row["status"], row["score"], row["note"]) == ("graded", "0", "")


def test_the_walkthrough_earns_all_automatic_points(course, lesson):
    assert marks(course, lesson, "walkthrough") == points(lesson)
    assert table(course, lesson.name)["walkthrough"]["status"] == "needs_review"


def test_two_other_right_answers_earn_them_too(course, lesson):
    styles = right_answers(lesson)
    for name, exercise in lesson.exercises.items():
        assert exercise.is_fixed or sum(name in answers for answers in styles.values()) >= 2
    for style in styles:
        assert marks(course, lesson, style) == points(lesson)


def test_each_mistake_loses_its_own_exercise_and_gets_its_own_sentence(course, lesson):
    for name, mistake in mistakes(lesson):
        student = f"{name}.{mistake}"
        lost = {each for each, mark in marks(course, lesson, student).items() if mark == 0}
        assert lost == {name}, student
        said = {i.grade_id: i.message for i in grades(course, lesson.name)[student].items}
        sentence = lesson.exercises[name].mistakes[mistake].sentence
        assert said[name] == sentence
        assert escape(max(sentence.split("`"), key=len)) in feedback(course, student, lesson.name)


def test_stock_nbgrader_works_and_gives_the_same_marks(lesson, tmp_path):
    ours = init_course(tmp_path / "ours", [lesson.name]).root
    source = LessonSource(Course(ours), lesson.name)
    samples = list(sample_class(source, 8, seed=1))
    mixed = max(samples, key=lambda sample: len(set(map(bool, sample.wrong.values()))))
    hand_in(ours, "mixed", mixed.notebook, lesson.name)
    hand_in(ours, "walkthrough", filled(release(source), reference_answers(source)), lesson.name)
    stock = copy_of(ours, tmp_path / "stock")
    (stock / "gradebook.db").unlink()

    nbgrader("generate_assignment", lesson.name, "--force", cwd=stock)
    made = stock / "release" / lesson.name
    assert {path.name for path in made.iterdir()} == {
        f"{lesson.name}.ipynb",
        source.frozen_path.name,
    }
    assert nbformat.read(made / f"{lesson.name}.ipynb", 4) == release(lesson)
    assert "Success" in nbgrader("validate", f"source/{lesson.name}/{lesson.name}.ipynb", cwd=stock)
    nbgrader("autograde", lesson.name, cwd=stock)
    nbgrader("generate_feedback", lesson.name, cwd=stock)
    assert "/ 20.0" in feedback(stock, "mixed", lesson.name)

    bayeslab("grade", lesson.name, cwd=ours)
    assert auto_scores(ours, lesson.name) == auto_scores(stock, lesson.name)
    assert marks(ours, lesson, "walkthrough") == points(lesson) != marks(ours, lesson, "mixed")
