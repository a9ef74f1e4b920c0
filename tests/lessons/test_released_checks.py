"""A course folder of 0.1.0 has its own checks.py, which calls today's references."""

from course.checking.frozen import FrozenLesson
from course.checking.judge import caller_in, judge
from course.checking.lesson import PUBLIC_SEED, load
from tests.released import unpack_release


def test_the_old_checks_give_the_old_verdicts(lesson, tmp_path):
    checks, frozen = f"source/{lesson.name}/checks.py", f"course/lessons/{lesson.name}.checks.json"
    unpack_release(tmp_path, checks, frozen)
    stored = FrozenLesson.read(tmp_path / frozen).checks
    exercises = load(tmp_path / checks).exercises
    assert list(exercises) == list(stored)
    for name, exercise in exercises.items():
        drawn = exercise.draw(PUBLIC_SEED)
        assert [e.label for e in drawn.examples] == [e.label for e in stored[name].examples]
        for check in (stored[name], drawn):
            assert judge(check, caller_in({name: exercise.reference})).passed, name
        for mistake, known in exercise.mistakes.items():
            assert judge(stored[name], caller_in({name: known.answer})).mistake == mistake


def test_every_mistake_that_it_named_is_named_today(lesson, tmp_path):
    checks = f"source/{lesson.name}/checks.py"
    today = FrozenLesson.read(lesson.frozen_path).checks
    for name, exercise in load(unpack_release(tmp_path, checks) / checks).exercises.items():
        for mistake, known in exercise.mistakes.items():
            # As written there, it stood for a loop from 0 only while no fold was negative.
            if mistake != "folds_counted_from_zero":
                assert judge(today[name], caller_in({name: known.answer})).mistake == mistake
