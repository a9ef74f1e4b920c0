"""A student's grade as the page needs it: where each answer stands, without the answer itself."""

from msgspec import Struct
from msgspec.structs import replace

from autograder.gradebook.directory import of_kind
from autograder.gradebook.marks import commented_cells
from autograder.marking.edits import Marking
from autograder.model.attempt import digest
from autograder.model.facts import Comment, Fact, Mark, OtherMark
from autograder.model.grade import Concern, Grade
from autograder.model.result import Item
from course.repair.cells import normalise


class Doubt(Struct, omit_defaults=True):
    """A concern. `other` is a marking that does not count, and `by` is its marker."""

    cause: str
    message: str
    key: str = ""
    other: Marking | None = None
    by: str = ""


class Row(Struct, omit_defaults=True):
    """Wrong code answers with the same `group` gave the same outputs.

    `commented` is the grade id of the cell on which nbgrader keeps the comment.
    """

    digest: str
    marking: Marking
    commented: str
    by: str = ""
    automatic: float | None = None
    is_blank: bool = False
    group: str = ""
    doubts: list[Doubt] = []


class Work(Struct, omit_defaults=True):
    """A student's, or a team's. `rows` go by question, and `doubts` are about all of the work.

    Work that could not be run `is_by_hand`. It `is_held` until a marker has begun on it.
    """

    name: str
    digest: str
    rows: dict[str, Row]
    doubts: list[Doubt] = []
    late: str = ""
    total: str = ""
    is_by_hand: bool = False
    is_held: bool = False


def row_of(grade: Grade, item: Item, facts: list[Fact]) -> Row:
    concerns = [concern for concern in grade.concerns if concern.cell == item.key]
    cells = commented_cells(item)
    own = [key for key in cells if key != item.key or item.is_manual] or cells
    cell = next((key for key in reversed(cells) if key in grade.comments), own[-1])
    mark, comment = grade.marks.get(item.key), grade.comments.get(cell, "")
    if mark and not comment and any(concern.mark for concern in concerns):
        # So that keeping the mark of a changed answer keeps its comment too.
        earlier = [c for c in of_kind(Comment, facts) if c.cell == cell]
        comment = earlier[-1].text if earlier and earlier[-1].answer == mark.answer else ""
    return Row(
        digest=item.digest,
        marking=replace(_marking(mark) if mark else Marking(), comment=comment),
        commented=cell[1],
        by=mark.step.by if mark else "",
        automatic=item.score,
        is_blank=not item.is_attempted,
        group=_group(item),
        doubts=list(map(doubt_of, concerns)),
    )


def doubt_of(concern: Concern) -> Doubt:
    doubt, other = Doubt(concern.cause, concern.message, concern.key), concern.mark
    if isinstance(other, OtherMark):
        doubt.other, doubt.by = replace(_marking(other), comment=other.comment), other.step.by
    return doubt


def _marking(mark: Mark | OtherMark) -> Marking:
    typed = None if mark.ticks else mark.score
    extra = mark.extra_credit if isinstance(mark, Mark) else None
    return Marking(typed, mark.ticks, mark.adjustment, mark.reason, extra_credit=extra)


def _group(item: Item) -> str:
    """A plain test's outputs are not known, so there only the same code makes a group."""
    if item.is_manual or not item.is_attempted or item.score is None or item.score >= item.points:
        return ""
    code = [normalise(answer.source) for answer in item.answers]
    return digest(item.outputs or code, item.score, item.message)[:12]
