"""The class report: what to look at now, and what to go over in the next lecture."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from autograder.gradebook.late import duration
from autograder.model.files import write_whole
from autograder.model.grade import Grade
from autograder.model.result import Item, Key
from autograder.reports.pages import render
from autograder.reports.similarity.leads import Leads
from autograder.reports.table import headings

BINS = 10
# Mistakes beyond so many are folded away.
COMMONEST = 10


@dataclass
class Tally:
    """A knock-on failure is an earlier exercise's, so it counts against neither rate here."""

    points: float
    counts: Counter[str] = field(default_factory=Counter)
    marks: list[float] = field(default_factory=list)

    @property
    def pass_rate(self) -> float | None:
        return self.counts["full"] / len(self.marks) if self.marks else None


@dataclass
class Mistake:
    """One with no name is known by its outputs. `example` is the shortest code that has it."""

    exercise: str
    is_named: bool
    message: str
    example: str
    students: list[str] = field(default_factory=list)
    hand_ins: set[object] = field(default_factory=set)


@dataclass
class Report:
    """Takes in one student at a time, and keeps only what the page needs."""

    lesson: str
    cells: dict[Key, Tally] = field(default_factory=dict)
    mistakes: dict[tuple[Key, str], Mistake] = field(default_factory=dict)

    def add(self, grade: Grade) -> None:
        for item in grade.items:
            if not item.grade_id:
                continue
            tally, mark = self.cells.setdefault(item.key, Tally(item.points)), grade.cells[item.key]
            outcome = grade.outcome(item)
            is_knock_on = outcome == "short" and bool(item.builds_on)
            tally.counts["knock-on" if is_knock_on else outcome] += 1
            if mark is not None and not is_knock_on:
                tally.marks.append(mark)
            if item.score == 0 and item.is_attempted and not is_knock_on:
                self._add_mistake(grade, item)

    def _add_mistake(self, grade: Grade, item: Item) -> None:
        if not (kind := item.mistake or item.outputs):
            return
        code = "\n\n".join(answer.source for answer in item.answers if answer.kind == "code")
        new = Mistake(item.grade_id, bool(item.mistake), item.message, code)
        mistake = self.mistakes.setdefault((item.key, kind), new)
        mistake.students.append(grade.student)
        mistake.hand_ins.add(grade.who)
        if len(code) < len(mistake.example):
            mistake.example, mistake.message = code, item.message

    def write(
        self,
        path: Path,
        grades: list[Grade],
        links: dict[str, str],
        aside: list[list[str]],
        leads: Leads,
    ) -> None:
        scores = [grade.score for grade in grades if grade.score is not None]
        top = max((grade.max_score for grade in grades), default=0)
        bins = Counter(min(BINS - 1, max(0, int(BINS * score / (top or 1)))) for score in scores)
        mistakes = sorted(self.mistakes.values(), key=lambda mistake: -len(mistake.students))
        page = render(
            "report.html",
            lesson=self.lesson,
            grades=grades,
            names={grade.student: grade.name for grade in grades},
            statuses=Counter(grade.status for grade in grades),
            causes=_by_cause(grades),
            missing=[grade.student for grade in grades if grade.status == "missing"],
            unmarked=sum(grade.unmarked for grade in grades),
            median=statistics.median(scores) if scores else None,
            top=top,
            bins=[(top * i / BINS, top * (i + 1) / BINS, bins[i]) for i in range(BINS)],
            tallest=max(bins.values(), default=1),
            cells=list(zip(headings(list(self.cells)), self.cells.values())),
            named=[mistake for mistake in mistakes if mistake.is_named],
            unnamed=[m for m in mistakes if not m.is_named and len(m.hand_ins) > 1],
            commonest=COMMONEST,
            duration=duration,
            links=links,
            aside=aside,
            leads=leads,
        )
        write_whole(path, page)


def _by_cause(grades: list[Grade]) -> list[tuple[str, dict[str, list[str]], bool]]:
    """Each cause, what it says of each student, and whether one step can accept it."""
    causes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    acceptable = set()
    for grade in grades:
        for concern in grade.concerns:
            causes[concern.cause][grade.student].append(concern.message)
            acceptable |= {concern.cause} if concern.key else set()
    found = [(cause, students, cause in acceptable) for cause, students in causes.items()]
    return sorted(found, key=lambda each: -len(each[1]))
