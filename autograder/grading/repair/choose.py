"""Decide which of a student's files are the assignment's notebooks, by their content."""

import re
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import PurePosixPath

from autograder.grading.repair.match import likeness
from autograder.grading.repair.read import Cell, read_cells
from autograder.model.assignment import Assignment, Master, normalise
from autograder.model.attempt import TIMESTAMP, File, Upload
from autograder.model.errors import Unreadable

NOTEBOOK_NAME = re.compile(r"\.(ipynb|json)\b", re.IGNORECASE)
LIKE_ENOUGH = 0.3


@dataclass(frozen=True)
class Candidate:
    file: File
    cells: list[Cell]


@dataclass
class Choice:
    """`fates` says what became of each file. With `held`, nothing can be graded."""

    notebooks: dict[str, Candidate] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    fates: dict[str, tuple[str, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubt: str = ""
    held: str = ""


def choose(assignment: Assignment, upload: Upload) -> Choice:
    choice = Choice()
    candidates, failures = _sort_out(assignment, upload, choice)
    try:
        for master in assignment.masters:
            if found := candidates[master.name]:
                choice.notebooks[master.name] = _latest(master, found, choice)
        _require_complete(assignment, upload, choice, failures)
    except Unreadable as error:
        choice.held, choice.notebooks = str(error), {}
    _gather_files(assignment, upload, choice)
    for file in upload.files:
        choice.fates.setdefault(file.origin, ("set aside", "the submission is held"))
    return choice


def _sort_out(
    assignment: Assignment, upload: Upload, choice: Choice
) -> tuple[dict[str, list[Candidate]], list[tuple[File, str, bool]]]:
    """Candidates for each notebook, and the files that fail: why, and whether they are damaged."""
    candidates: dict[str, list[Candidate]] = {master.name: [] for master in assignment.masters}
    failures = []
    for file in upload.files:
        named_so = ".ipynb" in file.name.lower() or file.name.lower().endswith(".zip")
        if file.aside:
            choice.fates[file.origin] = ("set aside", file.aside)
        elif file.refused:
            failures.append((file, file.refused, named_so or file.path == TIMESTAMP))
            choice.notes.append(f"{file.name} was refused: it {file.refused}.")
        elif ".ipynb" in file.name.lower() or b'"cells"' in file.content[:2000].replace(b"\0", b""):
            try:
                cells = read_cells(file.content)
            except Unreadable as error:
                failures += [(file, str(error), True)] if NOTEBOOK_NAME.search(file.name) else []
                continue
            try:
                candidates[_master_of(assignment, file, cells).name].append(Candidate(file, cells))
            except Unreadable as error:
                failures.append((file, str(error), False))
    choice.fates |= {file.origin: ("set aside", reason) for file, reason, _ in failures}
    return candidates, failures


def _master_of(assignment: Assignment, file: File, cells: list[Cell]) -> Master:
    texts = {cell.text for cell in cells if cell.text}
    stem = file.name.lower().partition(".ipynb")[0]
    scores = {master.name: likeness(master, cells) for master in assignment.masters}
    best = max(assignment.masters, key=lambda m: (scores[m.name], m.name.lower() == stem))
    # Assignments share headers and cell ids, so compare on what only one of the two has.
    given = [cell for master in assignment.masters for cell in master.cells]
    own = {normalise(text) for cell in given for text in (cell.released, cell.model)}
    for other, theirs in sorted(assignment.others.items()):
        if len(texts & (theirs - own)) > len(texts & (own - theirs)):
            raise Unreadable(f"is the notebook of {other}, not of {assignment.name}")
    if scores[best.name] < LIKE_ENOUGH:
        raise Unreadable(f"is some other notebook: too little of {assignment.name} is in it")
    return best


def _latest(master: Master, found: list[Candidate], choice: Choice) -> Candidate:
    # A blank copy of the handout beside the real work is nobody's final answer.
    worked = [each for each in found if not _is_blank(master, each.cells)] or found
    last = max(each.file.order for each in worked)
    tied = [each for each in worked if each.file.order == last]
    if len({tuple(cell.text for cell in each.cells if cell.text) for each in tied}) > 1:
        names = " and ".join(each.file.path for each in tied[:5])
        raise Unreadable(f"{names} differ, and nothing says which is later.")
    chosen = min(tied, key=lambda each: each.file.name != f"{master.name}.ipynb")
    for each in found:
        reason = "a later attempt was graded" if each.file.order < last else "a blank or equal copy"
        choice.fates[each.file.origin] = (
            ("graded", "") if each is chosen else ("superseded", reason)
        )
    if chosen.file.path != f"{master.name}.ipynb" and "/" in chosen.file.origin:
        choice.notes.append(f"Graded {chosen.file.path} as {master.name}.ipynb.")
    return chosen


def _is_blank(master: Master, cells: list[Cell]) -> bool:
    given = {cell.text for cell in master.cells}
    return all(cell.text in given or not cell.text for cell in cells)


def _require_complete(
    assignment: Assignment, upload: Upload, choice: Choice, failures: list[tuple[File, str, bool]]
) -> None:
    """A notebook that is absent scores 0, so first be sure that it is not one that failed."""
    absent = [m.name for m in assignment.masters if m.name not in choice.notebooks]
    last = max((each.file.order for each in choice.notebooks.values()), default=0)
    blank = any(
        _is_blank(m, choice.notebooks[m.name].cells)
        for m in assignment.masters
        if m.name not in absent
    )
    blocking = [
        f"{file.name} {reason}."
        for file, reason, damaged in failures
        if absent or (damaged and (blank or file.order > last or file.path == TIMESTAMP))
    ]
    if blocking:
        raise Unreadable(" ".join(blocking[:5]))
    work = [file for file in upload.files if not file.aside and file.path != TIMESTAMP]
    exports = [file.name for file in work if PurePosixPath(file.name).stem in absent]
    if exports or not choice.notebooks:
        names = ", ".join(exports or [file.name for file in work[:5]])
        raise Unreadable(
            f"No notebook was handed in, only {names}." if names else "No file was handed in."
        )
    choice.notes += [f"{name}.ipynb was not handed in." for name in absent]
    doubts = [
        f"{f.name} {why}"
        for f, why, damaged in failures
        if damaged and f.order == last and not f.refused
    ]
    doubts += [
        f"{f.name} came later"
        for f in work
        if f.time and f.order > last and f.origin not in choice.fates
    ]
    if doubts:
        choice.doubt = (
            f"The notebook that was graded may not be the one meant: {'; '.join(doubts[:3])}."
        )


def _gather_files(assignment: Assignment, upload: Upload, choice: Choice) -> None:
    """The student's own modules and data, laid out as they were around the notebook."""
    if not choice.notebooks:
        return
    folder = PurePosixPath(next(iter(choice.notebooks.values())).file.path).parent
    origins: dict[str, str] = {}
    for file in sorted(upload.files, key=lambda file: file.order):
        if file.origin in choice.fates:
            continue
        path = PurePosixPath(file.path)
        path = path.relative_to(folder) if path.is_relative_to(folder) else path
        if reason := _why_unused(assignment, path, choice.files):
            choice.fates[file.origin] = ("set aside", reason)
            continue
        if str(path) in origins:
            choice.fates[origins[str(path)]] = ("superseded", "a later attempt was graded")
        choice.files[str(path)], origins[str(path)] = file.content, file.origin
        choice.fates[file.origin] = ("graded", "placed beside the notebook")


def _why_unused(assignment: Assignment, path: PurePosixPath, placed: dict[str, bytes]) -> str:
    if not path.parts or any(
        fnmatch(part, glob) for part in path.parts for glob in assignment.ignore
    ):
        return "is ignored by the course's settings"
    if str(path) in assignment.support and str(path) not in assignment.replaceable:
        return "the instructor's own copy is used"
    if assignment.checks and (path.parts[0] in ("course", "course.py") or ".checks." in path.name):
        return "the installed course is used"
    taken = [
        *placed,
        *assignment.support,
        *(f"{master.name}.ipynb" for master in assignment.masters),
    ]
    parents = set(map(str, path.parents))
    if path.suffix == ".ipynb" or any(n in parents or n.startswith(f"{path}/") for n in taken):
        return "its name clashes with another file's"
    return ""
