"""Who is in the course, from a plain roster or a grade sheet."""

from autograder.lms.sheets.formats import plain
from autograder.lms.sheets.formats.base import StudentRow
from autograder.lms.sheets.matching import match
from autograder.lms.sheets.people import Person
from autograder.lms.sheets.sheet import GRADE_SHEETS, read_sheet
from autograder.model.errors import Refusal

__all__ = ["Person", "identify", "read_roster"]


def read_roster(data: bytes) -> list[Person]:
    if (sheet := read_sheet(data, (*GRADE_SHEETS, plain.read))) is None:
        raise Refusal(
            "The roster has no heading for ids or e-mail addresses. Give it a first line such as "
            "id,first_name,last_name,email, or use a grade sheet from your LMS."
        )
    seen: dict[str, StudentRow] = {}
    for entry in sheet.layout.entries:
        # A student in two sections may be listed twice. Ids name folders, so case does not count.
        first = seen.setdefault(entry.person.student.casefold(), entry)
        if first.person != entry.person:
            raise Refusal(
                f"Lines {first.row.line} and {entry.row.line} have the same id, "
                f"{entry.person.student}, but differ otherwise. Correct or delete one."
            )
    return [entry.person for entry in seen.values()]


def identify(people: list[Person], students: dict[str, str]) -> dict[str, Person]:
    """The person behind each submission (id to full name, or ""), where that is certain."""
    places = match(people, students).places
    return {student: people[places[student]] for student in students if student in places}
