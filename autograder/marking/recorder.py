"""Turn the page's edits into facts. What would overwrite unseen work is kept beside it instead."""

import math

from msgspec.structs import replace

from autograder.gradebook.directory import of_kind
from autograder.marking.desk import Desk
from autograder.marking.edits import MAX_TEXT, AnswerEdit, Edit, ItemEdit, Marking
from autograder.marking.questions import Question
from autograder.model.errors import Refusal
from autograder.model.facts import (
    MARKING,
    Acceptance,
    Comment,
    Fact,
    Mark,
    OtherMark,
    RubricChange,
    RubricCopy,
)
from autograder.model.rubric import Rubric


class Recorder:
    """Gathers one step, with at most one edit of each answer.

    `refused` has a sentence for each edit that could not be kept.
    """

    def __init__(self, desk: Desk, marker: str) -> None:
        self.desk, self.marker = desk, marker
        self.facts: list[Fact] = []
        self.refused: list[str] = []
        self._rubrics = dict(desk.lesson.rules.rubrics)
        self._refs: set[str] = set()
        self._using_rubric: set[str] = set()

    def add(self, edit: Edit) -> None:
        parts: list[ItemEdit | AnswerEdit] = [*edit.items, *edit.answers]
        for part in parts:
            try:
                if not (question := self.desk.questions.get(part.question)):
                    raise Refusal("It is no longer in the lesson.")
                if isinstance(part, ItemEdit):
                    self._change_item(question, part, edit.id)
                else:
                    self._mark(question, part, edit.id)
            except Refusal as error:
                self.refused.append(f"A change to {part.question} was not kept. {error}")

    def commit(self, action: str = MARKING) -> None:
        lesson = self.desk.lesson
        copy_rubrics(self.desk, self._using_rubric, self.marker)
        lesson.add_marking(action, self.facts, self.marker)
        self.desk.edits |= {getattr(fact, "edit", "") for fact in self.facts}
        self.desk.update(self._refs)

    def _change_item(self, question: Question, edit: ItemEdit, id_: str) -> None:
        items, new = {item.id: item for item in self._rubrics[question.cell].items}, edit.now
        if (old := items.get(new.id)) == new:
            return
        if not (abs(new.points) <= question.points or new.is_removed) or len(new.text) > MAX_TEXT:
            raise Refusal(f"An item is worth at most {question.points:g}, and has a short text.")
        if old != edit.was:
            raise Refusal(
                f"{self.marker or 'You'} made an item {new.text!r}, worth {new.points:g}, but "
                "someone else had changed it first."
            )
        self._rubrics[question.cell] = Rubric(tuple((items | {new.id: new}).values()))
        self._using_rubric.add(edit.question)
        self.facts.append(RubricChange(question.cell, new, id_))

    def _mark(self, question: Question, edit: AnswerEdit, id_: str) -> None:
        ref = edit.ref if edit.ref in self.desk.works else self._renamed(edit)
        work, who, now = self.desk.works[ref], self.desk.owners[ref].who, edit.now
        if not (row := work.rows.get(edit.question)):
            raise Refusal("The work has been withdrawn.")
        score = _score(now, self._rubrics[question.cell], edit.points)
        self._refs.add(ref)
        self._using_rubric |= {edit.question} if now.ticks else set()
        about = who, question.cell, edit.digest, edit.work
        is_same_answer = edit.work == work.digest or edit.digest == row.digest
        if not is_same_answer or _clashes(edit, row.marking):
            if now != edit.was or edit.settles:
                other = (*about, score, now.ticks, now.adjustment, now.reason, now.comment, id_)
                self.facts.append(OtherMark(*other))
            return
        settled = [doubt for doubt in row.doubts if doubt.key in edit.settles]
        is_new = now.mark not in (edit.was.mark, row.marking.mark)
        if is_new or settled and now.mark == row.marking.mark:
            mark = Mark(*about, edit.points, score, now.extra_credit, now.reason, now.ticks)
            self.facts.append(
                replace(mark, adjustment=now.adjustment, automatic=row.automatic, edit=id_)
            )
        is_new = now.comment not in (edit.was.comment, row.marking.comment)
        if is_new or settled and now.comment and now.comment == row.marking.comment:
            cell = question.cell[0], row.commented
            self.facts.append(Comment(who, cell, edit.digest, edit.work, now.comment, id_))
        self.facts += [Acceptance(who, doubt.key, doubt.cause, id_) for doubt in settled]

    def _renamed(self, edit: AnswerEdit) -> str:
        """A student's id, and so their ref, changes when they are joined to another."""
        refs = [ref for ref, work in self.desk.works.items() if work.digest == edit.work]
        if len(refs) != 1:
            raise Refusal("Its student is no longer in the class.")
        return refs[0]


def _score(marking: Marking, rubric: Rubric, points: float) -> float | None:
    if not set(marking.ticks) <= {item.id for item in rubric.items}:
        raise Refusal("It ticks an item that the rubric no longer has.")
    is_in_range = marking.score is None or 0 <= marking.score <= points
    numbers = points, marking.adjustment, marking.extra_credit or 0
    if not (is_in_range and all(map(math.isfinite, numbers))):
        raise Refusal(f"A mark is a number from 0 to {points:g}.")
    if marking.ticks:
        return rubric.score(marking.ticks, marking.adjustment, points) or 0
    return marking.score


def _clashes(edit: AnswerEdit, current: Marking) -> bool:
    """Whether both markers changed the mark, or both the comment, and not in the same way."""
    parts = [(each.mark, each.comment) for each in (edit.was, edit.now, current)]
    return any(len(set(versions)) == 3 for versions in zip(*parts))


def copy_rubrics(desk: Desk, questions: set[str], marker: str) -> None:
    """In a step of its own, which stays if the mark that called for it is taken back."""
    copied = {copy.cell for copy in of_kind(RubricCopy, desk.lesson.facts)} if questions else set()
    cells = sorted({desk.questions[name].cell for name in questions} - copied)
    copies: list[Fact] = [RubricCopy(c, desk.lesson.rules.rubrics[c].items) for c in cells]
    desk.lesson.add_marking("rubric", copies, marker)
