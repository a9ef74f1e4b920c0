"""Match a student's cells with the master's: by their ids where those survive, else by content."""

from collections import Counter
from functools import lru_cache

from course.repair.cells import Cell, Master, MasterCell
from course.repair.edits import adds_to_prose, is_like, protected_names, split_locked
from course.repair.names import defined_names

# The index of the master's cell that each of the student's cells is, or is a copy of.
Matches = dict[Cell, int]


def likeness(master: Master, cells: list[Cell]) -> float:
    """From 0 to 1: how much of the master's fixed text, or of its functions, the cells have."""
    texts = {cell.text for cell in cells}
    by_id = {cell.grade_id: cell for cell in cells if cell.grade_id}

    def is_there(cell: MasterCell) -> bool:
        twin = by_id.get(cell.grade_id)
        return cell.text in texts or bool(twin and _is_close(twin, cell, 80))

    fixed = [cell for cell in master.cells if cell.text and not cell.is_answer]
    text = sum(map(is_there, fixed)) / max(len(fixed), 1)
    defined = {name for cell in cells if cell.kind == "code" for name in defined_names(cell.source)}
    answers = [cell for cell in master.cells if cell.is_answer]
    named = sum(
        bool(answer_names(cell) & defined) if answer_names(cell) else cell.grade_id in by_id
        for cell in answers
    )
    tests = [cell for cell in fixed if cell.is_test]
    if tests and not named and not any(map(is_there, tests)):
        return 0  # A header in common is no sign: other assignments have it too.
    return max(text, 0.9 * named / max(len(answers), 1)) + text / 100


def answer_names(cell: MasterCell) -> frozenset[str]:
    """The names that an answer in this cell is there to define."""
    return (
        _answer_names(cell.released, cell.model, cell.grade_id)
        if cell.kind == "code"
        else frozenset()
    )


@lru_cache(maxsize=1024)
def _answer_names(stub: str, model: str, grade_id: str) -> frozenset[str]:
    named = defined_names(model) & {grade_id.removesuffix("_answer")}
    functions = {n for n in defined_names(stub) if f"def {n}(" in stub or f"class {n}" in stub}
    return named or frozenset(functions) or defined_names(model) - defined_names(stub)


def match_cells(master: Master, saved: list[Cell]) -> tuple[list[Cell], Matches]:
    """The cells, in which code added to a locked one stands by itself, and their matches."""
    matches = _by_ids(master, saved)
    _by_text(master, saved, matches)
    _by_prose(master, saved, matches)
    cells = [part for cell in saved for part in _parts(master, cell, matches)]
    # Every answer gets the pick of the cells in its own place, before any may look further.
    for anywhere in (False, True):
        for index, wanted in enumerate(master.cells):
            if wanted.is_answer:
                _find_answer(master, index, cells, matches, anywhere)
    return cells, matches


def _parts(master: Master, cell: Cell, matches: Matches) -> list[Cell]:
    wanted = master.cells[matches[cell]] if cell in matches else None
    if not (wanted and wanted.is_locked and wanted.kind == cell.kind == "code"):
        return [cell]
    # What differs in a cell that is as it was handed out is the instructor's later change.
    if cell.is_as_handed_out or is_untouched(cell, wanted):
        return [cell]
    above, given, below = split_locked(cell, wanted, protected_names(master, wanted))
    matches[given] = matches.pop(cell)
    return [part for part in (above, given, below) if part is given or part.text]


def _by_ids(master: Master, cells: list[Cell]) -> Matches:
    grade_ids = {cell.grade_id: i for i, cell in enumerate(master.cells) if cell.grade_id}
    cell_ids = {cell.id: i for i, cell in enumerate(master.cells) if cell.id}
    matches = {cell: grade_ids[cell.grade_id] for cell in cells if cell.grade_id in grade_ids}
    taken = set(matches.values())
    for cell in cells:
        index = cell_ids.get(cell.id)
        if index is None or index in taken or cell in matches or cell.grade_id:
            continue
        # Tools that renumber cells reuse ids, and a locked cell's text would be thrown away.
        if _is_close(cell, master.cells[index], 60):
            matches[cell] = index
            taken.add(index)
    return matches


