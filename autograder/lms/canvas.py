"""Canvas's download and gradebook. The gradebook's headings are always in English."""

import math
import re
import statistics

from autograder.lms.claims import Claim, Claims, Hints
from autograder.lms.entries import Entry
from autograder.lms.sheets.layout import Column, Layout, StudentRow, find, find_all
from autograder.model.errors import Refusal
from autograder.model.people import Person, person, split_name, words
from autograder.model.student import ANONYMOUS_CANVAS
from course.data.delimited import Row
from course.data.numerals import is_number

ASSIGNMENT = re.compile(r"(.*)\(\d+\)", re.DOTALL)
TOTAL = re.compile(r"(current|final|override) (score|points|grade)", re.IGNORECASE)
IDS = re.compile(r"(?=_([1-9][0-9]{0,18})_([1-9][0-9]{0,18})_(.+))", re.S)
ANONYMOUS = re.compile(r"(LATE_)?anon_(?!\d+_)([A-Za-z0-9]{5})_([1-9][0-9]{0,18})_(.+)", re.S)
QUIZ = re.compile(r"(.*?)([0-9]{1,19})_question_[0-9]+_([1-9][0-9]{0,18})_(.+)", re.S)
# What a student typed or linked, in place of a file.
NO_FILE = re.compile(r"(.+)_([1-9][0-9]{0,18})_((?:text|link)\.html)")
LATE = re.compile(r"_(LATE|late)$|^LATE_(?=anon$)")


def read_download(entries: list[Entry], hints: Hints) -> Claims:
    """A name may end in digits and a file's may begin with them, so a name can be read two ways.

    A known id settles it. Failing that, the ids in one download are of like size.
    """
    readings = [_readings(entry) for entry in entries]
    sure = [each[0] for each in readings if len(each) == 1] or [r[0] for r in readings if r]
    users = [_size(claim.person.student) for claim in sure if not claim.source]
    user = statistics.median(users or [0])
    attachment = statistics.median([math.log(claim.order) for claim in sure if claim.order] or [0])

    def oddness(claim: Claim) -> tuple[bool, float]:
        off = abs(_size(claim.person.student) - user) / 2
        is_unknown = claim.person.student not in hints.ids
        return is_unknown, off + abs(math.log(claim.order or 1) - attachment)

    return [min(each, key=oddness, default=None) for each in readings]


def _size(student: str) -> float:
    return math.log(int(student) or 1) if student.isdigit() else 0


def _readings(entry: Entry) -> list[Claim]:
    # Canvas's download is flat, but it may have been unpacked into a folder of its own.
    for depth, part in enumerate(entry.path.parts[:2]):
        below = "".join(f"/{inner}" for inner in entry.path.parts[depth + 1 :])
        if found := ANONYMOUS.fullmatch(part):
            who, order, late = Person(found[2]), int(found[3]), bool(found[1])
            return [Claim(who, found[4] + below, order, late=late, source=ANONYMOUS_CANVAS)]
        if found := QUIZ.fullmatch(part):
            # Nothing stands between the name and the id, and a name may end in digits.
            name, digits = found[1], found[2]
            return [
                _claim(name + digits[:cut], digits[cut:], int(found[3]), found[4] + below)
                for cut in range(max(1, len(digits) - 2))
                if digits[cut] != "0"
            ]
        if readings := [
            _claim(part[: ids.start()], ids[1], int(ids[2]), ids[3] + below)
            for ids in IDS.finditer(part)
        ]:
            # The ids come straight after LATE. A number of one or two digits is part of a name.
            flagged = [claim for claim in readings if claim.late]
            return flagged or [c for c in readings if len(c.person.student) > 2] or readings
        if found := NO_FILE.fullmatch(part):
            return [_claim(found[1], found[2], None, found[3])]
    return []


def _claim(name: str, user: str, attachment: int | None, file: str) -> Claim:
    label = LATE.sub("", name)
    shown = "" if label == "anon" else label
    return Claim(Person(user), file, attachment, late=label != name, label=shown)


def read_sheet(header: Row, rows: list[Row]) -> Layout | None:
    name, last, first = (find(header, one) for one in ("Student", "LastName", "FirstName"))
    user, login = find(header, "ID"), find(header, "SIS Login ID")
    label = last if name is None else name
    points = next((row for row in rows if words(row.cell(label)) == ["points", "possible"]), None)
    has_assignments = any(map(ASSIGNMENT.fullmatch, header.cells))
    if label is None or user is None or not (points or login or has_assignments):
        return None
    ids = find_all(header, "ID", "SIS User ID", "SIS Login ID", "Integration ID")
    entries = []
    for row in rows:
        if row.cell(user) and not re.match(r"\d", row.cell(user)):
            raise Refusal(f"Line {row.line} has {row.cell(user)!r} where Canvas's ID should be.")
        names = (row.cell(first), row.cell(last)) if name is None else split_name(row.cell(name))
        email = row.cell(login) if "@" in row.cell(login) else ""
        someone = person([row.cell(place) for place in ids], *names, email)
        # Canvas adds a Test Student once a teacher has tried the student's view.
        if someone.student and someone.name != "Test Student":
            entries.append(StudentRow(row, someone))
    columns = []
    for place, heading in enumerate(header.cells):
        maximum = points.cell(place) if points else ""
        assignment = ASSIGNMENT.fullmatch(heading)
        if is_number(maximum) or (assignment and not maximum and not TOTAL.search(heading)):
            columns.append(
                Column(place, heading, assignment[1] if assignment else heading, maximum)
            )
    return Layout("Canvas", entries, columns)
