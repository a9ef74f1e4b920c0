"""What the names in an LMS download say: whose file it is, and from which attempt."""

import math
import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

from autograder.lms.entries import Entry
from autograder.model.errors import Unreadable

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
MOODLE = re.compile(
    r"(?:.*?/)??(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?/?(?P<file>.*)", re.S
)
BLACKBOARD = re.compile(
    r"(?:.*?/)??(?P<who>[^/]+?)_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.S
)
BRIGHTSPACE = re.compile(
    r"(?:.*?/)??(?P<id>\d+)-\d+ ?- (?P<name>[^/]+?) ?- "
    r"(?:(?P<month>[A-Za-z]{3})[a-z]*\.? (?P<day>\d\d?)"
    r"|(?P<day2>\d\d?) (?P<month2>[A-Za-z]{3})[a-z]*)"
    r",? (?P<year>\d{4}) (?P<hour>\d\d?)[_:]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp])[Mm])?"
    r"(?:/| - )(?P<file>.+)",
    re.S,
)
CANVAS_IDS = re.compile(r"(?=_([1-9][0-9]{0,18})_([1-9][0-9]{0,18})_(.+))", re.S)


@dataclass(frozen=True)
class Claim:
    """`order` rises with the attempts. `time` is on the LMS's clock, in an unknown zone."""

    student: str
    file: str
    name: str = ""
    order: float = 0
    time: datetime | None = None
    late: bool = False
    aside: str = ""


Claims = list[Claim | None]


def recognise(entries: list[Entry], lesson: str) -> tuple[str, Claims] | None:
    """The LMS whose names most of the files have, and its claim on each."""
    readers: dict[str, Callable[[list[Entry], str], Claims]] = {
        "Moodle": _moodle,
        "Blackboard": _blackboard,
        "Brightspace": _brightspace,
        "Canvas": _canvas,
    }
    counted = sum(entry.path.name != "index.html" and not entry.refused for entry in entries)
    for lms, read in readers.items():
        claims = read(entries, lesson)
        if 2 * sum(claim is not None for claim in claims) > counted:
            return lms, claims
    return None


def _moodle(entries: list[Entry], lesson: str) -> Claims:
    def claim(found: re.Match[str]) -> Claim:
        name = "" if found["name"] == "Participant" else found["name"]
        return Claim(found["id"], found["file"] or found["kind"], name)

    return [found and claim(found) for found in (MOODLE.fullmatch(str(e.path)) for e in entries)]


def _blackboard(entries: list[Entry], lesson: str) -> Claims:
    matches = [BLACKBOARD.fullmatch(str(entry.path)) for entry in entries]
    receipts = dict(_receipt(e, m["who"]) for e, m in zip(entries, matches) if m and not m["file"])
    prefix = _assignment_prefix({found["who"] for found in matches if found}, receipts, lesson)

    def claim(found: re.Match[str]) -> Claim | None:
        try:
            time = datetime.strptime(found["stamp"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            return None
        username, name = receipts.get(found["who"], ("", ""))
        student = username or found["who"].removeprefix(prefix)
        timed = _at(Claim(student, found["file"] or "receipt.txt", name), time)
        return timed if found["file"] else replace(timed, aside="is Blackboard's receipt")

    return [found and claim(found) for found in matches]


def _receipt(entry: Entry, who: str) -> tuple[str, tuple[str, str]]:
    """A receipt begins "Name: Full Name (username)"."""
    try:
        first_line = b"" if entry.refused else entry.read()[:1000].partition(b"\n")[0]
    except Unreadable:
        first_line = b""
    found = re.search(r": *(.*) \((.+)\)", first_line.decode(errors="replace"))
    return who, (found[2], found[1]) if found and who.endswith(f"_{found[2]}") else ("", "")


def _assignment_prefix(whos: set[str], receipts: dict[str, tuple[str, str]], lesson: str) -> str:
    """Both the assignment's title and the username may hold underscores."""
    for who, (username, _) in receipts.items():
        if username:
            return who.removesuffix(username)
    common = "".join(c[0] for c in takewhile(lambda c: len(set(c)) == 1, zip(*whos)))
    if common.lower().startswith(f"{lesson.lower()}_"):
        return common[: len(lesson) + 1]
    return common[: common.rfind("_") + 1]


def _brightspace(entries: list[Entry], lesson: str) -> Claims:
    def claim(found: re.Match[str]) -> Claim | None:
        hour = int(found["hour"])
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"] in "Pp")
        try:
            month = MONTHS.index((found["month"] or found["month2"]).lower()) + 1
            day = int(found["day"] or found["day2"])
            time = datetime(int(found["year"]), month, day, hour, int(found["minute"]))
        except ValueError:
            return None
        return _at(Claim(found["id"], found["file"], found["name"]), time)

    return [m and claim(m) for m in (BRIGHTSPACE.fullmatch(str(e.path)) for e in entries)]


def _at(claim: Claim, time: datetime) -> Claim:
    return replace(claim, time=time, order=(time - datetime.min).total_seconds())


def _canvas(entries: list[Entry], lesson: str) -> Claims:
    """A name may end in digits and a file's may begin with them, so a name can be read two ways.

    The attachments of one assignment have ids of like size, which settles it.
    """
    readings = [_canvas_readings(entry) for entry in entries]
    sure = [each[0] for each in readings if len(each) == 1] or [r[0] for r in readings if r]
    if not sure:
        return [None] * len(entries)
    user = statistics.median(math.log(int(claim.student)) for claim in sure)
    attachment = statistics.median(math.log(claim.order) for claim in sure)

    def oddness(claim: Claim) -> float:
        off = abs(math.log(int(claim.student)) - user)
        return off / 2 + abs(math.log(claim.order) - attachment)

    return [min(each, key=oddness, default=None) for each in readings]


def _canvas_readings(entry: Entry) -> list[Claim]:
    # Canvas's download is flat, but it may have been unpacked into a folder of its own.
    for depth, part in enumerate(entry.path.parts[:2]):
        below = "".join(f"/{inner}" for inner in entry.path.parts[depth + 1 :])
        readings = [
            Claim(
                found[1],
                found[3] + below,
                order=int(found[2]),
                late=_is_late(part[: found.start()]),
            )
            for found in CANVAS_IDS.finditer(part)
        ]
        if readings:
            # The ids come straight after LATE. A number of one or two digits is part of a name.
            flagged = [claim for claim in readings if claim.late]
            return flagged or [c for c in readings if len(c.student) > 2] or readings
    return []


def _is_late(name_part: str) -> bool:
    return name_part.endswith(("_LATE", "_late")) or name_part == "LATE_anon"
