"""`bayeslab export`: final marks into the LMS's own sheet."""

from collections.abc import Iterator
from pathlib import Path

from autograder.cli.course_record import graded_lesson, opened, refresh
from autograder.cli.terminal import printable
from autograder.gradebook.sheet_rows import known_rows, learn_from_sheet
from autograder.lms.sheets.fill import UNKNOWN, Filled, SheetMark, fill_sheet
from autograder.lms.sheets.roster import identity_in
from autograder.lms.sheets.sheet import read_sheet
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.model.grade import Grade


def export_marks(
    course: Course,
    name: str,
    sheet: Path,
    output: Path,
    column: str | None,
    max_points: float | None,
    matches: list[str],
) -> Iterator[str]:
    """Writes the sheet, and yields the lines that say what was done."""
    if odd := [match for match in matches if "=" not in match]:
        raise Refusal(f"--match {odd[0]!r}: write it as ID=SHEET_ID.")
    pairs = {student: row for student, _, row in (match.rpartition("=") for match in matches)}
    content = sheet.read_bytes()
    with opened(course) as record:
        lesson = graded_lesson(record, name)
        if (table := read_sheet(content)) is None:
            raise Refusal(UNKNOWN)
        rows = tuple(identity_in(table, entry, name) for entry in table.layout.entries)
        # The record learns nothing from a sheet that is refused.
        with record.transaction():
            lesson = learn_from_sheet(lesson, rows, pairs)
            marks = [_mark(grade) for grade in lesson.grades() if grade.work]
            chosen = known_rows(lesson, rows) | pairs
            filled = fill_sheet(content, name, marks, column, max_points, chosen)
        refresh(record, name)
    write_whole(output, filled.content)
    yield from _account(filled)
    yield f"\nUpload {output}. The feedback pages have these marks too."


def _mark(grade: Grade) -> SheetMark:
    is_final = grade.status == "graded"
    reason = "" if is_final else f"{grade.status}. {grade.note}"
    score = grade.score if is_final else None
    return SheetMark(grade.student, grade.name, score, grade.max_score, reason)


def _account(filled: Filled) -> Iterator[str]:
    yield f"Filled in {len(filled.filled)} marks under {filled.column!r} of the {filled.lms} sheet."
    groups = {
        "Left as they were": [f"{student}: {why}" for student, why in filled.blank.items()],
        "Graded, but in no row of the sheet (see --match)": filled.unmatched,
        "In the sheet, with nothing handed in": filled.without_work,
    }
    for title, lines in groups.items():
        if lines:
            yield f"\n{title} ({len(lines)}):"
            yield from (f"  {printable(line)}" for line in lines)
