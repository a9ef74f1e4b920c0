"""Hand-in times from a table, for downloads that have none."""

from datetime import datetime

from autograder.lms.dates import NUMERIC, read_time
from autograder.lms.sheets.layout import find
from autograder.lms.sheets.roster import identity_in, read_list
from autograder.lms.sheets.sheet import Sheet
from autograder.model.errors import Refusal
from autograder.model.student import Identity

HEADINGS = (
    *("submitted at", "submission time", "submission date", "submitted", "handed in"),
    *(
        "last modified (submission)",
        "Zuletzt geändert (Abgabe)",
        "Dernière modification (travail remis)",
    ),
    *("Última modificación (entrega)", "timestamp", "date submitted"),
)
NO_TIME = {"", "-", "n/a"}


def read_times(data: bytes, lesson: str) -> list[tuple[Identity, datetime]]:
    """A time with no zone is on the LMS's clock. A student may have several rows."""
    sheet = read_list(data, "file of times")
    places = _columns(sheet)
    cells = [
        (entry, text)
        for entry in sheet.layout.entries
        if (text := " ".join(map(entry.row.cell, places)).strip()).lower() not in NO_TIME
    ]
    day_first = _is_day_first([text for _, text in cells])
    times = []
    for entry, text in cells:
        try:
            times.append((identity_in(sheet, entry, lesson), read_time(text, day_first)))
        except (ValueError, OverflowError) as error:
            raise Refusal(
                f"Line {entry.row.line} has the time {text!r}, which cannot be read: {error}. "
                "Write it as in 2027-03-01 23:59."
            ) from error
    return times


def _columns(sheet: Sheet) -> list[int]:
    if (place := find(sheet.header, *HEADINGS)) is not None:
        return [place]
    places = [p for p in (find(sheet.header, "date"), find(sheet.header, "time")) if p is not None]
    if not places:
        raise Refusal('The file of times needs a column headed "submitted at" or "time".')
    return places


def _is_day_first(texts: list[str]) -> bool:
    """01/03/2027 may be January or March. Only another date in the file can tell."""
    dates = [found for text in texts if (found := NUMERIC.search(text))]
    # Dates with dots have the day first everywhere.
    day_first = any(int(date[1]) > 12 or "." in date[0] for date in dates)
    month_first = any(int(date[2]) > 12 for date in dates)
    unclear = [date[0] for date in dates if int(date[1]) != int(date[2])]
    if day_first == month_first and unclear:
        raise Refusal(
            f"In the file of times, {unclear[0]} may have the day or the month first. "
            "Write the dates as in 2027-03-01."
        )
    return day_first
