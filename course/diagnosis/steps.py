"""The values that right answers reach on the way, frozen at build time as bare numbers.

They have no names, no code and no order, so they give away no more than the expected outputs.
"""

import ast
import base64
import bisect
import json
import zlib
from collections.abc import Iterable
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from course.checking.frozen import Check
from course.checking.numbers import numbers_in
from course.diagnosis.program import Program, Span
from course.diagnosis.runner import Runner
from course.diagnosis.trace import Tracer

# Distinct numbers for one exercise. Its examples are taken from the smallest up, while they fit.
BUDGET = 3000
MAX_STEP = 1000
# The numbers are stored in single precision.
TOLERANCE = 3e-7
# Smaller numbers are rounding errors of zero, or too small to matter.
TINY = 1e-12

# The values of one expression, by example.
Step = dict[int, np.ndarray]


def freeze_steps(check: Check, answers: Iterable[str], names: dict[str, Any]) -> str:
    """For `Check.steps`. Each right answer is the text of a cell, which may assume `names`."""
    steps: list[Step] = []
    for source in answers:
        with Runner(check, dict(names), is_timed=False) as runner:
            small = [i for i, x in enumerate(runner.inputs) if numbers_in(x).size <= MAX_STEP]
            tracer = Tracer(program := Program.parse(source), runner)
            traces = {i: tracer.trace(i) for i in small}
            if not all(runner.is_right(trace.run, i) for i, trace in traces.items()):
                continue
        constants = {Span.of(n) for n in ast.walk(program.tree) if isinstance(n, ast.Constant)}
        by_expression: dict[Any, Step] = {}
        for i, trace in traces.items():
            for span, values in trace.values.items():
                if span in constants:
                    continue
                if isinstance(values.first, np.random.Generator):
                    return ""  # Two right answers need not draw the same numbers.
                if values.numbers and values.size <= MAX_STEP:
                    by_expression.setdefault(span, {})[i] = _single(values.stacked())
        steps += by_expression.values()
    return _pack(_within_budget(steps))


def _single(array: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return np.where(np.abs(array.astype(float)) < TINY, 0, array).astype(np.float32)


def _within_budget(steps: list[Step]) -> list[Step]:
    examples = {i for step in steps for i in step}
    sizes = {i: np.unique(_joined(step[i] for step in steps if i in step)).size for i in examples}
    order = sorted(examples, key=lambda i: (sizes[i], i))
    kept = {i for i, total in zip(order, np.cumsum([sizes[i] for i in order])) if total <= BUDGET}
    distinct = {}
    for step in steps:
        if part := {i: step[i] for i in sorted(kept & set(step))}:
            distinct[tuple((i, a.squeeze().shape, a.tobytes()) for i, a in part.items())] = part
    return [distinct[key] for key in sorted(distinct)]


def _pack(steps: list[Step]) -> str:
    if not steps:
        return ""
    layout = [[[i, array.shape] for i, array in step.items()] for step in steps]
    numbers = _joined(array for step in steps for array in step.values()).astype("<f4")
    packed = zlib.compress(json.dumps(layout).encode() + b"\n" + numbers.tobytes(), 9)
    return base64.b64encode(packed).decode()


def thaw_steps(check: Check) -> list[Step]:
    if not check.steps:
        return []
    layout, _, packed = zlib.decompress(base64.b64decode(check.steps)).partition(b"\n")
    numbers, steps = np.frombuffer(packed, "<f4").astype(float), []
    for shapes in json.loads(layout):
        step = {}
        for i, shape in shapes:
            size = int(np.prod(shape))
            step[i], numbers = numbers[:size].reshape(shape), numbers[size:]
        steps.append(step)
    return steps


def _joined(arrays: Iterable[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.empty(0), *(array.ravel() for array in arrays)])


class Known:
    """The right steps on one example, indexed by their numbers.

    So a loop's values are known from a vectorised answer's, and the other way round.
    """

    def __init__(self, steps: list[np.ndarray], inputs: np.ndarray) -> None:
        self.steps = steps
        sizes = _magnitudes(_joined([*steps, inputs]))
        # Two answers may round one number to neighbouring values.
        self._sizes = sizes[np.append(True, np.diff(sizes) > TOLERANCE * sizes[1:])]
        is_plain = self._sizes == self._sizes.round()
        is_plain[np.abs(self._codes(inputs[np.isfinite(inputs)]))] = True
        self._is_computed = ~is_plain
        self._computed: list[float] = self._sizes[self._is_computed].tolist()
        self._signatures = {
            self._signature(step.transpose(axes))
            for step in map(np.squeeze, steps)
            for axes in permutations(range(step.ndim))
        }

    def is_step(self, numbers: np.ndarray) -> bool:
        """Whether these are all the numbers of one step, in an order that a loop could give."""
        return self.has_all(numbers) and self._signature(numbers) in self._signatures

    def has_all(self, numbers: np.ndarray) -> bool:
        """Whether each number occurs in some step, whatever its sign."""
        return bool(self.has(numbers).all())

    def has(self, numbers: np.ndarray) -> np.ndarray:
        sizes = np.abs(numbers)
        nearest = self._sizes[np.abs(self._codes(numbers))]
        return (np.abs(nearest - sizes) <= 2 * TOLERANCE * nearest) | (sizes < TINY)

    def computed_among(self, numbers: np.ndarray) -> set[float]:
        """The sizes of those that are in some step, and are neither inputs nor whole numbers."""
        codes = np.abs(self._codes(numbers))[self.has(numbers)]
        return set(self._sizes[codes[self._is_computed[codes]]].tolist())

    def computed(self, number: float) -> float:
        """The same for one number, quickly. If it is not among them, 0."""
        size, known = abs(number), self._computed
        at = bisect.bisect_left(known, size * (1 - 2 * TOLERANCE))
        return known[at] if at < len(known) and known[at] <= size * (1 + 2 * TOLERANCE) else 0

    def _codes(self, numbers: np.ndarray) -> np.ndarray:
        """The place of each number's size among those known, with the number's sign."""
        sizes = np.where(np.abs(numbers) >= TINY, np.abs(numbers), 0)
        places = np.searchsorted(self._sizes, sizes * (1 - 2 * TOLERANCE))
        return places.clip(max=len(self._sizes) - 1) * np.where(numbers < 0, -1, 1)

    def _signature(self, numbers: np.ndarray) -> bytes:
        codes = self._codes(numbers.ravel())
        # A loop may work out the same fraction many times. Among counts, repeats are the point.
        return (pd.unique(codes) if self._is_computed[np.abs(codes)].any() else codes).tobytes()


def _magnitudes(numbers: np.ndarray) -> np.ndarray:
    sizes = np.abs(numbers[np.isfinite(numbers)])
    return np.unique(np.append(sizes[sizes >= TINY], 0))
