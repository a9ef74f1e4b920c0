"""Which of a marker's marks and comments hold for the answers as they are now."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from autograder.gradebook.directory import of_kind
from autograder.model.attempt import digest
from autograder.model.facts import Comment, Fact, Mark, OnAnswer, OtherMark
from autograder.model.grade import Concern, Grade, Override
from autograder.model.result import Item, Key, Review
from autograder.model.rubric import Rubric

A = TypeVar("A", bound=OnAnswer)
CHANGED = "The answer has changed since it was marked"
CONFLICT = "Two markers disagree"


def add_marks(grade: Grade, facts: list[Fact], rubrics: dict[Key, Rubric]) -> None:
    """Fills in the cells of a grade that has its items."""
    marks, comments = _by_cell(of_kind(Mark, facts)), _by_cell(of_kind(Comment, facts))
    others = _by_cell(of_kind(OtherMark, facts))
    for item in grade.items:
        if item.grade_id:
            _add_mark(grade, item, marks.get(item.key, []), rubrics.get(item.key, Rubric()))
            grade.concerns += _disagreements(grade, item, others.get(item.key, []))
        for key in commented_cells(item):
            fitting = [each for each in comments.get(key, []) if _fits(each, item, grade)]
            if fitting and fitting[-1].text:
                grade.comments[key] = fitting[-1].text


def commented_cells(item: Item) -> list[Key]:
    ids = [*(answer.grade_id for answer in item.answers), item.grade_id]
    return [(item.notebook, id_) for id_ in dict.fromkeys(ids) if id_]


def concern_of(review: Review, grade: Grade, cell: Key | None = None) -> Concern:
    return Concern(review.cause, review.message, digest(review.cause, cell, grade.work), cell)


def _by_cell(decisions: list[A]) -> dict[Key, list[A]]:
    cells = defaultdict(list)
    for decision in decisions:
        cells[decision.cell].append(decision)
    return cells


def _fits(decision: OnAnswer, item: Item, grade: Grade) -> bool:
    # Held work has items with nothing in them, whose digests are all the same.
    has_content = bool(item.answers or item.prompt or not item.is_manual)
    return decision.work == grade.work or has_content and decision.answer == item.digest


def _add_mark(grade: Grade, item: Item, marks: list[Mark], rubric: Rubric) -> None:
    """An answer that comes back has its own mark again, whatever was given in between."""
    fitting = [mark for mark in marks if _fits(mark, item, grade)]
    mark = next(reversed(fitting or marks), None)
    if mark and mark.score is None and mark.extra_credit is None:
        mark = None
    if mark and mark.ticks:
        by_rubric = rubric.score(mark.ticks, mark.adjustment, item.points)
        mark = msgspec.structs.replace(mark, score=by_rubric)
    if mark:
        grade.concerns += _doubts(mark, item, bool(fitting))
    if not (mark and fitting and mark.score is not None):
        grade.concerns += [concern_of(review, grade, item.key) for review in item.reviews]
    score = item.score
    if mark and (fitting or item.is_attempted):
        if mark.score is not None:
            score = min(max(mark.score, 0), item.points)
            mark = msgspec.structs.replace(mark, score=score)
        grade.marks[item.key] = mark
        if ticked := rubric.ticked(mark.ticks):
            grade.ticked[item.key] = ticked
        if not item.is_manual and item.score is not None and score != item.score:
            grade.overrides[item.key] = Override(item.score, mark.reason)
        score = None if score is None else score + (mark.extra_credit or 0)
    grade.cells[item.key] = score
    grade.unmarked += score is None


def _doubts(mark: Mark, item: Item, fits: bool) -> Iterator[Concern]:
    def concern(cause: str, message: str) -> Concern:
        key = digest(cause, item.key, item.digest, item.points, mark.step.number)
        return Concern(cause, f"{item.grade_id} {message}.", key, item.key, mark)

    if not fits:
        yield concern(CHANGED, "has changed since it was marked")
    if mark.score is None:
        return
    given = f"was given {mark.score:g} of {mark.points:g}"
    if mark.points != item.points:
        yield concern("The points have changed", f"{given}, and is now worth {item.points:g}")
    elif not 0 <= mark.score <= item.points:
        yield concern("A mark is out of range", given)
    elif (
        fits and mark.automatic is not None and (item.score or 0) > max(mark.automatic, mark.score)
    ):
        cause = "The check now gives more than the marker did"
        yield concern(cause, f"{given}, and its check now gives {item.score:g}")


def _disagreements(grade: Grade, item: Item, others: list[OtherMark]) -> Iterator[Concern]:
    """The last word of each marker."""
    for marker, other in {other.step.by: other for other in others}.items():
        gave = f"{marker} gave " + ("no mark" if other.score is None else f"{other.score:g}")
        cause, message = CONFLICT, f"was marked twice: {gave}, which does not count yet"
        if not _fits(other, item, grade):
            cause, message = CHANGED, f"has changed since {gave}"
        yield Concern(cause, f"{item.grade_id} {message}.", digest(other.edit), item.key, other)
