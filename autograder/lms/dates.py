"""Dates as an LMS or a spreadsheet writes them, in any of the commoner languages."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache

from autograder.model.people import words

ENGLISH = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
LANGUAGES = "en de de_AT fr fr_CA es ca it pt nl sv da nb fi pl cs tr ru cy".split()  # noqa: SIM905
NUMERIC = re.compile(r"(?<![\d:.-])(\d\d?)[./-](\d\d?)[./-](\d{4}|\d\d)(?![\d:])")
CLOCK = re.compile(r"\d:\d\d|T\d{4}")
FILLERS = {"at", "um", "uhr", "de", "a", "kl", "klo", "om", "alle"}


def month_number(name: str) -> int:
    """Raises ValueError for a word that names no month, or two."""
    if name.lower() in ENGLISH:
        return ENGLISH.index(name.lower()) + 1
    (month,) = _calendar()[0].get("".join(words(name)), set())
    return month


def read_time(text: str, day_first: bool) -> datetime:
    """With its offset if it has one. Raises ValueError unless it has a whole date and a clock."""
    from dateutil import parser

    english = re.sub(r"[^\W\d_]{2,}\.?", _in_english, text[:100])
    # In "UTC+1", dateutil would take the sign the other way round.
    english = re.sub(r"(?:UTC|GMT) ?(?=[+-])", "", english)
    day_first = day_first and bool(NUMERIC.search(english))
    first, second = (
        parser.parse(english, default=default, dayfirst=day_first, tzinfos=_zone)
        for default in (datetime(2000, 1, 1), datetime(2001, 3, 2))
    )
    if first != second or not CLOCK.search(text):
        raise ValueError("it needs a year, a month, a day and a time of day")
    return first.astimezone(UTC) if first.tzinfo else first


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError(f"{name} names more than one time zone; write an offset such as +01:00")
    return offset


def _in_english(word: re.Match[str]) -> str:
    key = "".join(words(word[0]))
    months, weekdays = _calendar()
    # A weekday comes first, before a comma. The Spanish "mar" is one, and a month too.
    if key in weekdays and (
        key not in months or word.string[word.end() :].startswith(",") and not word.start()
    ):
        return ""
    if key in months:
        return ENGLISH[month_number(key) - 1]
    return "" if key in FILLERS else word[0]


@cache
def _calendar() -> tuple[dict[str, set[int]], set[str]]:
    from babel.dates import get_day_names, get_month_names

    months, weekdays = defaultdict(set), set[str]()
    for language in LANGUAGES:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months["".join(words(name))].add(number)
            weekdays |= {
                "".join(words(name)) for name in get_day_names(width, locale=language).values()
            }
    return dict(months), weekdays
