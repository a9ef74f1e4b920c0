"""Put a right step's numbers in place of one of the student's values, and see if all comes right.

If it does, all that follows that value is sound, and the fault lies on the way to it.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from course.checking.comparisons import Close
from course.diagnosis.program import Span, own_expressions
from course.diagnosis.standing import Standing
from course.diagnosis.steps import Step
from course.diagnosis.trace import Values

# The steps are stored to about seven digits, and a calculation loses a few more.
ROUGH = Close(rtol=2e-4, atol=2e-5)


@dataclass(frozen=True)
class Transplant:
    """`pairs` has, for each example, the student's numbers and the right ones."""

    node: ast.expr
    pairs: dict[int, tuple[np.ndarray, np.ndarray]]


def transplants(standing: Standing, is_late: Callable[[], bool]) -> Iterator[Transplant]:
    """For each expression that is not right already, in the order in which they ran."""
    study = standing.study
    bench, pivot = study.bench, study.pivot
    same = _rough(bench.check.same)
    nodes = {
        Span.of(node): node
        for line in standing.doubtful
        for node in own_expressions(study.program.statements[line])
        if not isinstance(node, ast.Constant)
    }

    def mends(i: int, span: Span, right: np.ndarray) -> bool:
        run = study.tracer.run_with(i, span, _like(study.traces[i].values[span], right))
        try:
            return not run.error and same.mismatch(run.value, bench.expected[i]) is None
        except Exception:  # The value may be any object at all.
            return False

    def pairs_for(span: Span, step: Step) -> dict[int, tuple[np.ndarray, np.ndarray]]:
        """Empty unless the step mends the pivot, and every other example that it is known for."""
        pairs = {}
        for i, trace in study.traces.items():
            if i in step and (values := trace.values.get(span)) and values.numbers:
                fits = (right for right in _layouts(step[i], values) if mends(i, span, right))
                if (right := next(fits, None)) is None:
                    return {}
                pairs[i] = (values.stacked(), right)
        return pairs

    for span, values in study.trace.values.items():
        if span not in nodes or span in standing.right or not values.numbers:
            continue
        for step in bench.steps:
            if is_late():
                return
            if pivot in step and (pairs := pairs_for(span, step)):
                yield Transplant(nodes[span], pairs)
                break


def _layouts(step: np.ndarray, values: Values) -> Iterator[np.ndarray]:
    """The step, arranged in each way that has the shape of the student's values."""
    if step.size != values.size or not step.size:
        return
    yours, step = values.stacked(), step.squeeze()
    if yours.dtype.kind != "f" and not np.array_equal(step, step.round()):
        return
    if yours.dtype == bool and not np.isin(step, (0, 1)).all():
        return
    for axes in permutations(range(step.ndim)):
        turned = step.transpose(axes)
        if _lines_up(turned.shape, yours.shape):
            yield turned.reshape(yours.shape).astype(yours.dtype)


def _lines_up(step: tuple[int, ...], yours: tuple[int, ...]) -> bool:
    """Nested loops give one long axis, where a vectorised answer has several."""
    a, b = ({1, *np.cumprod(shape).tolist()} for shape in (step, yours))
    return a <= b or b <= a


def _like(values: Values, right: np.ndarray) -> list[Any]:
    """One value for each time that the expression ran, of the type that it gave."""
    assert values.numbers
    ends = np.cumsum([each.size for each in values.numbers])[:-1]
    pieces = np.split(right.ravel().copy(), ends)
    arrays = [piece.reshape(each.shape) for piece, each in zip(pieces, values.numbers)]
    first = values.first
    is_whole = [array.shape for array in arrays] == [getattr(first, "shape", None)]
    if isinstance(first, pd.Series) and is_whole:
        return [pd.Series(arrays[0], first.index, name=first.name)]
    if isinstance(first, pd.DataFrame) and is_whole:
        return [pd.DataFrame(arrays[0], first.index, first.columns)]
    if isinstance(first, list | tuple) and all(array.ndim for array in arrays):
        return [(list if isinstance(first, list) else tuple)(array) for array in arrays]
    return [array[()] for array in arrays]


def _rough(same: Any) -> Any:
    """The same comparison, with room for the digits that the steps have lost."""
    if isinstance(same, Close):
        return Close(max(same.rtol, ROUGH.rtol), max(same.atol, ROUGH.atol))
    if isinstance(same, dict):
        return {name: _rough(part) for name, part in same.items()}
    if is_dataclass(same) and not isinstance(same, type):
        return replace(same, **{f.name: _rough(getattr(same, f.name)) for f in fields(same)})
    return same
