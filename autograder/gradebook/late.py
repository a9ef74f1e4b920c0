"""Due dates, extensions and what late work costs."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property
from typing import Any

from autograder.gradebook.directory import of_kind
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.facts import Due, Fact

DUE = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?) ?(\S*)")
UNITS = {"d": "days", "h": "hours", "m": "minutes", "w": "weeks"}
DAY = 86400


def zone_named(name: str) -> tzinfo:
    from dateutil import tz

    if re.fullmatch(r"Z|[+-]\d\d:?\d\d", name):
        return datetime.strptime(name, "%z").tzinfo or UTC
    if name and (zone := tz.gettz(name)):
        return zone
    raise Refusal(f"{name!r} is no time zone. Write one as in Europe/Berlin, UTC or +01:00.")


def in_utc(time: datetime, zone: str) -> datetime:
    """As nbgrader stores times: in UTC, and not saying so."""
    aware = time if time.tzinfo else time.replace(tzinfo=zone_named(zone))
    return aware.astimezone(UTC).replace(tzinfo=None)


def read_due(typed: str, usual_zone: str) -> Due:
    found = DUE.fullmatch(typed.strip())
    zone = (found and found[2]) or usual_zone
    try:
        if not (found and zone):
            raise ValueError("it needs a date, a time and a time zone")
        return Due(in_utc(datetime.fromisoformat(found[1]), zone), zone)
    except (ValueError, OverflowError) as error:
        example = "2027-03-01 23:59 Europe/Berlin"
        raise Refusal(f'--due {typed!r}: {error}. Write it as in "{example}".') from error


def read_extension(typed: str) -> tuple[str, float]:
    """The student and the seconds, from "STUDENT=2d"."""
    student, _, length = typed.rpartition("=")
    parts = re.findall(r"(\d{1,4})([dhmw])", length)
    if not student or length != "0" and "".join(map("".join, parts)) != length or not length:
        raise Refusal(f"--extend {typed!r}: write it as in STUDENT=2d, STUDENT=1d12h or STUDENT=0.")
    return student, sum(timedelta(**{UNITS[unit]: int(n)}).total_seconds() for n, unit in parts)


def duration(seconds: float) -> str:
    """Rounded up to the minute."""
    days, minutes = divmod(math.ceil(seconds / 60), DAY // 60)
    parts = zip((days, *divmod(minutes, 60)), ("d", "h", "min"))
    return " ".join(f"{n} {unit}" for n, unit in parts if n)


@dataclass(frozen=True)
class LateWork:
    """Each day or part of one costs `percent_per_day` of the score, up to `cap_percent`.

    `due` is in UTC, and `timezone` is that of the LMS's clock.
    """

    course: Course
    due: datetime | None = None
    timezone: str = ""
    percent_per_day: float = 0
    cap_percent: float = 100
    grace_minutes: float = 0

    @classmethod
    def of(cls, course: Course, facts: list[Fact]) -> "LateWork":
        """From the settings and one lesson's facts."""
        settings, dates = dict(course.config.LateWork), of_kind(Due, facts)
        zone = next((due.zone for due in reversed(dates) if due.zone), "")
        zone = settings.pop("timezone", "") or zone or course.config.Exchange.get("timezone", "")
        for name, value in settings.items():
            if not isinstance(value, int | float) or value < 0:
                raise Refusal(f"c.LateWork.{name} must be a number, 0 or more, not {value!r}.")
        return cls(course, dates[-1].time if dates else None, zone, **settings)

    def require_valid(self) -> None:
        """So that a bad setting is refused before the grading, and not after it."""
        if self.timezone:
            zone_named(self.timezone)
        if self.course.config.AssignLatePenalties or self.course.config.LateSubmissionPlugin:
            _ = self.plugin

    @cached_property
    def plugin(self) -> Any:
        """nbgrader's own, which decides unless there is a percentage."""
        from nbgrader.preprocessors import AssignLatePenalties

        with self.course.importable():
            assigner = AssignLatePenalties(config=self.course.config)
            assigner.init_plugin()
        return assigner.plugin_inst

    def seconds_late(self, time: datetime | None, extension: float) -> float:
        """Within the grace period nothing is late. After it, lateness counts from the due date."""
        seconds = (time - self.due).total_seconds() - extension if time and self.due else 0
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
