"""The steps of each exercise's right answers, frozen as numbers for the diagnosis."""

import contextlib
from dataclasses import replace

from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import reference_answer, right_answers
from course.checking.frozen import FrozenLesson
from course.diagnosis.steps import freeze_steps
from course.references.inline import NoSource


def with_steps(source: LessonSource, only_references: bool = False) -> FrozenLesson:
    """The lesson's public checks. Each file in right_answers/ adds its own way to the result."""
    lesson = source.freeze()
    styles = [] if only_references else list(right_answers(source).values())
    checks = {}
    for name, check in lesson.checks.items():
        cells = [style[name] for style in styles if name in style]
        with contextlib.suppress(NoSource):
            cells.insert(0, reference_answer(source, name))
        steps = freeze_steps(check, cells, source.exercises[name].right_namespace())
        checks[name] = replace(check, steps=steps)
    return replace(lesson, checks=checks)
