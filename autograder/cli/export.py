"""`bayeslab export`: final marks into the LMS's own sheet."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.cli.course_record import graded_lesson, opened, refresh
from autograder.cli.intake import require_graded_as_it_stands
from autograder.cli.outputs import require_outside_course, require_replaceable
from autograder.cli.terminal import printable
from autograder.gradebook.lesson import LessonRecord, graded_lessons
from autograder.gradebook.sheet_rows import known_rows, learn_from_sheet, remembered_matches
from autograder.lms.sheets.columns import columns_named
from autograder.lms.sheets.fill import UNKNOWN, Filled, SheetMark, fill_sheet
from autograder.lms.sheets.roster import identity_in
from autograder.lms.sheets.sheet import Sheet, read_sheet
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.model.grade import Grade


@dataclass(frozen=True)
class Choices:
    """What the instructor says of the sheet. `rows` has students' ids in it."""

    column: str | None
    max_points: float | None
    rows: dict[str, str]

    @classmethod
    def typed(cls, column: str | None, max_points: float | None, matches: list[str]) -> "Choices":
        if odd := [match for match in matches if "=" not in match]:
            raise Refusal(f"--match {odd[0]!r}: write it as ID=SHEET_ID.")
        pairs = (match.rpartition("=") for match in matches)
        return cls(column, max_points, {student: row for student, _, row in pairs})


def export_marks(
    course: Course, name: str | None, sheet: Path, output: Path, choices: Choices
) -> Iterator[str]:
    """Writes the sheet, and yields the lines that say what was done. With no name, every lesson."""
    content, lines = sheet.read_bytes(), []
    require_outside_course(course, output)
    require_replaceable(output, "a grade sheet", _is_sheet)
    with opened(course) as record:
        lessons = [
            graded_lesson(record, each) for each in ([name] if name else graded_lessons(record))
        ]
        if (table := read_sheet(content)) is None:
            raise Refusal(UNKNOWN)
        names = (
            [name] if name else _with_columns(table, [lesson.name for lesson in lessons], choices)
        )
        for lesson in lessons:
            if lesson.name in names:
                require_graded_as_it_stands(lesson)
        # The record learns nothing from a sheet that is refused.
        with record.transaction():
            for each in names:
                lesson, filled = _fill(
                    LessonRecord(record, each), table, content, choices, bool(name)
                )
                content = filled.content
                lines += [*_account(filled), *_matches_used(lesson), ""]
        for each in names:
            refresh(record, each)
    write_whole(output, content)
    yield from lines
    if absent := [lesson.name for lesson in lessons if lesson.name not in names]:
        yield f"No column is named like {', '.join(absent)}. Export each alone, with --column.\n"
    yield f"Upload {output}. The feedback pages have these marks too."


def _is_sheet(path: Path) -> bool:
    with contextlib.suppress(Refusal):
        return read_sheet(path.read_bytes()) is not None
    return False


def _with_columns(table: Sheet, lessons: list[str], choices: Choices) -> list[str]:
    if not lessons:
        raise Refusal("Nothing has been graded yet.")
    if choices.column:
        raise Refusal("--column is for one lesson. Name the lesson before the sheet.")
    found = {name: columns for name in lessons if (columns := columns_named(table, name))}
    if not found:
        raise Refusal(
            f"No column of this {table.layout.lms} sheet is named like {', '.join(lessons)}. "
            "To fill in one lesson, name it before the sheet."
        )
    if len({columns[0] for columns in found.values()}) < len(found):
        raise Refusal("Two lessons fit one column. Export each alone, with --column.")
    return list(found)


def _fill(
    lesson: LessonRecord, table: Sheet, content: bytes, choices: Choices, is_alone: bool
) -> tuple[LessonRecord, Filled]:
    """The lesson with what it has learnt from the sheet, and the sheet with its marks."""
    rows = tuple(identity_in(table, entry, lesson.name) for entry in table.layout.entries)
    named = {s: row for s, row in choices.rows.items() if is_alone or s in lesson.works}
    lesson = learn_from_sheet(lesson, rows, named)
    marks = [_mark(grade) for grade in lesson.grades() if grade.work]
    chosen = known_rows(lesson, rows) | named
    filled = fill_sheet(content, lesson.name, marks, choices.column, choices.max_points, chosen)
    return lesson, filled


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


def _matches_used(lesson: LessonRecord) -> Iterator[str]:
    if matches := remembered_matches(lesson):
        yield "\nBy your --match:"
    for fact in matches:
        undo = f"`bayeslab undo {fact.step.number}` ends that"
        yield printable(f"  {fact.who[0]} is {fact.row} ({undo})")
