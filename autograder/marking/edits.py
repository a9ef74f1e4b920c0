"""What the page sends back. Each edit says what its marker saw, so none overwrites unseen work."""

from collections.abc import Collection
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from autograder.model.rubric import RubricItem

MAX_TEXT = 20_000
Text = Annotated[str, Meta(max_length=MAX_TEXT)]


class Marking(Struct, frozen=True, omit_defaults=True):
    """All that a marker has put on one answer. It has either `ticks` or a typed `score`."""

    score: float | None = None
    ticks: tuple[str, ...] = ()
    adjustment: float = 0
    reason: Text = ""
    comment: Text = ""
    # Only nbgrader's formgrader gives it. The page keeps it or clears it.
    extra_credit: float | None = None

    @property
    def mark(self) -> "Marking":
        reason = self.reason if self.ticks or self.score is not None else ""
        return replace(self, ticks=tuple(sorted(self.ticks)), reason=reason, comment="")


class AnswerEdit(Struct, frozen=True):
    """`ref`, `digest` and `work` say whose answer it was, and which version.

    `points` is what the question was worth as the marker saw it.
    `settles` has the keys of the concerns that the marker saw and has dealt with.
    """

    question: str
    ref: str
    digest: str
    work: str
    points: float
    was: Marking
    now: Marking
    settles: tuple[str, ...] = ()


class ItemEdit(Struct, frozen=True):
    question: str
    was: RubricItem | None
    now: RubricItem


class Edit(Struct, frozen=True):
    """One key or click. An undo is the opposite edit, and names those that it `undoes`."""

    id: Annotated[str, Meta(min_length=1, max_length=100)]
    answers: tuple[AnswerEdit, ...] = ()
    items: tuple[ItemEdit, ...] = ()
    undoes: tuple[str, ...] = ()


def net_edits(edits: list[Edit], recorded: Collection[str]) -> list[Edit]:
    """One edit for each item and answer, from where the last merge left it to where it is now."""
    undone = {id_ for edit in edits for id_ in edit.undoes}
    items: dict[tuple[str, str], Edit] = {}
    answers: dict[tuple[str, str], Edit] = {}
    for edit in edits:
        for item in edit.items:
            earlier = items.get(key := (item.question, item.now.id))
            if earlier and earlier.id not in recorded:
                item = replace(item, was=earlier.items[0].was)
            items[key] = Edit(edit.id, items=(item,))
        for answer in edit.answers:
            if edit.id in undone:
                answer = replace(answer, settles=())
            earlier = answers.get(key := (answer.question, answer.ref))
            if earlier and earlier.id not in recorded:
                (first,) = earlier.answers
                answer = replace(answer, was=first.was, settles=first.settles + answer.settles)
            answers[key] = Edit(edit.id, (answer,))
    return [edit for edit in (*items.values(), *answers.values()) if edit.id not in recorded]
