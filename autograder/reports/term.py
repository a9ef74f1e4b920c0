"""The term on one page: each student's lessons, and what still awaits the instructor."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from autograder.gradebook.enrolment import removed
from autograder.gradebook.lesson import LessonRecord, graded_lessons
from autograder.gradebook.record import dumps, loads
from autograder.model.files import write_whole
from autograder.model.grade import Grade
from autograder.model.student import PER_LESSON, Identity
from autograder.reports.feedback import feedback_link
from autograder.reports.pages import render


@dataclass(frozen=True)
class Entry:
    """As much of a grade as the page shows."""

    who: Identity
    student: str
    name: str
    status: str
    score: float | None
    max_score: float
    unmarked: int
    why: str
    late: str
    link: str


@dataclass
class Row:
    student: str
    name: str = ""
    entries: dict[str, Entry] = field(default_factory=dict)

    @property
    def total(self) -> float:
        return sum(entry.score or 0 for entry in self.entries.values())

    @property
    def is_final(self) -> bool:
        return all(entry.status in ("graded", "missing") for entry in self.entries.values())


def write_term_page(lesson: LessonRecord, grades: list[Grade], links: dict[str, str]) -> Path:
    """Other lessons are as they were last published, so their results are not read again."""
    lessons = {
        name: _keep(lesson, grades, links) if name == lesson.name else _last_entries(lesson, name)
        for name in graded_lessons(lesson.record)
    }
    page = render(
        "term.html",
        lessons={name: _awaiting(entries) for name, entries in lessons.items()},
        top=sum(entries[0].max_score for entries in lessons.values() if entries),
        rows=sorted(_rows(lesson, lessons), key=lambda row: (row.name.casefold(), row.student)),
    )
    write_whole(path := lesson.course.root / "grades" / "index.html", page)
    return path


def _keep(lesson: LessonRecord, grades: Iterable[Grade], links: dict[str, str]) -> list[Entry]:
    entries = [
        Entry(
            lesson.enrolment.students[g.student].identities[0],
            *(g.student, g.name, g.status, g.score, g.max_score, g.unmarked, g.why, g.late),
            links.get(g.student, ""),
        )
        for g in grades
    ]
    write_whole(lesson.course.private / lesson.name / "term.json", dumps(entries))
    return entries


def _last_entries(current: LessonRecord, name: str) -> list[Entry]:
    if (path := current.course.private / name / "term.json").is_file():
        return loads(path.read_text(), list[Entry])
    lesson = LessonRecord(current.record, name)
    return _keep(lesson, lesson.grades(), {s: feedback_link(lesson, s) for s in lesson.works})


def _awaiting(entries: list[Entry]) -> Counter[str]:
    counts = Counter(entry.status for entry in entries)
    counts["unmarked"] = sum(entry.unmarked for entry in entries)
    counts["reviews"] = sum(bool(entry.why) and entry.status != "held" for entry in entries)
    return counts


def _rows(lesson: LessonRecord, lessons: dict[str, list[Entry]]) -> Iterable[Row]:
    directory, rows = lesson.directory, dict[int, Row]()
    gone = removed(directory, lesson.record.facts())
    for name, entries in lessons.items():
        for entry in entries:
            for key in directory.keys([entry.who]) - gone:
                accounts = directory.people[key]
                lasting = (a.id for a in accounts if a.identities[0].source not in PER_LESSON)
                row = rows.setdefault(key, Row(next(lasting, "" if entry.name else entry.student)))
                row.name = entry.name or row.name
                if name not in row.entries or entry.status != "missing":
                    row.entries[name] = entry
    return rows.values()
