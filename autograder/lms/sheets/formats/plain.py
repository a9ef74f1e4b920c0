"""A roster that someone typed, or took from a registry or from nbgrader."""

from autograder.lms.sheets.formats.base import Layout, StudentRow, find, find_all
from autograder.lms.sheets.people import person, split_name
from autograder.model.errors import Refusal
from course.data.delimited import Row

# The first of these that a person has becomes their id, and the others their aliases.
IDS = (
    *("id", "student id", "username", "user id", "login", "login id", "net id"),
    *("student number", "student no", "id number", "matriculation number", "Matrikelnummer"),
    *("Matrikelnr", "OrgDefinedId", "SIS User ID", "SIS Login ID", "lms_user_id"),
)
FIRST = ("first name", "first", "given name", "given names", "forename", "Vorname", "prénom")
LAST = ("last name", "last", "surname", "family name", "Nachname", "nom")
FULL = ("full name", "name", "student name")
EMAIL = ("email", "email address", "mail", "student email", "E-Mail-Adresse", "courriel")


def read(header: Row, rows: list[Row]) -> Layout | None:
    ids = find_all(header, *IDS)
    first, last, full, email = (find(header, *names) for names in (FIRST, LAST, FULL, EMAIL))
    if (student := find(header, "student")) is not None:  # It may head names or ids.
        if full is None and any(" " in row.cell(student) for row in rows):
            full = student
        else:
            ids.insert(0, student)
    if not ids and email is None:
        return None
    if first is not None and last is None:  # Beside a first name, "Name" is the last.
        last, full = find(header, "name"), find(header, "full name", "student name")
    entries = []
    for row in rows:
        names = (
            (row.cell(first), row.cell(last))
            if row.cell(last) or not row.cell(full)
            else split_name(row.cell(full))
        )
        someone = person([row.cell(place) for place in ids], *names, row.cell(email))
        if not someone.student:
            raise Refusal(f"Line {row.line} has no id and no e-mail. Add one, or delete the line.")
        entries.append(StudentRow(row, someone))
    return Layout("", entries, [])
