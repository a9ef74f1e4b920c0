"""Look for one or two small edits after which an answer passes, the most plausible first.

An edit that only brings the answer closer is taken as a new starting point, so that two faults
are found without trying all pairs of edits.
"""

import contextlib
import heapq
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course.checking.digest import digest
from course.checking.numbers import form, numbers_in
from course.diagnosis.edits import Edit, edits_on
from course.diagnosis.edits.site import PLAUSIBLE
from course.diagnosis.program import Program
from course.diagnosis.runner import Run, TooSlow, plain
from course.diagnosis.standing import Standing
from course.diagnosis.study import Study

MAX_EDITS = 3
MAX_KEPT = 40
MAX_STARTS = 14
# Pairs of the likeliest edits are tried too, once single ones up to this cost have been.
MAX_PAIRED, PAIRS_FROM = 70, 2.45
# Once a repair is found, rivals are looked for up to this much extra cost.
MARGIN = 0.75
# How near a result is to the right one. Beyond SHAPED, the share of its numbers counts too.
RAISES, RAISES_LATER, RETURNS, SHAPED, RELATED, RIGHT = 0.0, 0.5, 1.0, 2.0, 2.6, 4.0


@dataclass(eq=False)
class Version:
    """The answer after some `edits` to the version before, its `parent`."""

    study: Study
    cost: float = 0.0
    edits: tuple[Edit, ...] = ()
    parent: "Version | None" = None
    # How many numbers of right steps the edit brought into the variables.
    gain: int = 0
    # Other edits of the parent that give the same results.
    twins: list["Version"] = field(default_factory=list)

    def path(self) -> list["Version"]:
        return [*self.parent.path(), self] if self.parent else []

    def changes(self) -> list[tuple[Program, Edit]]:
        """All the edits since the student's own version, each with the program that it is to."""
        if not self.parent:
            return []
        return self.parent.changes() + [(self.parent.study.program, edit) for edit in self.edits]


