"""Moodle's download, grading worksheet and gradebook.

Every heading is translated, so in other languages the worksheet is known by its shape: identifiers
that are one word and a number, and the grade just before a column that repeats the maximum.
"""

import re

from autograder.lms.claims import Claim, Claims, Hints
from autograder.lms.entries import Entry
from autograder.lms.sheets.layout import GROUP, Column, Layout, StudentRow, find, find_all
from autograder.model.people import Person, person, split_name, words
from course.data.delimited import Row
from course.data.numerals import is_number

IDENTIFIER = re.compile(r"(\D{3,})(\d+)")
GRADEBOOK = "Moodle gradebook"
ITEM = re.compile(r"Assignment: (.+?)(?: \(Real\)|(?<!\(Letter\))(?<!\(Percentage\)))", re.DOTALL)
YES = {"yes", "ja", "oui", "si", "sim", "tak", "ano", "kylla", "да"}
NO = {"no", "nein", "non", "nao", "nee", "nej", "nei", "nie", "ne", "ei", "нет"}
# The folder of the default group has no number.
FILE = re.compile(
    r"(?:.*?/)??(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?/?(?P<file>.*)",
    re.S,
)


def read_download(entries: list[Entry], hints: Hints) -> Claims:
    """A group's folder is named as a student's is. Only the worksheet tells them apart."""
    found = [FILE.fullmatch(str(entry.path)) for entry in entries]
    # With blind marking, everyone is called "Participant", in the site's language.
    names = {(each["name"], each["id"]) for each in found if each}
    is_blind = len(names) > 1 and len({name for name, _ in names}) == 1

    def claim(found: re.Match[str]) -> Claim:
        name = found["name"]
        hidden = name == "Participant" or is_blind and " " not in name
        who = Person(found["id"] or name, "" if hidden else name)
        return Claim(who, found["file"] or found["kind"])

    return [each and claim(each) for each in found]


def read_sheet(header: Row, rows: list[Row]) -> Layout | None:
    named = find(header, "Identifier")
    identifier = named or 0
    numbered = [
        (row, found) for row in rows if (found := IDENTIFIER.fullmatch(row.cell(identifier)))
    ]
    if not numbered or numbered[0][0] is not rows[0] or IDENTIFIER.fullmatch(header.cell(0)):
        return None
    rows = [row for row, _ in numbered]
    maximum = find(header, "Maximum grade", "Scale")
    if named is not None and maximum is not None:
        grade, name = find(header, "Grade"), find(header, "Full name")
        changeable = find(header, "Grade can be changed")
    elif len({found[1] for _, found in numbered}) == 1 and (maximum := _maximum(header, rows)):
        # With blind marking only the status stands between identifier and grade.
        is_blind = maximum - (find(header, *GROUP) is not None) <= 3
        grade, name = maximum - 1, None if is_blind else 1
        # With a marking workflow, its state comes between the maximum and the yes or no.
        changeable = maximum + 1 + all(_word(row, maximum + 2) in YES | NO for row in rows)
    else:
        return None
    taken = (identifier, name, grade, maximum, find(header, *GROUP), find(header, "Status"))
    others = [p for p in range(len(header.cells)) if p not in taken]
    ids = [p for p in others if (p < maximum or "@" in rows[0].cell(p)) and _holds_ids(rows, p)]
    entries = []
    for row, found in numbered:
        email = next((row.cell(place) for place in ids if "@" in row.cell(place)), "")
        someone = person([found[2], *map(row.cell, ids)], *split_name(row.cell(name)), email)
        entries.append(StudentRow(row, someone, locked=_word(row, changeable) in NO))
    if grade is None:
        return Layout("Moodle", entries, [])
    most = next((row.cell(maximum) for row in rows if row.cell(maximum)), "")
    is_scale = find(header, "Scale") == maximum or bool(most) and not is_number(most)
    column = Column(grade, header.cell(grade), "", most, in_points=not is_scale)
    return Layout("Moodle", entries, [column])


def read_gradebook(header: Row, rows: list[Row]) -> Layout | None:
    """The whole course's export, in English. It has no participant numbers, and no maxima."""
    items = {
        place: item for place, cell in enumerate(header.cells) if (item := ITEM.fullmatch(cell))
    }
    email, first = find(header, "Email address"), find(header, "First name")
    if not items or email is None:
        return None
    last, ids = find(header, "Last name", "Surname"), find_all(header, "ID number", "Username")
    entries = [
        StudentRow(
            row, person(list(map(row.cell, ids)), row.cell(first), row.cell(last), row.cell(email))
        )
        for row in rows
        if row.cell(email)
    ]
    columns = [Column(place, item[0], item[1]) for place, item in items.items()]
    return Layout(GRADEBOOK, entries, columns)


def _word(row: Row, place: int | None) -> str:
    return "".join(words(row.cell(place)))


def _maximum(header: Row, rows: list[Row]) -> int | None:
    # At least "Grade can be changed" and "Last modified" follow it.
    for place in reversed(range(3, len(header.cells) - 2)):
        if all(
            row.cell(place) == rows[0].cell(place)
            and (_is_scale(row.cell(place)) or _are_points(row, place))
            and row.cell(place + 1)
            and not is_number(row.cell(place + 1))
            for row in rows
        ):
            return place
    return None


def _is_scale(cell: str) -> bool:
    """A scale is written in place of the maximum, with one of its grades on each line."""
    return "\n" in cell


def _are_points(row: Row, place: int) -> bool:
    grade = row.cell(place - 1)
    return is_number(row.cell(place)) and (not grade or is_number(grade))


def _holds_ids(rows: list[Row], place: int) -> bool:
    """Each site chooses its own identity columns: e-mail, ID number, username and so on."""
    cells = [row.cell(place) for row in rows if row.cell(place)]
    return len(set(cells)) == len(cells) and not any(" " in cell for cell in cells)
