"""Who is in the course, from a plain roster or a grade sheet."""

from autograder.lms import plain
from autograder.lms.sheets.layout import StudentRow
from autograder.lms.sheets.sheet import GRADE_SHEETS, OTHER_IDS, Sheet, read_sheet
from autograder.model.errors import Refusal
from autograder.model.student import PLAIN, Identity


def read_roster(data: bytes, lesson: str) -> tuple[Identity, ...]:
    sheet = read_list(data, "roster")
    seen: dict[str, StudentRow] = {}
    for entry in sheet.layout.entries:
        # A student in two sections may be listed twice. Ids name folders, so case does not count.
        first = seen.setdefault(entry.person.student.casefold(), entry)
        if first.person != entry.person:
            raise Refusal(
                f"Lines {first.row.line} and {entry.row.line} have the same id, "
                f"{entry.person.student}, but differ otherwise. Correct or delete one."
            )
    return tuple(identity_in(sheet, entry, lesson) for entry in seen.values())


def identity_in(sheet: Sheet, entry: StudentRow, lesson: str) -> Identity:
    source = PLAIN if sheet.layout.lms in ("", *OTHER_IDS) else sheet.layout.lms
    return Identity(entry.person, source, lesson)


def read_list(data: bytes, what: str) -> Sheet:
    """Any table with a row for each student."""
    if (sheet := read_sheet(data, (*GRADE_SHEETS, plain.read_sheet))) is None:
        raise Refusal(
            f"The {what} has no heading for ids or e-mail addresses. Give it a first line such as "
            "id,first_name,last_name,email, or use a grade sheet from your LMS."
        )
    return sheet
