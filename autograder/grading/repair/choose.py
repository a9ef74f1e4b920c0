"""Decide which of a student's files are the assignment's notebooks, by their content."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.grading.repair.place import place_files
from autograder.grading.repair.read import read_cells
from autograder.model.assignment import Assignment
from autograder.model.attempt import TIMESTAMP, File
from autograder.model.errors import Unreadable
from autograder.model.result import Result, Review
from course.repair.cells import Cell, Master, normalise
from course.repair.match import likeness

NOTEBOOK_NAME = re.compile(r"\.(ipynb|json)\b", re.IGNORECASE)
LIKE_ENOUGH = 0.3
# A script or a page saved from a notebook may hold answers that the notebook lacks.
EXPORTS = {".py", ".html", ".htm"}


class OtherNotebook(Unreadable):
    """A sound notebook that is not this assignment's. `lesson` is its own, if the course has it."""

    def __init__(self, reason: str, lesson: str = "") -> None:
        super().__init__(reason)
        self.lesson = lesson


@dataclass(frozen=True)
class Candidate:
    file: File
    cells: list[Cell]

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(cell.text for cell in self.cells if cell.text)


@dataclass(frozen=True)
class Failure:
    """A file that cannot be graded. It is `damaged` if the notebook may have been in it."""

    file: File
    reason: str
    damaged: bool


@dataclass
class Selection:
    """The notebooks to grade, the files to put beside them, and the result so far."""

    notebooks: dict[str, Candidate] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    result: Result = field(default_factory=Result)


def choose(assignment: Assignment, work: list[File]) -> Selection:
    """`work` has the files of all the attempts that count."""
    selection = Selection()
    result = selection.result
    candidates, failures = sort_out(assignment, work, result)
    try:
        for master in assignment.masters:
            if found := candidates[master.name]:
                selection.notebooks[master.name] = _latest(master, found, result)
        _require_complete(assignment, work, selection, failures)
    except Unreadable as error:
        uses = {file.key: ("set aside", "the submission is held") for file in work}
        uses |= {failure.file.key: ("set aside", failure.reason) for failure in failures}
        return Selection(result=Result(str(error), uses=uses))
    _note_doubts(work, selection, failures)
    chosen = list(selection.notebooks.values())
    notebooks = [each.file for each in [*sum(candidates.values(), []), *chosen]]
    text = "\n".join(cell.source for each in chosen for cell in each.cells)
    selection.files = place_files(assignment, work, notebooks, text, result)
    return selection


def sort_out(
    assignment: Assignment, work: list[File], result: Result
) -> tuple[dict[str, list[Candidate]], list[Failure]]:
    """The candidates for each of the assignment's notebooks, and the files that fail."""
    candidates: dict[str, list[Candidate]] = {master.name: [] for master in assignment.masters}
    failures = []
    for file in work:
        if file.aside:
            result.uses[file.key] = ("set aside", file.aside)
        elif file.refused:
            may_hold_it = ".ipynb" in file.name.lower() or file.name.lower().endswith(".zip")
            failures.append(Failure(file, file.refused, may_hold_it or file.path == TIMESTAMP))
            result.notes.append(f"{file.name} was refused: it {file.refused}.")
        elif may_be_notebook(file):
            try:
                cells = read_cells(file.content)
                candidates[master_of(assignment, file, cells).name].append(Candidate(file, cells))
            except OtherNotebook as error:
                failures.append(Failure(file, str(error), False))
            except Unreadable as error:
                if NOTEBOOK_NAME.search(file.name):
                    failures.append(Failure(file, str(error), True))
    result.uses |= {failure.file.key: ("set aside", failure.reason) for failure in failures}
    return candidates, failures


def may_be_notebook(file: File) -> bool:
    return ".ipynb" in file.name.lower() or b'"cells"' in file.content[:2000].replace(b"\0", b"")


