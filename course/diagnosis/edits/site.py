"""An edit, and what is known about the line on which it is proposed."""

import ast
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from course.diagnosis.flow import Flow, variable
from course.diagnosis.program import Span, Splice
from course.diagnosis.trace import Trace, as_array

ATOMS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.List, ast.ListComp)
MAX_QUOTED = 48
# The dearest edit whose account of the fault can be believed.
PLAUSIBLE = 1.95


@dataclass(frozen=True, slots=True)
class Edit:
    """`cost` is 1 for a common slip, and up to 4 for a long shot.

    `template` tells the kind of fault, and not the change. It quotes `parts` of the code.
    """

    line: int
    splices: tuple[Splice, ...]
    cost: float
    template: str
    parts: tuple[str, ...]

    @property
    def is_move(self) -> bool:
        """Whether it moves, adds or removes whole statements."""
        return any("\n" in text or text.strip() == "pass" for _, text in self.splices)

    @property
    def says(self) -> str:
        return self.template.format(*(f"`{shortened(part)}`" for part in self.parts))


def shortened(code: str) -> str:
    half = MAX_QUOTED // 2 - 2
    return code if len(code) <= MAX_QUOTED else f"{code[:half]} … {code[-half:]}"


class Site:
    def __init__(self, flow: Flow, trace: Trace, line: int, words: list[str]) -> None:
        self.flow, self.trace, self.line, self.words = flow, trace, line, words
        self.program = flow.program
        self.statement = self.program.statements[line]

    def text(self, node: ast.expr | ast.keyword) -> str:
        return self.program.source(node)

    def atom(self, node: ast.expr) -> str:
        """The text, in brackets unless it needs none."""
        return self.text(node) if isinstance(node, ATOMS) else f"({self.text(node)})"

    def parent(self, node: ast.AST) -> ast.AST:
        return self.program.parents[node]

    def swap(self, node: ast.expr, text: str, cost: float, template: str, *parts: str) -> Edit:
        """`text` in place of `node`. The template quotes `node`, and then `parts`."""
        outer = self.parent(node)
        is_bare = isinstance(outer, ast.Subscript) and node is outer.slice
        is_bare |= isinstance(node, ast.Slice | ast.Starred)
        splice = (Span.of(node), text if is_bare else f"({text})")
        return Edit(self.line, (splice,), cost, template, (self.text(node), *parts))

    def splice(self, splices: list[Splice], cost: float, template: str, *parts: str) -> Edit:
        return Edit(self.line, tuple(splices), cost, template, parts)

    def exchange(self, a: ast.expr, b: ast.expr, cost: float, template: str) -> Edit:
        splices = [(Span.of(a), self.text(b)), (Span.of(b), self.text(a))]
        return self.splice(splices, cost, template, self.text(a), self.text(b))

    def value(self, node: ast.expr) -> Any:
        """What the expression first gave, or None."""
        values = self.trace.values.get(Span.of(node))
        return values.first if values else None

    def array(self, node: ast.expr) -> np.ndarray | None:
        values = self.trace.values.get(Span.of(node))
        return values.numbers[0] if values and values.numbers else as_array(self.value(node))

    @cached_property
    def variables(self) -> dict[str, Any]:
        """Those in scope, each with a value that it had, or None."""
        return {name: self.trace.variables.get(name) for name in self.flow.in_scope(self.line)}

    @cached_property
    def arrays(self) -> dict[str, np.ndarray]:
        """The variables that hold a number, or several."""
        found = {name: as_array(value) for name, value in self.variables.items()}
        return {name: array for name, array in found.items() if array is not None}

    @cached_property
    def masks(self) -> list[str]:
        return [name for name, a in self.arrays.items() if a.dtype == bool and a.ndim == 1]

    @cached_property
    def counters(self) -> list[str]:
        """The variables of the loops and comprehensions here."""
        loops = [n for n in self.program.loops_around(self.statement) if isinstance(n, ast.For)]
        clauses = [n for n in ast.walk(self.statement) if isinstance(n, ast.comprehension)]
        targets = [loop.target for loop in loops] + [clause.target for clause in clauses]
        names = [variable(n) for target in targets for n in ast.walk(target)]
        return [name for name in dict.fromkeys(names) if name and name != "_"]

    @cached_property
    def sizes(self) -> list[str]:
        """Expressions for the lengths of the variables, with no more than two for each length."""
        found: dict[int, list[str]] = {}
        for name, value in self.variables.items():
            shape = getattr(value, "shape", [len(value)] if isinstance(value, list | tuple) else [])
            if isinstance(shape, list | tuple):
                for axis, length in enumerate(shape):
                    text = f"np.shape({name})[{axis}]" if axis else f"len({name})"
                    found.setdefault(length, []).append(text)
        return [text for texts in found.values() for text in texts[:2]]

    def discount(self, name: str) -> float:
        """What was given or worked out, and then never used, is likely to be what is missing."""
        return 1.0 if name in self.flow.unused else 0.0
