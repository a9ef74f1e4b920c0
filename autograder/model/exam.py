"""A lesson's public checks, less all that would help in an exam."""

from dataclasses import replace

from course.checking.comparisons.unjudged import Unjudged
from course.checking.frozen import Check, Example, FrozenLesson
from course.checking.plain import encode


def for_exam(lesson: FrozenLesson) -> FrozenLesson:
    checks = {name: _bare(check) for name, check in lesson.checks.items()}
    return without_pencil_answers(replace(lesson, checks=checks))


def without_pencil_answers(lesson: FrozenLesson) -> FrozenLesson:
    """Nor their mistakes' values, from which the right ones could be worked out."""
    pencil = {
        name: replace(_bare(check), same=Unjudged(), examples=[Example("", encode({}), None, {})])
        for name, check in lesson.checks.items()
        if check.is_fixed
    }
    return replace(lesson, checks=lesson.checks | pencil)


def _bare(check: Check) -> Check:
    """It names what stays, so that a field that checks gain later stays out."""
    return Check(
        name=check.name,
        call=check.call,
        same=check.same,
        hints=[],
        needs=check.needs,
        sentences={},
        examples=[Example(each.label, each.inputs, each.output, {}) for each in check.examples],
        ruled_out=check.ruled_out,
        diagnoses=False,
    )
