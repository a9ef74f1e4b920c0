"""The class report: what to look at now, and what to go over in the next lecture."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from autograder.model.files import write_whole
from autograder.model.grade import Grade
from autograder.model.result import Key
from autograder.reports.pages import render
from autograder.reports.table import headings

BINS = 10
COMMONEST = 10


@dataclass
class Tally:
    points: float
    counts: Counter[str] = field(default_factory=Counter)
    marks: list[float] = field(default_factory=list)


@dataclass
class Report:
    """Takes in one student at a time, and keeps only what the page needs."""

    lesson: str
    cells: dict[Key, Tally] = field(default_factory=dict)
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)
    sentences: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, grade: Grade) -> None:
        for item in grade.items:
            if not item.grade_id:
                continue
            tally, mark = (
                self.cells.setdefault(item.key, Tally(item.points)),
                grade.cells[item.key],
            )
            tally.counts[grade.outcome(item)] += 1
            tally.marks += [] if mark is None else [mark]
            if item.mistake:
                self.mistakes[item.grade_id, item.mistake] += 1
                self.sentences[item.grade_id, item.mistake] = item.message

    def write(
        self, path: Path, grades: list[Grade], links: dict[str, str], aside: list[list[str]]
    ) -> None:
        scores = [s.score for s in grades if s.score is not None]
        top = max((s.max_score for s in grades), default=0)
        bins = Counter(min(BINS - 1, max(0, int(BINS * score / (top or 1)))) for score in scores)
        page = render(
            "report.html",
            lesson=self.lesson,
            grades=grades,
            statuses=Counter(s.status for s in grades),
            attention=[s for s in grades if s.concerns or s.status == "missing"],
            unmarked=sum(s.unmarked for s in grades),
            median=statistics.median(scores) if scores else None,
            top=top,
            bins=[(top * i / BINS, top * (i + 1) / BINS, bins[i]) for i in range(BINS)],
            tallest=max(bins.values(), default=1),
            cells=list(zip(headings(list(self.cells)), self.cells.values())),
            mistakes=[
                (key[0], self.sentences[key], n) for key, n in self.mistakes.most_common(COMMONEST)
            ],
            links=links,
            aside=aside,
        )
        write_whole(path, page)
