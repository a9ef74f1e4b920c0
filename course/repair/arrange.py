"""Assemble the notebook to grade: the student's cells in their order, the master's in theirs."""

import math
from dataclasses import dataclass, field
from typing import Any

from course.repair.cells import Cell, Master, MasterCell
from course.repair.edits import written_in
from course.repair.match import is_untouched, is_worked, match_cells
from course.repair.names import defined_names, global_names


@dataclass(eq=False)
class Step:
    """A cell of the repaired notebook. `master` is set if it has a role in grading.

    Whole positions are the student's own. A cell that is put back gets one halfway between two.
    """

    kind: str
    source: str
    position: float
    master: MasterCell | None = None
    attachments: dict[str, Any] = field(default_factory=dict)
    is_added: bool = False
    is_lost: bool = False
    # A locked cell has the master's tags, and the outputs saved with the student's copy of it.
    tags: list[Any] = field(default_factory=list)
    saved: list[Any] = field(default_factory=list)
    # Whether those outputs are from a run of this locked code, as the master has it.
    was_run: bool = False
    # What the student wrote into the instructor's prose.
    written: str = ""
    # The student's cell, if it stands here as they saved it.
    cell: Cell | None = None

    @property
    def is_runnable(self) -> bool:
        """As nbclient has it."""
        has_code = self.kind == "code" and bool(self.source.strip())
        return has_code and "skip-execution" not in self.tags


@dataclass(frozen=True)
class Repaired:
    steps: list[Step]
    notes: list[str]


def repair(master: Master, cells: list[Cell]) -> Repaired:
    return _Repair(master, cells).result()


def as_given(master: Master, text: str) -> list[Step]:
    """The master as a notebook to run: as `released`, or as the `model` with its solutions."""
    return [
        Step(cell.kind, getattr(cell, text), position, cell if cell.role else None, tags=cell.tags)
        for position, cell in enumerate(master.cells)
    ]


