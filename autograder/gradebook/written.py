"""What the gradebook was last told about a student, and the decisions that differences show.

Anything in a row that bayeslab did not write was typed there, as in nbgrader's formgrader.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from autograder.gradebook.marks import commented_cells
from autograder.model.facts import Acceptance, Comment, Decision, Extension, HandInTime, Mark
from autograder.model.grade import Grade
from autograder.model.result import Key, label
from autograder.model.student import Identity, Student

# The formgrader puts ids and names into its pages unescaped.
LOOKALIKES = str.maketrans('<>"\\', "‹›″∖")


def harmless(text: str) -> str:
    """A student's id or name as the gradebook and autograded/ have it."""
    return text.translate(LOOKALIKES)


class Typed(Struct, frozen=True, array_like=True):
    """The columns of a grade that a marker can change."""

    score: float | None = None
    extra_credit: float | None = None
    is_flagged: bool = False


class Cell(Struct, frozen=True, array_like=True):
    """`answer` is the item's digest, and `concerns` has the causes of those on it, by key."""

    answer: str
    points: float
    automatic: float | None
    typed: Typed
    concerns: dict[str, str]


class Remark(Struct, frozen=True, array_like=True):
    answer: str
    text: str
    is_blank: bool


class Written(Struct, frozen=True):
    """Cells and remarks go by label. `row` is the id of the submission's row, once it has one."""

    own: Identity
    details: dict[str, str]
    who: tuple[Identity, ...] = ()
    work: str = ""
    attempt: str = ""
    time: datetime | None = None
    extension: float = 0
    cells: dict[str, Cell] = {}
    remarks: dict[str, Remark] = {}
    penalties: dict[str, float | None] = {}
    row: str = ""


@dataclass
class Found:
    """What a student's rows hold now."""

    row: str
    time: datetime | None
    extension: float
    typed: dict[str, Typed] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


def to_write(student: Student, grade: Grade) -> Written:
    people = [identity.person for identity in student.identities]
    named = [person for person in people if person.name == student.name]
    person = max(named or people, key=lambda person: bool(person.last_name))
    email = next((each.email for each in people if each.email), "")
    details = {"first_name": person.first_name, "last_name": person.last_name, "email": email}
    cells, remarks = {}, {}
    for item in grade.items:
        answer, blank = item.digest, {a.grade_id for a in item.answers if a.is_blank}
        for key in commented_cells(item):
            remarks[label(key)] = Remark(answer, grade.comments.get(key, ""), key[1] in blank)
        if item.grade_id:
            concerns = {c.key: c.cause for c in grade.concerns if c.cell == item.key}
            mark, is_open = grade.marks.get(item.key), grade.cells[item.key] is None
            by_hand = (mark.score, mark.extra_credit) if mark else (None, None)
            typed = Typed(*by_hand, is_open or bool(concerns))
            cells[label(item.key)] = Cell(answer, item.points, item.score, typed, concerns)
    return Written(
        own=student.identities[0],
        details={name: harmless(value) for name, value in details.items() if value},
        who=grade.who,
        work=grade.work,
        attempt=grade.attempt,
        time=grade.time,
        extension=grade.extension,
        cells=cells,
        remarks=remarks,
        penalties=grade.penalties,
    )


def untouched(written: Written, found: Found, stale: Collection[str] = ()) -> Written:
    """For rows that someone else filled in, so that all that was typed in them is read as new.

    The marks on the `stale` cells were given for some earlier answer.
    """
    cells = {
        name: replace(cell, typed=Typed(), answer="" if name in stale else cell.answer)
        for name, cell in written.cells.items()
    }
    remarks = {
        name: replace(remark, text="", answer="" if name in stale else remark.answer)
        for name, remark in written.remarks.items()
    }
    # What the record has already is newer than these.
    time, extension = written.time and found.time, written.extension and found.extension
    return replace(
        written, cells=cells, remarks=remarks, time=time, extension=extension, row=found.row
    )


def as_read(written: Written, found: Found) -> Written:
    """Once the differences are in the record."""
    cells = {n: replace(c, typed=found.typed.get(n, c.typed)) for n, c in written.cells.items()}
    remarks = {
        n: replace(r, text=found.comments.get(n, r.text)) for n, r in written.remarks.items()
    }
    return replace(
        written, cells=cells, remarks=remarks, time=found.time, extension=found.extension
    )


def decisions(written: Written, found: Found) -> Iterator[Decision]:
    who = written.who or (written.own,)
    for name, cell in written.cells.items():
        was, now = cell.typed, found.typed.get(name, cell.typed)
        is_resolved = was.is_flagged and not now.is_flagged
        is_retyped = (now.score, now.extra_credit) != (was.score, was.extra_credit)
        if is_retyped or is_resolved and now.score is not None:
            work = written.work if cell.answer else ""
            yield Mark(who, _key(name), cell.answer, work, cell.points, now.score, now.extra_credit)
        if is_resolved:
            yield from (Acceptance(who, key, cause) for key, cause in cell.concerns.items())
    for name, remark in written.remarks.items():
        if (text := found.comments.get(name, remark.text)) != remark.text:
            yield Comment(who, _key(name), remark.answer, remark.answer and written.work, text)
    if found.extension != written.extension:
        yield Extension((written.own,), found.extension)
    if found.time and found.time != written.time and written.attempt:
        yield HandInTime(who, written.attempt, found.time.replace(tzinfo=UTC))


def _key(name: str) -> Key:
    notebook, _, cell = name.partition("/")
    return notebook, cell
