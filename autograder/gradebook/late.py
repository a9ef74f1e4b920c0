"""Due dates, extensions and what late work costs."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from dateutil import tz
from nbgrader import api

from autograder.gradebook.marks import Marks
from autograder.gradebook.store import Store, harmless
from autograder.model.course import Course
from autograder.model.errors import Refusal

DUE = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?) ?(\S*)")
UNITS = {"d": "days", "h": "hours", "m": "minutes", "w": "weeks"}
DAY = 86400


def zone_named(name: str) -> tzinfo:
    if re.fullmatch(r"Z|[+-]\d\d:?\d\d", name):
        return datetime.strptime(name, "%z").tzinfo or UTC
    if name and (zone := tz.gettz(name)):
        return zone
    raise Refusal(f"{name!r} is no time zone. Write one as in Europe/Berlin, UTC or +01:00.")


def lms_zone(store: Store) -> str:
    """The zone of the LMS's clock: as the settings say, or else the due date's."""
    config = store.course.config
    remembered = store.remembered("due").get("timezone")
    return config.LateWork.get("timezone") or remembered or config.Exchange.get("timezone", "")


def in_utc(time: datetime, zone: str) -> datetime:
    """As nbgrader stores times: in UTC, and not saying so."""
    aware = time if time.tzinfo else time.replace(tzinfo=zone_named(zone))
    return aware.astimezone(UTC).replace(tzinfo=None)


def set_due(marks: Marks, store: Store, typed: str) -> None:
    found = DUE.fullmatch(typed.strip())
    zone = (found and found[2]) or lms_zone(store)
    try:
        if not (found and zone):
            raise ValueError("it needs a date, a time and a time zone")
        due = in_utc(datetime.fromisoformat(found[1]), zone)
    except ValueError as error:
        example = "2027-03-01 23:59 Europe/Berlin"
        raise Refusal(f'--due {typed!r}: {error}. Write it as in "{example}".') from error
    store.remember("due", {"timezone": zone})
    marks.assignment.duedate = marks.due = due
    marks.commit()


def grant_extension(marks: Marks, typed: str) -> None:
    """From "STUDENT=2d". Before the student hands in, an empty submission carries it."""
    student, _, length = typed.rpartition("=")
    parts = re.findall(r"(\d{1,5})([dhmw])", length)
    if not student or length != "0" and "".join(map("".join, parts)) != length or not length:
        raise Refusal(f"--extend {typed!r}: write it as in STUDENT=2d, STUDENT=1d12h or STUDENT=0.")
    if marks.due is None:
        raise Refusal("An extension needs a due date. Set one with --due.")
    if harmless(student) not in marks.students():
        raise Refusal(f"--extend: there is no student {student!r} in the inbox or on the roster.")
    submission = marks.read([student]).get(harmless(student)) or marks.empty_submission(student)
    extension = sum((timedelta(**{UNITS[unit]: int(n)}) for n, unit in parts), timedelta())
    marks.change(api.SubmittedAssignment, submission, extension=extension or None)
    marks.commit()


@dataclass(frozen=True)
class LateWork:
    """Each day or part of one costs `percent_per_day` of the score, up to `cap_percent`."""

    percent_per_day: float = 0
    cap_percent: float = 100
    grace_minutes: float = 0
    plugin: Any = None

    @classmethod
    def of(cls, course: Course) -> "LateWork":
        """nbgrader's own plugin decides, unless c.LateWork gives a percentage."""
        from nbgrader.preprocessors import AssignLatePenalties

        settings = {k: v for k, v in course.config.LateWork.items() if k != "timezone"}
        for name, value in settings.items():
            if not isinstance(value, int | float) or value < 0:
                raise Refusal(f"c.LateWork.{name} must be a number, 0 or more, not {value!r}.")
        with course.importable():
            assigner = AssignLatePenalties(config=course.config)
            assigner.init_plugin()
        return cls(**settings, plugin=assigner.plugin_inst)

    def seconds_late(self, time: datetime | None, due: datetime | None) -> float:
        """Within the grace period nothing is late. After it, lateness counts from the due date."""
        seconds = (time - due).total_seconds() if time and due else 0
        return seconds if seconds > 60 * self.grace_minutes else 0

    def penalty(self, student: str, score: float, seconds: float) -> float | None:
        if not seconds:
            return None
        if self.percent_per_day:
            percent = min(self.cap_percent, self.percent_per_day * math.ceil(seconds / DAY))
            points = score * percent / 100
        else:
            points = self.plugin.late_submission_penalty(student, score, seconds)
        return None if points is None else max(0.0, min(points, score))