def master_of(assignment: Assignment, file: File, cells: list[Cell]) -> Master:
    texts = {cell.text for cell in cells if cell.text}
    stem = file.name.lower().partition(".ipynb")[0]
    scores = {master.name: likeness(master, cells) for master in assignment.masters}
    best = max(assignment.masters, key=lambda m: (scores[m.name], m.name.lower() == stem))
    # Assignments share headers and cell ids, so compare on what only one of the two has.
    given = [cell for master in assignment.masters for cell in master.cells]
    own = {normalise(text) for cell in given for text in (cell.released, cell.model)}
    rivals = [
        (len(texts & (theirs - own)), other)
        for other, theirs in assignment.others.items()
        if len(texts & (theirs - own)) > len(texts & (own - theirs))
    ]
    if rivals:
        other = max(rivals)[1]
        raise OtherNotebook(f"is the notebook of {other}, not of {assignment.name}", other)
    if scores[best.name] < LIKE_ENOUGH:
        raise OtherNotebook(f"is some other notebook: too little of {assignment.name} is in it")
    return best


def _latest(master: Master, found: list[Candidate], result: Result) -> Candidate:
    # A blank copy of the handout beside the real work is nobody's final answer.
    worked = [each for each in found if not _is_blank(master, each.cells)] or found
    last = max(each.file.place for each in worked)
    tied = [each for each in worked if each.file.place == last]
    if len({each.texts for each in tied}) > 1:
        names = " and ".join(each.file.path for each in tied[:5])
        raise Unreadable(f"{names} differ, and nothing says which is later.")
    chosen = min(tied, key=lambda each: each.file.name != f"{master.name}.ipynb")
    for each in found:
        reason = "a later attempt was graded" if each.file.place < last else "a blank or equal copy"
        result.uses[each.file.key] = ("graded", "") if each is chosen else ("superseded", reason)
    if chosen.file.path != f"{master.name}.ipynb" and "/" in chosen.file.origin:
        result.notes.append(f"Graded {chosen.file.path} as {master.name}.ipynb.")

    # Sending the same notebook again does not make it late.
    attempt = chosen.file.attempt
    different = {each.file.attempt for each in worked if each.texts != chosen.texts}
    same = {each.file.attempt for each in worked if each.texts == chosen.texts}
    first = min(a for a in same if a >= max(different, default=0))
    result.attempt, result.last_used = max(result.attempt, attempt), max(result.last_used, first)
    result.replaced += [(other, attempt) for other in sorted(different - same)]
    return chosen


def _is_blank(master: Master, cells: list[Cell]) -> bool:
    given = {cell.text for cell in master.cells}
    return all(cell.text in given or not cell.text for cell in cells)


def _require_complete(
    assignment: Assignment, work: list[File], selection: Selection, failures: list[Failure]
) -> None:
    """A notebook that is absent scores 0, so first be sure that it is not one that failed."""
    notebooks = selection.notebooks
    absent = [m.name for m in assignment.masters if m.name not in notebooks]
    last = max((each.file.place for each in notebooks.values()), default=(0, 0))
    newest = max((file.attempt for file in work), default=0)
    blank = any(
        _is_blank(m, notebooks[m.name].cells) for m in assignment.masters if m.name in notebooks
    )

    def blocks(failure: Failure) -> bool:
        if failure.file.path == TIMESTAMP:
            return failure.file.attempt == newest
        return bool(absent) or failure.damaged and (blank or failure.file.place > last)

    if blocking := [f"{f.file.name} {f.reason}." for f in reversed(failures) if blocks(f)]:
        raise Unreadable(" ".join(list(dict.fromkeys(blocking))[:5]))
    own = [file for file in work if not file.aside and file.path != TIMESTAMP]
    exports = [file.name for file in own if PurePosixPath(file.name).stem in absent]
    if exports or not notebooks:
        names = ", ".join(dict.fromkeys(exports or [file.name for file in own[:5]]))
        raise Unreadable(
            f"No notebook was handed in, only {names}." if names else "No file was handed in."
        )
    selection.result.notes += [f"{name}.ipynb was not handed in." for name in absent]


def _note_doubts(work: list[File], selection: Selection, failures: list[Failure]) -> None:
    last = max(each.file.place for each in selection.notebooks.values())
    doubts = [
        f"{failure.file.name} {failure.reason}"
        for failure in failures
        if not failure.file.refused
        and (failure.file.place == last if failure.damaged else failure.file.attempt > last[0])
    ]
    for file in work:
        path = PurePosixPath(file.name)
        if file.attempt > last[0] and path.suffix in EXPORTS and path.stem in selection.notebooks:
            doubts.append(f"{file.name} came later")
    if doubts:
        cause = "The notebook that was graded may not be the one meant"
        selection.result.reviews.append(Review(cause, f"{cause}: {'; '.join(doubts[:3])}."))
