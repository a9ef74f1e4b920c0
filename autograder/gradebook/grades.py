"""Where each student stands now: the grader's result, with the marker's marks and any penalty."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api

from autograder.gradebook.late import DAY, LateWork, in_utc, lms_zone
from autograder.gradebook.marks import Key, Marks, Submission, earned, holds, label
from autograder.gradebook.store import Record, Store, harmless
from autograder.model.errors import Refusal
from autograder.model.result import Item, Result


@dataclass
class Standing:
    """`cells` has None for a mark that is yet to be given. Held or missing work has no score."""

    student: str
    name: str
    status: str
    max_score: float
    notes: list[str] = field(default_factory=list)
    score: float | None = None
    cells: dict[Key, float | None] = field(default_factory=dict)
    comments: dict[Key, str] = field(default_factory=dict)
    unmarked: int = 0
    concerns: list[str] = field(default_factory=list)
    late: str = ""
    penalty: float = 0.0
    record: Record | None = None

    def outcome(self, item: Item) -> str:
        """One of unmarked, full, short and blank."""
        mark = self.cells[item.key]
        if mark is None:
            return "unmarked"
        if mark >= item.points and (item.points or not item.message):
            return "full"
        return "short" if item.is_attempted else "blank"

    @property
    def note(self) -> str:
        waiting = [f"{self.unmarked} to mark by hand."] if self.unmarked else []
        late = (
            [f"{self.late}{f', -{self.penalty:.4g} points' if self.penalty else ''}."]
            if self.late
            else []
        )
        return " ".join([*self.concerns, *waiting, *late, *self.notes])


def standings(store: Store, marks: Marks) -> Iterator[Standing]:
    """One at a time, so that a large class fits in memory. Penalties are stored afresh."""
    people, submissions = marks.students(), marks.read()
    policy, zone = LateWork.of(store.course), lms_zone(store)
    handed_in = {}
    for student in store.students():
        record = store.load(student)
        assert record is not None
        result, submission = record.result, submissions.get(harmless(student))
        name = result.name or full_name(people.get(harmless(student)))
        handed_in[student] = result.kind
        standing = Standing(student, name, "held", marks.max_score, record=record)
        if result.held:
            standing.concerns.append(result.held)
        elif submission is None or not _is_current(marks, submission, result):
            standing.concerns.append(
                "The gradebook has changed since it was graded. Run `bayeslab grade`."
            )
        else:
            _add_marks(standing, record, submission)
            _apply_lateness(standing, marks, submission, policy, _time(result, zone, marks))
        yield standing
    marks.commit()
    for person in absentees(store, people, handed_in):
        yield Standing(person.id, full_name(person), "missing", marks.max_score)


def _is_current(marks: Marks, submission: Submission, result: Result) -> bool:
    points = {item.key: item.points for item in result.items if item.grade_id}
    return points == {k: p for k, (_, p) in marks.graded.items()} and holds(submission, result)


def _add_marks(standing: Standing, record: Record, submission: Submission) -> None:
    for item in record.result.items:
        if item.grade_id:
            grade = submission.grades[item.key]
            is_open = grade.needs_manual_grade and grade.manual_score is None
            is_unmarked = is_open and item.score is None
            standing.cells[item.key] = None if is_unmarked else earned(grade)
            standing.unmarked += is_unmarked and item.is_manual
            standing.concerns += _concerns(item, grade, record, is_open)
    standing.notes = record.result.notes
    standing.comments = {
        k: c.manual_comment for k, c in submission.comments.items() if c.manual_comment
    }
    standing.status = "needs_review" if standing.unmarked or standing.concerns else "graded"


def _concerns(item: Item, grade: Any, record: Record, is_open: bool) -> Iterator[str]:
    if is_open and item.review:
        yield f"{item.review} Mark or resolve {item.grade_id} in the formgrader."
    if grade.needs_manual_grade and label(item.key) in record.recheck:
        yield f"{item.grade_id} has changed since it was marked."


def _time(result: Result, zone: str, marks: Marks) -> datetime | None:
    if not result.time:
        return None
    time = datetime.fromisoformat(result.time)
    if time.tzinfo or zone:
        return in_utc(time, zone)
    if marks.due:
        raise Refusal(
            f"{result.kind} gives times without a time zone. Set c.LateWork.timezone, as in "
            '"Europe/Berlin", or give the due date again with --due.'
        )
    return None


def _apply_lateness(
    standing: Standing,
    marks: Marks,
    submission: Submission,
    policy: LateWork,
    time: datetime | None,
) -> None:
    assert standing.record is not None
    due = marks.due and marks.due + (submission.extension or timedelta())
    time = time or submission.timestamp  # The instructor may have entered one in the gradebook.
    seconds = policy.seconds_late(time, due)
    marks.change(api.SubmittedAssignment, submission, timestamp=time)
    for name, notebook in submission.notebooks.items():
        score = sum(mark or 0 for key, mark in standing.cells.items() if key[0] == name)
        penalty = policy.penalty(standing.student, score, seconds)
        marks.change(api.SubmittedNotebook, notebook, late_submission_penalty=penalty)
        standing.penalty += penalty or 0
    standing.score = round(sum(mark or 0 for mark in standing.cells.values()) - standing.penalty, 6)
    if seconds:
        days, minutes = divmod(-int(-seconds // 60), DAY // 60)
        parts = zip((days, *divmod(minutes, 60)), ("d", "h", "min"))
        standing.late = "Late by " + " ".join(f"{n} {unit}" for n, unit in parts if n)
    elif standing.record.result.late:
        standing.late = "LATE in Canvas, which gives no time, so no penalty was applied"


# Their downloads number students in a way that means nothing in another assignment's.
LOCAL_IDS = {"Moodle", "Brightspace"}


def absentees(store: Store, people: dict[str, Any], handed_in: dict[str, str]) -> list[Any]:
    """`handed_in` has the kind of inbox that each student's work came in."""
    expected = set(people)
    if LOCAL_IDS & set(handed_in.values()):
        expected &= set(map(harmless, store.remembered("absent")))
    return [people[student] for student in expected - set(map(harmless, handed_in))]


def full_name(person: Any) -> str:
    return " ".join(filter(None, [person.first_name, person.last_name])) if person else ""
