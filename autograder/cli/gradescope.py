"""`bayeslab gradescope`: an autograder's zip, and what to set on Gradescope."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from autograder.authoring.exams import remember_exam
from autograder.authoring.unbuilt import require_built
from autograder.cli.options import Options
from autograder.cli.outputs import require_replaceable
from autograder.cli.pipeline import setup_for
from autograder.gradescope.bundle import write_bundle
from autograder.gradescope.plan import PLAN, Plan
from autograder.gradescope.requirements import imported_libraries, pinned
from autograder.grading.prepare import prepare
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.lesson import LessonFolder


def assignment_of(course: Course, name: str) -> Assignment:
    setup = setup_for(course, name, Options())
    require_built(course, name)
    return prepare(course, name, setup)


def write_autograder(course: Course, plan: Plan, more: list[str], output: Path) -> Iterator[str]:
    """Writes the zip, and yields the lines that say what to do with it."""
    assignment, setup = plan.assignment, plan.assignment.setup
    _require_safe_place(course, output)
    checks = course.path("source", assignment.name) / "checks.py"
    text = checks.read_text(encoding="utf-8") if setup.is_lesson else ""
    libraries, unknown = imported_libraries(assignment, text)
    write_bundle(plan, pinned(setup.is_lesson, [*libraries, *more]), output)

    graded = [cell for master in assignment.masters for cell in master.cells if cell.is_graded]
    automatic = sum(cell.points for cell in graded if cell.is_test)
    yield f"Wrote {output}. It holds the solutions, so keep it from students."
    yield "Upload it to a programming assignment on Gradescope, with these settings:"
    yield f"  Autograder points: {automatic:g}"
    if manual := [f"{cell.grade_id} ({cell.points:g})" for cell in graded if not cell.is_test]:
        yield f"  Manual grading: {', '.join(manual)}"
    yield f"  At least {plan.minutes:g} minutes and {plan.memory_mb} MB"
    if not plan.is_exam:
        yield "Students see at once what the public checks say. For an exam, add --exam."
    elif setup.is_lesson:
        yield remember_exam(LessonFolder(course, assignment.name))
    if unknown:
        yield f"Left out, since no package here provides them: {', '.join(sorted(unknown))}."
    if setup.readable:
        yield "Left out: the folders in c.Grading.readable. Copy what it needs beside the master."


def _require_safe_place(course: Course, output: Path) -> None:
    for step in ("source", "release"):
        if output.resolve().is_relative_to(course.path(step, "*").parent.resolve()):
            raise Refusal(f"Students could be given what is in {step}/. Put the zip elsewhere.")
    require_replaceable(output, "an autograder's zip", _is_autograder)


def _is_autograder(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, PLAN).exists()