class Search:
    def __init__(self, standing: Standing, suspects: list[int]) -> None:
        self.bench, self.runner = standing.study.bench, standing.study.bench.runner
        self.repairs: list[Version] = []
        self.closer: dict[str, Version] = {}
        self._tried = {standing.study.program.text}
        self._queue: list[tuple[float, int, Iterator[float]]] = []
        self._tickets = itertools.count()
        self._starts = 0
        self._wanted = [numbers_in(value) for value in self.bench.expected]
        self._limit, self._end = np.inf, 1.0
        self._add(0, self._try_edits(Version(standing.study), 0, _doubt(standing, suspects)))

    def run(self, spent: Callable[[], float], until_first: bool = False) -> None:
        """Until all the time is `spent`, or no better repair can turn up."""
        while self._queue and self._queue[0][0] <= self._limit and spent() < self._end:
            *_, attempts = heapq.heappop(self._queue)
            found = len(self.repairs)
            if (priority := next(attempts, None)) is not None:
                self._add(priority, attempts)
            if len(self.repairs) > found:
                self._limit = min(self._limit, self.repairs[-1].cost + MARGIN)
                self._end = min(self._end, spent() + 0.4)
                if until_first:
                    return

    def _add(self, priority: float, attempts: Iterator[float]) -> None:
        heapq.heappush(self._queue, (priority, next(self._tickets), attempts))

    def _try_edits(
        self, version: Version, start: float, doubt: dict[int, float] | None = None
    ) -> Iterator[float]:
        """Yields the priority of each edit before it tries it."""
        if doubt is None:
            if self._starts >= MAX_STARTS:
                return
            self._starts += 1
            standing = Standing(version.study)
            doubt = _doubt(standing, standing.doubtful)
        study = version.study
        edits = edits_on(list(doubt), study.flow, study.trace, self.bench.words)
        level = self._nearness(study.runs[study.pivot], study)
        costs = {edit: edit.cost + doubt[edit.line] for edit in edits}
        ranked = sorted(costs, key=costs.__getitem__)
        if self.bench.check.is_fixed:  # Its few digits are too easily hit by chance.
            ranked = [edit for edit in ranked if edit.cost <= PLAUSIBLE]
        elif not version.parent:
            self._add(PAIRS_FROM, self._try_pairs(version, ranked[:MAX_PAIRED], costs))
        for edit in ranked:
            yield start + costs[edit]
            self._try(version, (edit,), costs[edit], level)

    def _try_pairs(
        self, root: Version, edits: list[Edit], costs: dict[Edit, float]
    ) -> Iterator[float]:
        """Two slips may hide each other so well that mending one shows no progress."""
        pairs = {(a, b): costs[a] + costs[b] for a, b in itertools.combinations(edits, 2)}
        for a, b in sorted(pairs, key=pairs.__getitem__):
            if not any(x.overlaps(y) for x, _ in a.splices for y, _ in b.splices):
                yield max(PAIRS_FROM, pairs[a, b])
                self._try(root, (a, b), pairs[a, b], RIGHT - 0.1)

    def _try(self, parent: Version, edits: tuple[Edit, ...], cost: float, level: float) -> None:
        # Even to look at what an edited answer returns may take for ever.
        with contextlib.suppress(TooSlow, RecursionError, MemoryError), self.runner.limit(0.5):
            self._weigh(parent, edits, cost, level)

    def _weigh(self, parent: Version, edits: tuple[Edit, ...], cost: float, level: float) -> None:
        study = parent.study
        program = study.program.edited(splice for edit in edits for splice in edit.splices)
        if program.text in self._tried or not self.runner.load(program.text):
            return
        self._tried.add(program.text)
        run = self.runner.run(study.pivot, spy=study.pivot in self.bench.known and len(edits) == 1)
        nearness, gain = self._nearness(run, study), self._gain(run, study)
        if nearness <= level + 0.05 and not (gain and nearness >= int(level)):
            return
        if nearness < RELATED and not gain and len(self.closer) > MAX_KEPT:
            return
        key = digest([id(parent), run.error, run.line, plain(run.value)])
        after = Study(self.bench, program, self.bench.run_all(program))
        version = Version(after, parent.cost + cost, edits, parent, gain)
        if not after.failing:
            # Among so many, several long shots together pass by luck.
            costs = [edit.cost for _, edit in version.changes()]
            self.repairs += [version] * (len(costs) == 1 or min(costs) <= PLAUSIBLE)
            return
        if set(after.failing) - set(study.failing):
            return
        key += digest(list(after.failing))
        if key in self.closer:
            self.closer[key].twins.append(version)
            return
        self.closer[key] = version
        if len(version.path()) < MAX_EDITS and not self.bench.check.is_fixed:
            is_sure = len(after.failing) < len(study.failing) or nearness >= RELATED
            promise = 0.5 * is_sure + 0.25 * min(gain, 3) + 0.2 * (nearness >= SHAPED > level)
            start = 0.6 * version.cost + 0.6 - promise + 0.3 * len(parent.path())
            self._add(start + 1, self._try_edits(version, start))

    def _nearness(self, run: Run, study: Study) -> float:
        i = study.pivot
        if run.error:
            lines, before = study.trace.lines, study.runs[i]
            is_later = before.error and run.error != "TooSlow" and run.line not in [*lines, 0]
            return RAISES_LATER if is_later else RAISES
        if run.value is None:
            return RAISES_LATER
        if self.runner.is_right(run, i):
            return RIGHT
        if self.bench.has_right_curves(run, i):
            return RELATED + 1
        got, wanted = numbers_in(run.value), self._wanted[i]
        if (
            got.size != wanted.size
            or not got.size
            or form(run.value) != form(self.bench.expected[i])
        ):
            return RETURNS
        telling = np.isfinite(wanted) & (wanted != wanted.round())
        if not telling.any():
            return SHAPED
        got, wanted = got[telling], wanted[telling]
        share = np.mean(np.abs(got - wanted) <= 1e-6 * np.abs(wanted))
        if not share and got.size > 2 and got.any():
            gaps = [got / wanted, got - wanted, np.sort(got) - np.sort(wanted)]
            if any(np.ptp(gap) <= 1e-7 * np.abs(gap).max() for gap in gaps):
                return RELATED
        return RELATED + 0.1 + share if share else SHAPED

    def _gain(self, run: Run, study: Study) -> int:
        if not (known := self.bench.known.get(study.pivot)):
            return 0
        found = {known.computed(_last_number(value)) for value in run.variables.values()}
        return len(found - study.reached - {0})


def _doubt(standing: Standing, suspects: list[int]) -> dict[int, float]:
    """What it costs to edit each line: nothing where the evidence points, and more elsewhere."""
    study = standing.study
    run, lines = study.runs[study.pivot], standing.ran
    likeliest = {*standing.first_strange, run.line}
    return {
        line: 0.7 if line not in suspects else 0 if line in likeliest else 0.25 for line in lines
    }


def _last_number(value: Any) -> float:
    while isinstance(value, list | tuple) and value:
        value = value[-1]
    if isinstance(value, np.ndarray) and value.size and value.dtype.kind == "f":
        return value.item(-1)
    return value if isinstance(value, float) else 0
