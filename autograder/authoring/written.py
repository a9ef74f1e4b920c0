"""The cells that a Markdown master holds, with what it borrows in place of each `borrow` line."""

import builtins
import difflib
import re
from collections.abc import Collection, Iterator
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from autograder.model.borrowing import LINE, Borrowing, master_in
from autograder.model.course import BUNDLED
from autograder.model.errors import Refusal
from course.repair.names import defined_names, global_names

Cells = list[NotebookNode]

HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
NUMBERED = re.compile(r"\A(#+ (Exercise|Question) )\d+")
LIBRARY_IMPORT = re.compile(r"^(?:import|from) (?!course\b)[\w., ]+$", re.MULTILINE)


def written_cells(path: Path, replaced: Collection[str] = ()) -> Cells:
    """The text of an exercise whose reference is `replaced` is not borrowed, as it is untrue."""
    first, *rest = LINE.split(path.read_text(encoding="utf-8-sig"))
    cells = _parse(first.rstrip() if rest else first)
    for words, text in zip(rest[::2], rest[1::2]):
        _borrow(Borrowing.read(words, path), path, cells, replaced)
        cells += _parse(text.strip("\n"))
    return cells


def name_of(cell: NotebookNode) -> str | None:
    return cell.metadata.get("answer") or cell.metadata.get("question")


def _parse(text: str) -> Cells:
    return jupytext.reads(text, fmt="md").cells if text.strip() else []


def _borrow(borrowing: Borrowing, path: Path, so_far: Cells, replaced: Collection[str]) -> None:
    *before, cell = _up_to(borrowing, path)
    if borrowing.points is not None:
        cell.metadata["points"] = borrowing.points
    text = list(_statement(before)) if borrowing.has_text else []
    if borrowing.name in replaced:
        text, cell.source = [], cell.source if cell.source.startswith("class ") else ""
    for heading in text[:1]:
        number = 1 + sum(_kind(other) == _kind(cell) for other in so_far)
        heading.source = NUMBERED.sub(rf"\g<1>{number}", heading.source)
    first_code = next(filter(_is_given, so_far), None)
    if first_code and _kind(cell) == "answer" and (imports := _missing_imports(before, so_far)):
        first_code.source += "\n\n" + "\n".join(imports)
    so_far += [*text, cell]


def _kind(cell: NotebookNode) -> str:
    return next((kind for kind in ("answer", "question") if kind in cell.metadata), "")


def _up_to(borrowing: Borrowing, path: Path) -> Cells:
    """The lender's cells as far as this one. If it was dropped there, the bundled lesson has it."""
    known: list[str] = []
    for folder in (borrowing.lender, BUNDLED / "source" / borrowing.lender.name):
        cells = written_cells(master_in(folder)) if master_in(folder).is_file() else []
        names = [name_of(cell) for cell in cells]
        if borrowing.name in names:
            return cells[: names.index(borrowing.name) + 1]
        known += filter(None, names)
    close = difflib.get_close_matches(borrowing.name, known, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"It has {', '.join(dict.fromkeys(known))}."
    raise Refusal(f"{path}: {borrowing.lender.name} has no {borrowing.name} to borrow. {advice}")


def _statement(before: Cells) -> Iterator[NotebookNode]:
    """From the last heading on, less the code that needs the rest of its lesson."""
    start = max((n + 1 for n, cell in enumerate(before) if name_of(cell)), default=0)
    cells = before[start:]
    for number, cell in reversed(list(enumerate(cells))):
        if cell.cell_type == "markdown" and (headings := list(HEADING.finditer(cell.source))):
            cell.source, cells = cell.source[headings[-1].start() :], cells[number:]
            break
    for cell in cells:
        if cell.cell_type != "code" or global_names(cell.source) <= {"np", *vars(builtins)}:
            yield cell


def _missing_imports(before: Cells, so_far: Cells) -> list[str]:
    """The libraries that its own lesson has imported for it, where this one has not."""
    have = {name for cell in so_far if _is_given(cell) for name in defined_names(cell.source)}
    code = "\n".join(cell.source for cell in before if _is_given(cell))
    lines = dict.fromkeys(LIBRARY_IMPORT.findall(code))
    return [line for line in lines if defined_names(line) - have]


def _is_given(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not name_of(cell)