class _Repair:
    def __init__(self, master: Master, cells: list[Cell]) -> None:
        self.wanted, self.as_saved = master.cells, dict.fromkeys(cells)
        cells, matches = match_cells(master, cells)
        self.has_metadata = any(cell.grade_id for cell in cells) or not any(
            cell.grade_id for cell in master.cells
        )
        self.positions = {cell: position for position, cell in enumerate(cells)}
        self.copies: list[list[Cell]] = [[] for _ in master.cells]
        self.own: dict[Cell, Step] = {}
        self.placed: dict[int, Step] = {}
        self.repairs: dict[str, list[str]] = {}
        for cell, position in self.positions.items():
            known = cell in matches
            if known:
                self.copies[matches[cell]].append(cell)
            # Locked cells come from the master. One that the master no longer has is dropped.
            if not (master.cells[matches[cell]].is_locked if known else cell.was_locked):
                step = Step(cell.kind, cell.source, position, None, cell.attachments, not known)
                step.tags, step.saved = cell.tags, cell.saved
                step.written = written_in(cell, master.cells[matches[cell]]) if known else ""
                step.cell = cell if cell in self.as_saved else None
                self.own[cell] = step

    def result(self) -> Repaired:
        for index, wanted in enumerate(self.wanted):
            if wanted.is_answer and self.copies[index]:
                self.placed[index] = self._settle_answer(index)
        put_back = []
        for index, wanted in enumerate(self.wanted):
            if index not in self.placed and (wanted.is_locked or wanted.is_answer):
                self.placed[index] = self._put_back(index)
                put_back.append(self.placed[index])
        steps = sorted([*self.own.values(), *put_back], key=lambda step: step.position)
        return Repaired(steps, self._notes())

    def _settle_answer(self, index: int) -> Step:
        """One copy becomes the answer. Other code still runs where it is; other prose joins it."""
        wanted, copies = self.wanted[index], self.copies[index]
        worked = [cell for cell in copies if is_worked(cell, wanted)]
        pool = [cell for cell in worked if cell.kind == wanted.kind] or worked or copies[:1]
        tests = (c for w, c in zip(self.wanted[index:], self.copies[index:]) if w.is_test)
        tested_at = max((self.positions[cell] for cell in next(tests, [])), default=math.inf)
        in_time = [cell for cell in pool if self.positions[cell] < tested_at]
        chosen = in_time[-1] if in_time else pool[0]
        answer = self.own[chosen]
        for cell in copies:
            if cell is chosen:
                continue
            # A blank stub below the answer would undo it. Above, it may hold code that was given.
            undoes = cell not in worked and self.positions[cell] > answer.position
            if undoes or wanted.kind != "code" and (cell in pool or cell not in worked):
                del self.own[cell]
            else:
                self.own[cell].is_added = cell in worked
        if wanted.kind != "code":
            answer.source = "\n\n".join(dict.fromkeys(cell.source for cell in pool))
            answer.attachments = {k: v for cell in pool for k, v in cell.attachments.items()}
        if sum(cell.grade_id == wanted.grade_id for cell in copies) > 1:
            self._note("Merged copies of", wanted)
        elif self.has_metadata and not chosen.grade_id:
            self._note("Found in another cell", wanted)
        if chosen.kind != wanted.kind:
            self._note("Restored the cell type of", wanted)
        answer.kind, answer.master, answer.is_added = wanted.kind, wanted, False
        return answer

    def _put_back(self, index: int) -> Step:
        wanted, copies = self.wanted[index], self.copies[index]
        position = self._position(index)
        if wanted.is_answer:
            self._note("No answer found for", wanted)
        elif not copies:
            self._note("Restored the missing cell", wanted)
        elif position not in self._positions_of([copies]):
            self._note("Moved back", wanted)
        if any(cell.text != wanted.text for cell in copies):
            self._note("Used the master's version of", wanted)
        if any(cell.has_lines_taken_out for cell in copies):
            self._note("Also ran the lines added to", wanted)
        if len(copies) > 1:
            self._note("Merged copies of", wanted)
        # A lost answer's stub must not overwrite what the student has defined elsewhere.
        source = "" if wanted.is_answer else wanted.source
        step = Step(wanted.kind, source, position, wanted, is_lost=wanted.is_answer)
        step.tags = wanted.tags
        if copies:
            kept = next((cell for cell in copies if self.positions[cell] == position), copies[-1])
            is_whole = kept.has_all_given_lines or is_untouched(kept, wanted)
            step.saved, step.was_run = kept.saved, kept.was_run and is_whole
            step.written, step.attachments = written_in(kept, wanted), kept.attachments
            step.cell = kept if kept in self.as_saved and is_untouched(kept, wanted) else None
        elif wanted.is_test and wanted.text:  # It may have been merged into another cell.
            for cell in self.as_saved:
                if cell.kind == "code" and wanted.text in cell.text:
                    step.saved, step.was_run = cell.saved, cell.was_run
        return step

    def _position(self, index: int) -> float:
        """Where the student has the master's cell if that is in order, or else where it belongs."""
        wanted, had = self.wanted[index], self._positions_of(self.copies[index : index + 1])
        earliest = max((s.position for i, s in self.placed.items() if i < index), default=-1)
        answers_after = [step.position for i, step in self.placed.items() if i > index]
        latest = min((p for p in answers_after if p > earliest), default=len(self.positions))
        if fitting := [position for position in had if earliest < position < latest]:
            return fitting[-1] if wanted.is_test else fitting[0]
        if wanted.is_test:
            # As late as can be, so that it comes after any helper cells that the student added.
            after = [p for p in self._positions_of(self.copies[index + 1 :]) if p > earliest]
            return min([latest, *after]) - 0.5
        if had and min(answers_after, default=math.inf) < earliest:
            return had[0]  # The student has reordered the answers, and knows what they need.
        if had and self._is_needed_early(wanted, had[0], earliest):
            return had[0]
        before = [p for p in self._positions_of(self.copies[:index]) if p < latest]
        return math.floor(max([earliest, *before])) + 0.5

    def _is_needed_early(self, wanted: MasterCell, position: int, proper: float) -> bool:
        """Whether given code was moved up past cells that use it, and that it does not use."""
        passed = [
            s.source for s in self.own.values() if s.is_runnable and position < s.position <= proper
        ]
        sets, reads = defined_names(wanted.source), global_names(wanted.source)
        is_used = wanted.kind == "code" and any(sets & global_names(code) for code in passed)
        return is_used and not any(reads & defined_names(code) for code in passed)

    def _positions_of(self, copies: list[list[Cell]]) -> list[int]:
        return [self.positions[cell] for cells in copies for cell in cells]

    def _note(self, repair: str, cell: MasterCell) -> None:
        self.repairs.setdefault(repair, []).append(cell.grade_id)

    def _notes(self) -> list[str]:
        notes = (
            [] if self.has_metadata else ["The cells had no metadata, and were matched by content."]
        )
        for repair, names in self.repairs.items():
            more = f" and {len(names) - 4} more" if len(names) > 4 else ""
            notes.append(f"{repair}: {', '.join(names[:4])}{more}.")
        return notes
