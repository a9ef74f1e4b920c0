"""One lesson, open for marking: where every answer stands. The answers are loaded as needed."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from autograder.gradebook.grades import items_by_hand
from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.marks import add_marks
from autograder.gradebook.record import Record
from autograder.marking.alike import alike_order
from autograder.marking.questions import Question, questions_of
from autograder.marking.rows import Work, doubt_of, row_of
from autograder.model.attempt import digest
from autograder.model.grade import Grade
from autograder.model.markup import students_markdown
from autograder.model.result import label
from autograder.model.rubric import RubricItem
from autograder.model.student import Identity, Student

_html = lru_cache(maxsize=1000)(students_markdown)


@dataclass
class Owners:
    """Those who share one piece of work. `changed` is the last step that this desk added to it."""

    who: tuple[Identity, ...]
    students: list[Student] = field(default_factory=list)
    changed: int = 0


def _total(grade: Grade) -> str:
    if grade.score is None:
        return f"{grade.status}, with no score"
    so_far = " so far" * (grade.status != "graded")
    return f"{round(grade.score, 2):g} / {grade.max_score:g}{so_far}"


def lesson_key(record: Record, name: str) -> str:
    """Tells a lesson from one of the same name in another course."""
    return digest(record.note("", "id"), name)


class Desk:
    """Work goes by a `ref`, which outlasts a resubmission and does not say whose it is.

    `id` tells a page that its copy came from this desk, and so needs only what has changed.
    """

    def __init__(self, record: Record, name: str) -> None:
        self.lesson, self.id = LessonRecord(record, name), secrets.token_hex(8)
        self.key = lesson_key(record, name)
        self.edits = {getattr(fact, "edit", "") for fact in self.lesson.facts}
        self.works: dict[str, Work] = {}
        self.owners: dict[str, Owners] = {}
        secret = record.note("", "id")
        refs: dict[object, str] = {}
        texts: dict[str, dict[str, str]] = defaultdict(dict)
        prompts: dict[str, str] = {}
        for student in self.lesson.students:
            grade = self._graded(student)
            if not (grade.work or grade.concerns):
                continue
            team = (grade.who, grade.work) if grade.work else student.id
            ref = refs.setdefault(team, digest(secret, name, student.id)[:12])
            self.owners.setdefault(ref, Owners(grade.who)).students.append(student)
            self._put(ref, grade)
            for item in grade.items:
                prompts[label(item.key)] = item.prompt or prompts.get(label(item.key), "")
                if item.is_manual:
                    texts[label(item.key)][ref] = " ".join(each.source for each in item.answers)
        # By ref, since the order of the ids would give names away.
        self.works = dict(sorted(self.works.items()))
        self.questions: dict[str, Question] = questions_of(self.lesson, prompts)
        for name, question in self.questions.items():
            order = sorted(texts[name])
            question.order = [order[i] for i in alike_order([texts[name][ref] for ref in order])]

    def grade(self, ref: str) -> Grade:
        return self._graded(self.owners[ref].students[-1])

    def _graded(self, student: Student) -> Grade:
        """Held work has items too, so that a marker can begin on it."""
        grade = self.lesson.grade(student)
        if grade.status == "held":
            grade.items = items_by_hand(self.lesson.rules)
            add_marks(grade, self.lesson.enrolment.facts[student.key], self.lesson.rules.rubrics)
        return grade

    def _put(self, ref: str, grade: Grade) -> None:
        students = self.owners[ref].students
        facts = self.lesson.enrolment.facts[students[-1].key]
        self.works[ref] = Work(
            name=", ".join(f"{s.name} ({s.id})" if s.name else s.id for s in students),
            digest=grade.work,
            rows={label(i.key): row_of(grade, i, facts) for i in grade.items if i.grade_id},
            doubts=[doubt_of(concern) for concern in grade.concerns if not concern.cell],
            late=grade.late + f", which costs {grade.penalty:.4g} points" * bool(grade.penalty),
            total=_total(grade),
            is_by_hand=grade.items == items_by_hand(self.lesson.rules),
            is_held=grade.status == "held",
        )

    def update(self, refs: Iterable[str]) -> None:
        """After decisions about this work have been added."""
        for ref in refs:
            self._put(ref, self.grade(ref))
            self.owners[ref].changed = self.lesson.record.last_step

    @property
    def rubrics(self) -> dict[str, tuple[RubricItem, ...]]:
        return {name: self.lesson.rules.rubrics[q.cell].items for name, q in self.questions.items()}

    def item_html(self, questions: Iterable[str]) -> dict[str, str]:
        """By each item's text."""
        rubrics = self.rubrics
        return {item.text: _html(item.text) for name in questions for item in rubrics[name]}

    def news(self, since: int) -> dict[str, Any]:
        """What a page lacks that has seen the record up to this step. With -1, all of the work."""
        return {
            "desk": self.id,
            "step": self.lesson.record.last_step,
            "works": {r: work for r, work in self.works.items() if self.owners[r].changed > since},
            "rubrics": self.rubrics,
            "itemHtml": self.item_html(self.questions),
        }

    def whole(self) -> dict[str, Any]:
        return self.news(-1) | {"questions": self.questions}

    def awaiting(self, question: str) -> list[str]:
        """The work whose answer has no mark yet, or one that is in doubt."""
        rubric = self.lesson.rules.rubrics[self.questions[question].cell]

        def is_open(work: Work) -> bool:
            if work.is_held or not (row := work.rows.get(question)):
                return False
            is_unmarked = row.automatic is None and row.marking.score is None
            return bool(row.doubts) or is_unmarked and not rubric.ticked(row.marking.ticks)

        order = self.questions[question].order or self.works
        return [ref for ref in order if is_open(self.works[ref])]

    @property
    def is_finished(self) -> bool:
        has_doubts = any(work.doubts for work in self.works.values())
        return not (has_doubts or any(map(self.awaiting, self.questions)))
