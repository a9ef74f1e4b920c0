"""The values that each expression of a program takes in one run."""

import ast
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from course.diagnosis.program import FILE, Program, Span, own_expressions
from course.diagnosis.runner import Run, Runner

MAX_NUMBERS = 12_000
# Noting every value slows a run down by about this much.
SLOWER = 6


@dataclass
class Values:
    """What one expression gave. `numbers` is None unless it gave numbers only, and not too many."""

    first: Any
    numbers: list[np.ndarray] | None = field(default_factory=list)
    size: int = 0

    def add(self, value: Any) -> None:
        if self.numbers is None:
            return
        array = as_array(value)
        if array is None or max(self.size + array.size, len(self.numbers)) > MAX_NUMBERS:
            self.numbers = None
        else:
            self.numbers.append(array)
            self.size += array.size

    def flat(self) -> np.ndarray:
        return np.concatenate([np.empty(0), *(array.ravel() for array in self.numbers or ())])

    def stacked(self) -> np.ndarray:
        """With a first axis for the passes of a loop, if there were several of the same shape."""
        assert self.numbers
        if len({array.shape for array in self.numbers}) > 1:
            return self.flat()
        return self.numbers[0] if len(self.numbers) == 1 else np.stack(self.numbers)


@dataclass(frozen=True)
class Trace:
    """`values` is in the order in which the expressions first gave a value."""

    run: Run
    values: dict[Span, Values]

    @property
    def variables(self) -> dict[str, Any]:
        return self.run.variables

    @property
    def lines(self) -> list[int]:
        """Those that ran, in the order in which they first did."""
        reached = [span.line for span in self.values] + [self.run.line]
        return [line for line in dict.fromkeys(reached) if line]


def as_array(value: Any) -> np.ndarray | None:
    """A copy of a number or of a regular collection of numbers. None for anything else."""
    kinds = (float, int, np.ndarray, np.generic, list, tuple, pd.Series, pd.DataFrame)
    if not isinstance(value, kinds) or getattr(value, "size", 0) > MAX_NUMBERS:
        return None
    # numpy would not finish with a list that holds itself.
    if isinstance(value, list) and any(item is value for item in value):
        return None
    try:
        array = np.array(value)
    except (ValueError, TypeError, OverflowError):
        return None
    return array if array.dtype.kind in "biuf" else None


class Tracer:
    def __init__(self, program: Program, runner: Runner) -> None:
        self.runner = runner
        self.spans: list[Span] = []
        self.code = self._instrument(program)

    def run_with(self, example: int, span: Span, values: list[Any]) -> Run:
        """A run in which the expression at `span` gives these values, one after the other."""
        target, waiting = self.spans.index(span), iter(values)

        def replace(index: int, value: Any) -> Any:
            return next(waiting) if index == target else value

        self.runner.given["_note"] = replace
        self.runner.load(self.code)
        return self.runner.run(example, SLOWER)

    def trace(self, example: int) -> Trace:
        seen: dict[int, Values] = {}

        def note(index: int, value: Any) -> Any:
            if index not in seen:
                seen[index] = Values(value)
            seen[index].add(value)
            return value

        self.runner.given["_note"] = note
        self.runner.load(self.code)
        run = self.runner.run(example, SLOWER, spy=True)
        return Trace(run, {self.spans[index]: values for index, values in seen.items()})

    def _instrument(self, program: Program) -> CodeType:
        tree = ast.parse(program.text)
        statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
        noted = {node for each in statements for node in own_expressions(each) if _has_value(node)}
        noted -= {node.func for node in noted if isinstance(node, ast.Call)}
        noted -= {n.slice for n in ast.walk(tree) if isinstance(n, ast.Subscript) and _is_tuple(n)}

        def wrap(node: Any) -> Any:
            if not isinstance(node, ast.expr) or node not in noted:
                return node
            self.spans.append(Span.of(node))
            parts = ast.Name("_note", ast.Load()), ast.Constant(len(self.spans) - 1)
            name, index = (ast.copy_location(part, node) for part in parts)
            return ast.copy_location(ast.Call(name, [index, node], []), node)

        for node in list(ast.walk(tree)):
            for name, old in ast.iter_fields(node):
                setattr(node, name, list(map(wrap, old)) if isinstance(old, list) else wrap(old))
        return compile(tree, FILE, "exec")


def _has_value(node: ast.expr) -> bool:
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return is_read and not isinstance(node, ast.Starred | ast.Slice)


def _is_tuple(node: ast.Subscript) -> bool:
    return isinstance(node.slice, ast.Tuple)
