"""Blackboard's download and gradebook, with headings like `Title [Total Pts: 10 Score] |123`."""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from autograder.lms.claims import Claim, Claims, Hints
from autograder.lms.entries import Entry
from autograder.lms.sheets.layout import Column, Layout, StudentRow, find
from autograder.model.errors import Unreadable
from autograder.model.people import Person, person
from course.data.delimited import Row

ITEM = re.compile(r"(.*)\[[^\[\]:]*:([^\[\]]*)\]\s*(\|\s*\d+)?", re.DOTALL)
POINTS = re.compile(r"\s*(\d[\d.,]*)(.*)")
NOT_POINTS = re.compile("percent|letter|text|complete", re.IGNORECASE)
PERSON = ("Last Name", "First Name", "Username", "Student ID")
FILE = re.compile(
    r"(?:.*?/)??(?P<who>[^/]+?)_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.S
)


def read_download(entries: list[Entry], hints: Hints) -> Claims:
    matches = [FILE.fullmatch(str(entry.path)) for entry in entries]
    receipts = {
        found["who"]: named
        for entry, found in zip(entries, matches)
        if found and not found["file"] and (named := _receipt(entry, found["who"]))
    }
    title = _title({found["who"] for found in matches if found}, receipts, hints)

    def claim(found: re.Match[str]) -> Claim | None:
        try:
            time = datetime.strptime(found["stamp"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            return None
        who = receipts.get(found["who"]) or Person(found["who"].removeprefix(title))
        timed = Claim(who, found["file"] or "receipt.txt").at(time)
        return timed if found["file"] else replace(timed, aside="is Blackboard's receipt")

    return [found and claim(found) for found in matches]


def _receipt(entry: Entry, who: str) -> Person | None:
    """A receipt begins "Name: Full Name (username)"."""
    try:
        first_line = b"" if entry.refused else entry.read()[:1000].partition(b"\n")[0]
    except Unreadable:
        return None
    found = re.search(r": *(.*) \((.+)\)", first_line.decode(errors="replace"))
    return Person(found[2], found[1]) if found and who.endswith(f"_{found[2]}") else None


def _title(whos: set[str], receipts: dict[str, Person], hints: Hints) -> str:
    """What comes before the usernames. Both the title and a username may hold underscores."""
    for who, named in receipts.items():
        return who.removesuffix(named.student)
    common = "".join(c[0] for c in takewhile(lambda c: len(set(c)) == 1, zip(*whos)))
    ends = [found.end() for found in re.finditer("_", common)]
    known = Counter(end for end in ends for who in whos if who[end:] in hints.ids)
    if known:
        return common[: known.most_common(1)[0][0]]
    # After the lesson's name, a number is the title's, and anything else a username's.
    if found := re.match(rf"{re.escape(hints.lesson)}_(\d+_)*", common, re.IGNORECASE):
        return found[0]
    return common[: max(ends, default=0)]


def read_sheet(header: Row, rows: list[Row]) -> Layout | None:
    items = {
        place: item for place, cell in enumerate(header.cells) if (item := ITEM.fullmatch(cell))
    }
    last, first, username, number = (find(header, heading) for heading in PERSON)
    if username is None:
        # Translated headings keep their order, and the columns their ids.
        if not any(item[3] for item in items.values()) or min(items) < len(PERSON):
            return None
        last, first, username, number = range(len(PERSON))
    elif not items:
        return None
    entries = [
        StudentRow(
            row, person([row.cell(username), row.cell(number)], row.cell(first), row.cell(last))
        )
        for row in rows
        if row.cell(username)
    ]
    # A calculated column has "up to 100" in place of a number, and takes no marks.
    columns = [
        Column(place, item[0], item[1], points[1], not NOT_POINTS.search(points[2]))
        for place, item in items.items()
        if (points := POINTS.match(item[2]))
    ]
    return Layout("Blackboard", entries, columns)