def _by_text(master: Master, cells: list[Cell], matches: Matches) -> None:
    """Unchanged cells. Text that the master has more than once is matched in order."""
    taken, last = set(matches.values()), -1
    places: dict[tuple[str, str], list[int]] = {}
    for index, given in enumerate(master.cells):
        places.setdefault((given.kind, given.text), []).append(index)
    for cell in cells:
        same = places.get((cell.kind, cell.text), []) if cell.text and cell not in matches else []
        if free := [index for index in same if index not in taken]:
            matches[cell] = next((index for index in free if index > last), free[0])
            taken.add(matches[cell])
        last = matches.get(cell, last)


def _by_prose(master: Master, cells: list[Cell], matches: Matches) -> None:
    """The instructor's prose, with its ids lost and something written in it."""
    taken, start = set(matches.values()), 0
    for cell in cells:
        if cell.kind == "markdown" and cell not in matches:
            for index in range(start, len(master.cells)):
                wanted = master.cells[index]
                if index in taken:
                    break
                if not wanted.is_answer and adds_to_prose(cell, wanted):
                    matches[cell] = index
                    taken.add(index)
                    break
        start = matches.get(cell, start - 1) + 1


def _find_answer(
    master: Master, index: int, cells: list[Cell], matches: Matches, anywhere: bool
) -> None:
    """Where the answer's cell is gone or still blank, look for the answer in the added cells."""
    wanted = master.cells[index]
    own = [cell for cell in cells if matches.get(cell) == index]
    if any(is_worked(cell, wanted) for cell in own):
        return
    added = [c for c in cells if c not in matches and c.text and not c.was_locked]
    if not added:
        return
    near, names = _in_the_gap(master, index, cells, matches, set(added)), answer_names(wanted)
    # A variable such as `x` may be set anywhere. Only the exercise's own name is proof from afar.
    telling = names & (defined_names(wanted.released) | {wanted.grade_id.removesuffix("_answer")})
    place, proof = (added, telling) if anywhere else (near, names)
    found = [cell for cell in place if cell.kind == "code" and proof & defined_names(cell.source)]
    if anywhere and not found and (wanted.is_graded or not own):
        found = [cell for cell in near if cell.kind == wanted.kind]
        if not (found or own):  # Its type may have been changed as well.
            found = [c for c in near if wanted.kind != "code" or names & defined_names(c.source)]
    matches |= dict.fromkeys(found, index)


def _in_the_gap(
    master: Master, index: int, cells: list[Cell], matches: Matches, added: set[Cell]
) -> list[Cell]:
    """The added cells that lie where this answer belongs, less edited copies of its neighbours."""
    known = Counter(matches.values())
    before = max((i for i in known if i < index), default=-1)
    after = min((i for i in known if i > index), default=len(master.cells))
    lost = [master.cells[i] for i in range(before + 1, after) if i != index]
    gap, inside = [], before < 0
    for cell in cells:
        if cell in matches:
            inside = matches[cell] in (before, index)
        elif inside and cell in added:
            gap.append(cell)
    others = [cell for cell in lost if not cell.is_answer]
    gap = [cell for cell in gap if not any(_is_close(cell, other, 85) for other in others)]
    # Several lost answers of one kind share the gap in order.
    rivals = [
        c
        for c in master.cells[index + 1 : after]
        if c.is_answer and c.kind == master.cells[index].kind
    ]
    return [c for c in gap if c.kind == master.cells[index].kind][:1] if rivals else gap


def is_untouched(cell: Cell, wanted: MasterCell) -> bool:
    return cell.text == wanted.text


def is_worked(cell: Cell, wanted: MasterCell) -> bool:
    """A comment such as "see below" is no answer, unless a person is to read it."""
    if wanted.kind != "code" or wanted.is_graded:
        return bool(cell.text) and not is_untouched(cell, wanted)
    return _code_of(cell.source) not in ([], _code_of(wanted.released))


def _code_of(source: str) -> list[str]:
    return [line for line in map(str.strip, source.split("\n")) if line and line[0] != "#"]


def _is_close(cell: Cell, wanted: MasterCell, percent: int) -> bool:
    return is_like(cell.text, wanted.text, percent / 100)
