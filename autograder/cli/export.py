"""`bayeslab export`: final marks into the LMS's own sheet."""

from collections.abc import Iterator
from pathlib import Path

from autograder.cli.terminal import printable
from autograder.gradebook.grades import Standing
from autograder.lms.sheets.fill import Mark, fill_sheet
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.reports.publish import refresh


def export_marks(
    course: Course,
    lesson: str,
    sheet: Path,
    output: Path,
    column: str | None,
    max_points: float | None,
    matches: list[str],
) -> Iterator[str]:
    """Writes the sheet, and yields the lines that say what was done."""
    if odd := [match for match in matches if "=" not in match]:
        raise Refusal(f"--match {odd[0]!r}: write it as ID=SHEET_ID.")
    content = sheet.read_bytes()
    marks = [_mark(s) for s in refresh(course, lesson).standings if s.status != "missing"]
    pairs = {student: row for student, _, row in (match.rpartition("=") for match in matches)}
    filled = fill_sheet(content, lesson, marks, column, max_points, pairs)
    write_whole(output, filled.content)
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
    yield f"\nUpload {output}. The feedback pages have these marks too."


def _mark(standing: Standing) -> Mark:
    is_final = standing.status == "graded"
    reason = "" if is_final else f"{standing.status}. {standing.note}"
    score = standing.score if is_final else None
    return Mark(standing.student, standing.name, score, standing.max_score, reason)
