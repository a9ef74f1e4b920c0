"""An inbox or a roster that comes from no LMS: someone made it, or nbgrader did."""

import re
from collections import defaultdict

from autograder.lms.claims import Claim, Claims
from autograder.lms.entries import Entry
from autograder.lms.sheets.layout import Layout, StudentRow, find, find_all
from autograder.model.errors import Refusal
from autograder.model.people import Person, person, split_name
from course.data.delimited import Row

# The first of these that a person has becomes their id, and the others their aliases.
IDS = (
    *("id", "student id", "username", "user id", "login", "login id", "net id"),
    *("student number", "student no", "id number", "matriculation number", "Matrikelnummer"),
    *("Matrikelnr", "OrgDefinedId", "SIS User ID", "SIS Login ID", "lms_user_id", "SID"),
)
FIRST = ("first name", "first", "given name", "given names", "forename", "Vorname", "prénom")
LAST = ("last name", "last", "surname", "family name", "Nachname", "nom")
FULL = ("full name", "name", "student name")
EMAIL = ("email", "email address", "mail", "student email", "E-Mail-Adresse", "courriel")
WRAPPERS = {"submitted", "submissions", "inbox", "download", "downloads"}
HAND_IN_SUFFIX = re.compile(r"(\.(ipynb|json|txt|zip|py|html?|pdf))+$", re.IGNORECASE)


def read_folder(
    entries: list[Entry], wrappers: set[str], notebooks: list[str], lesson: str, others: set[str]
) -> Claims:
    """One folder, notebook or zip for each student, named after the student."""
    depth = 0
    while _is_wrapped(
        [e.path.parts[depth:] for e in entries if not e.refused], wrappers, notebooks, others
    ):
        depth += 1

    def claim(parts: tuple[str, ...]) -> Claim | None:
        if len(parts) == 1:
            student = HAND_IN_SUFFIX.sub("", parts[0])
            is_work = student != parts[0] and re.search(
                r"\.(ipynb|zip|py|html?|pdf)", parts[0], re.I
            )
            return Claim(Person(student), parts[0]) if is_work else None
        if len(parts) > 2 and parts[1] in others:
            return Claim(Person(parts[0]), "", aside=f"belongs to {parts[1]}")
        inner = parts[2:] if len(parts) > 2 and parts[1] == lesson else parts[1:]
        return Claim(Person(parts[0]), "/".join(inner)) if parts else None

    return [claim(entry.path.parts[depth:]) for entry in entries]


def _is_wrapped(
    paths: list[tuple[str, ...]], wrappers: set[str], notebooks: list[str], others: set[str]
) -> bool:
    """Whether one folder holds the whole class, as against being a class of one."""
    if len({parts[0] for parts in paths}) != 1 or any(len(parts) < 2 for parts in paths):
        return False
    inside = defaultdict(list)
    for parts in paths:
        if re.search(r"\.(ipynb|zip)$", parts[-1], re.IGNORECASE):
            inside[parts[1]].append(len(parts) > 2)
    if any(notebook in name for name in inside for notebook in notebooks if name not in wrappers):
        return False
    if set(inside) <= wrappers | others:
        return paths[0][0] in WRAPPERS
    return paths[0][0] in wrappers or sum(map(any, inside.values())) > 1


def read_sheet(header: Row, rows: list[Row]) -> Layout | None:
    # Canvas's list of groups has its own id beside the institution's.
    canvas_ids = find_all(header, "canvas user id")
    ids = canvas_ids + find_all(header, *IDS)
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
    return Layout("Canvas" if canvas_ids else "", entries, [])
