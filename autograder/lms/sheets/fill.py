"""Filling one lesson's marks into the grade sheet that the instructor downloaded."""

import math
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from autograder.lms.sheets.columns import choose_column, stated_maximum, written_decimal
from autograder.lms.sheets.layout import Layout, StudentRow
from autograder.lms.sheets.sheet import OTHER_IDS, read_sheet
from autograder.model.errors import Refusal
from autograder.model.matching import By, Matching, match

EXCUSED = {"ex", "excused", "exempt"}
NOT_ASSIGNED = "n/a"
UNKNOWN = (
    "This is not a grade sheet that bayeslab knows, or it lists no students. Download the "
    "gradebook from Canvas, Blackboard or Brightspace, or the assignment's grading worksheet "
    "from Moodle, and keep its headings."
)


@dataclass(frozen=True)
class SheetMark:
    student: str
    name: str
    score: float | None  # None: held, or awaiting marking.
    max_score: float
    reason: str = ""


@dataclass(frozen=True)
class Filled:
    """Each mark's student is in exactly one of `filled`, `blank` and `unmatched`."""

    content: bytes
    lms: str
    column: str
    filled: list[str]
    blank: dict[str, str]  # Why the cell was left as it was.
    unmatched: list[str]
    without_work: list[str]  # The rows with no submission, as "Name (id)".


def fill_sheet(
    sheet: bytes,
    lesson: str,
    marks: list[SheetMark],
    column: str | None = None,
    max_points: float | None = None,
    matches: dict[str, str] | None = None,
) -> Filled:
    """`matches` gives a student's id in the sheet, or "" to leave the student out."""
    if max_points is not None and not 0 < max_points < math.inf:
        raise Refusal(f"--max-points must be a number above 0, not {max_points:g}.")
    if (table := read_sheet(sheet)) is None:
        raise Refusal(UNKNOWN)
    layout = table.layout
    target = choose_column(table, lesson, column)
    matching = _match(layout, marks, matches or {})
    if layout.lms == "Moodle" and column is None:
        _check_assignment(matching, target.heading)
    if layout.lms == "Moodle" and not target.in_points:
        raise Refusal(
            "This assignment is not marked in points but on a scale, and Moodle skips a number "
            "there. Set its grade type to Point, and download the worksheet again."
        )
    decimal = written_decimal(table, target)
    maximum = max_points or stated_maximum(layout.lms, target, decimal)
    decimal = decimal or ("," if table.separator == ";" else ".")
    # Moodle's import skips a mark outside its range without a word.
    ceiling = maximum if layout.lms == "Moodle" else None

    values, blank = {}, {}
    for mark in marks:
        if mark.student in matching.places:
            entry = layout.entries[matching.places[mark.student]]
            points = _scaled(mark, maximum)
            if why := _obstacle(mark, points, entry, entry.row.cell(target.place), ceiling):
                blank[mark.student] = why
            else:
                values[mark.student] = entry.row, f"{points:f}".replace(".", decimal)
    taken = set(matching.places.values())
    return Filled(
        content=table.with_cells(target.place, list(values.values())),
        lms=layout.lms,
        column=target.heading,
        filled=list(values),
        blank=blank,
        unmatched=[mark.student for mark in marks if mark.student not in matching.places],
        without_work=[
            str(e.person) for place, e in enumerate(layout.entries) if place not in taken
        ],
    )


def _match(layout: Layout, marks: list[SheetMark], matches: dict[str, str]) -> Matching:
    people = [entry.person for entry in layout.entries]
    students = {mark.student: mark.name for mark in marks}
    if len(students) < len(marks):
        raise Refusal("A student has more than one mark for this lesson.")
    if strangers := sorted(matches.keys() - students.keys()):
        raise Refusal(f"--match names {strangers[0]}, who has no submission for this lesson.")
    by_name = layout.lms in OTHER_IDS
    matching = match(people, students, matches, foreign_numbers=by_name)
    if matching.doubts:
        doubts = "".join(f"\n  {doubt}" for doubt in dict.fromkeys(matching.doubts.values()))
        groups = " For group work, the worksheet needs its Group column." * (layout.lms == "Moodle")
        raise Refusal(
            f"It is not certain whose work is whose:{doubts}\nSay which with --match ID=SHEET_ID "
            f"for each of them. With nothing after the =, that submission is left out.{groups}"
        )
    lost = [
        name for one, name in students.items() if not (one in matching.places or one in matches)
    ]
    if by_name and any(lost) and not any(person.name for person in people):
        raise Refusal(
            "This LMS's downloads are matched by name, and this sheet has no names. "
            "Export it again with Last Name and First Name ticked."
        )
    if lost and not matching.places:
        raise Refusal(
            f"None of the students is in this sheet: it has {people[0]}, for example, and the "
            f"work is from {marks[0].student}. If it is the right sheet, use --match ID=SHEET_ID."
        )
    return matching


def _check_assignment(matching: Matching, heading: str) -> None:
    """Moodle numbers participants anew for each assignment: the only sign of the wrong sheet."""
    grounds = matching.grounds
    if grounds and all(by is By.NAME and student.isdigit() for student, by in grounds.items()):
        raise Refusal(
            "The names are in this worksheet, but none of the numbers, so it may belong to "
            f'another assignment. If it is the right one, confirm with --column "{heading}".'
        )


def _scaled(mark: SheetMark, maximum: float | None) -> Decimal | None:
    """To two decimals, with halves rounded up as a student expects."""
    if mark.score is None or not math.isfinite(mark.score):
        return None
    if maximum is not None and not mark.max_score > 0:
        raise Refusal("The lesson is worth no points, so its marks cannot be scaled.")
    points = mark.score if maximum is None else mark.score * maximum / mark.max_score
    hundredths = Decimal(f"{points * 100:.6f}").to_integral_value(ROUND_HALF_UP)
    return (hundredths / 100).normalize()


def _obstacle(
    mark: SheetMark, points: Decimal | None, entry: StudentRow, cell: str, ceiling: float | None
) -> str:
    """Why this cell must stay as it is, or ""."""
    if cell.casefold() in EXCUSED:
        return f"excused; {cell} is kept"
    if cell.casefold() == NOT_ASSIGNED:
        return f"not assigned to this student, or still anonymous; {cell} is kept"
    if points is None:
        why = mark.reason or "no mark yet"
    elif entry.locked:
        why = "the sheet says that this grade cannot be changed"
    elif ceiling is not None and not 0 <= float(points) <= ceiling:
        why = f"Moodle would skip {points:f}, which is outside 0 to {ceiling:g}"
    else:
        return ""
    return f"{why}; the sheet's {cell} is kept" if cell else why
