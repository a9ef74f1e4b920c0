"""Brightspace's download and grade export, where a column is headed `Title Points Grade`."""

import re
import unicodedata
from dataclasses import replace
from datetime import datetime

from autograder.lms.claims import Claim, Claims, Hints
from autograder.lms.dates import month_number
from autograder.lms.entries import Entry
from autograder.lms.sheets.layout import Column, Layout, StudentRow, find, find_all
from autograder.model.people import Person, person
from course.data.delimited import Row

ITEM = re.compile(r"(.*) Points Grade(?: ?<([^<>]*)>)?", re.IGNORECASE | re.DOTALL)
MAXIMUM = re.compile(r"Max ?Points: ?([\d.,]+)", re.IGNORECASE)
# The date is whatever holds a year, so that one in an unknown form is not mistaken for no work.
FILE = re.compile(
    r"(?:.*?/)??(?P<id>\d+)-\d+ ?- (?P<name>[^/]+?) ?- "
    r"(?P<date>(?:(?! - )[^/]){0,30}?(?<!\d)20\d\d(?:(?! - )[^/]){1,30})(?:/| - )(?P<file>.+)",
    re.S,
)
DATE = re.compile(
    r"(?:(?P<month>[^\W\d]+)\.? (?P<day>\d\d?)|(?P<day2>\d\d?)\.? (?:de )?(?P<month2>[^\W\d]+)\.?)"
    r",? (?:de )?(?P<year>\d{4}),? (?P<hour>\d\d?)(?:[_:.h]| h )?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AaPp])\.? ?[Mm]\.?)?"
)
# Some sites put the student's number before the name.
NUMBERED = re.compile(r"(\S*\d\S*) - (.+)", re.S)


def read_download(entries: list[Entry], hints: Hints) -> Claims:
    def claim(found: re.Match[str]) -> Claim:
        who = Person(found["id"], found["name"])
        if numbered := NUMBERED.fullmatch(found["name"]):
            who = Person(found["id"], numbered[2], aliases=(numbered[1],))
        undated = Claim(who, found["file"])
        try:
            return undated.at(_time(found["date"]))
        except ValueError:
            return replace(undated, unread_time=found["date"])

    return [found and claim(found) for found in (FILE.fullmatch(str(e.path)) for e in entries)]


def _time(text: str) -> datetime:
    """The hour is not padded, so a general parser would read `115 PM` as 11:05."""
    if not (found := DATE.fullmatch(unicodedata.normalize("NFC", text))):
        raise ValueError(text)
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] in "Pp")
    month, day = month_number(found["month"] or found["month2"]), int(found["day"] or found["day2"])
    return datetime(int(found["year"]), month, day, hour, int(found["minute"]))


def read_sheet(header: Row, rows: list[Row]) -> Layout | None:
    columns = []
    for place, heading in enumerate(header.cells):
        if item := ITEM.fullmatch(heading):
            maximum = MAXIMUM.search(item[2] or "")
            columns.append(Column(place, heading, item[1], maximum[1] if maximum else ""))
    ids = find_all(header, "OrgDefinedId", "Username")
    if not ids or not (columns or find(header, "End-of-Line Indicator")):
        return None
    first, last, email = (find(header, one) for one in ("First Name", "Last Name", "Email"))
    entries = []
    for row in rows:
        own = [row.cell(place).removeprefix("#") for place in ids]
        if any(own):
            entries.append(
                StudentRow(row, person(own, row.cell(first), row.cell(last), row.cell(email)))
            )
    return Layout("Brightspace", entries, columns)
