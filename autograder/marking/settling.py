"""What concerns all of a student's work: their files, their attempts, and who they are."""

from typing import Any, Literal

from msgspec import Struct

from autograder.gradebook import decisions
from autograder.marking.desk import Desk
from autograder.model.attempt import File
from autograder.model.facts import Acceptance, OtherMark, Step, Undo

MAX_FILES = 100


class Settlement(Struct, frozen=True):
    """`number` is an attempt's or a step's. `students` are the two who may be one person."""

    action: Literal["accept", "choose", "join", "part", "undo"]
    refs: tuple[str, ...] = ()
    cause: str = ""
    number: int = 0
    students: tuple[str, str] = ("", "")

    @property
    def may_change_work(self) -> bool:
        return self.action != "accept"


def details(desk: Desk, ref: str) -> dict[str, Any]:
    lesson, student = desk.lesson, desk.owners[ref].students[-1]
    work, attempts, place = lesson.works.get(student.id), [], 0
    uses = [f"{use}{why and f': {why}'}" for _, use, why in desk.grade(ref).files]
    for attempt in work.attempts if work else []:
        files = [[i, file.path, uses[i]] for i, file in enumerate(attempt.files, place)]
        time = work and work.time_of(attempt) or attempt.unread_time
        attempts.append({"time": str(time), "files": files[:MAX_FILES]})
        place += len(files)
    pairs = [pair for pair in lesson.directory.conflicts if student.key in pair]
    return {"attempts": attempts, "pairs": [list(map(lesson.described, pair)) for pair in pairs]}


def files_of(desk: Desk, ref: str) -> list[File]:
    """Of every attempt, as `details` numbers them."""
    work = desk.lesson.works.get(desk.owners[ref].students[-1].id)
    return desk.lesson.record.files(work.attempts if work else [])


def settle(desk: Desk, settlement: Settlement, marker: str) -> Step | None:
    lesson, record = desk.lesson, desk.lesson.record
    match settlement.action:
        case "accept":
            facts = [
                Acceptance(desk.owners[ref].who, doubt.key, doubt.cause)
                for ref in settlement.refs
                for doubt in desk.works[ref].doubts
                if doubt.key and doubt.cause == settlement.cause
            ]
            return record.add(lesson.name, "acceptance", facts, marker)
        case "choose":
            student = desk.owners[settlement.refs[0]].students[-1]
            return decisions.choose(lesson, student.id, settlement.number)
        case "undo":
            return decisions.undo(
                record, decisions.find_step(record, str(settlement.number)), marker
            )
    return decisions.join(lesson, settlement.students, settlement.action == "part")


def take_back(desk: Desk, edits: tuple[str, ...], marker: str) -> bool:
    """Edits that settled or raised a concern, which the opposite edit would not undo.

    Returns whether these were such. If so, the desk is out of date.
    """
    facts = [fact for fact in desk.lesson.facts if getattr(fact, "edit", None) in edits]
    if not any(isinstance(fact, Acceptance | OtherMark) for fact in facts):
        return False
    steps = {fact.step.number for fact in facts}
    return bool(desk.lesson.record.add(desk.lesson.name, "undo", map(Undo, sorted(steps)), marker))
