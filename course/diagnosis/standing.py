"""Which of an answer's values are steps of a right answer, and so which lines are in doubt."""

import ast
from functools import cached_property

from course.diagnosis.flow import is_print, variable
from course.diagnosis.program import DEFINITIONS, Span, own_expressions
from course.diagnosis.study import Study

# So many whole numbers, not all alike, do not match a step by chance.
TELLING_COUNT = 12


class Standing:
    """An expression is `right` if it equals a right step on every example, and not by chance.

    It is `strange` if it has a number that no right step has. That alone proves nothing, since
    the student may be going another way.
    """

    def __init__(self, study: Study) -> None:
        self.study, self.program, self.flow = study, study.program, study.flow
        self.strange: set[Span] = set()
        telling, unmatched = set(), set()
        whole_numbers: dict[Span, int] = {}
        for i, trace in study.traces.items():
            if not (known := study.bench.known.get(i)):
                continue
            for span, values in trace.values.items():
                if not values.numbers:
                    continue
                numbers = values.flat()
                if not known.is_step(numbers):
                    unmatched.add(span)
                    if not known.has_all(numbers[numbers != numbers.round()]):
                        self.strange.add(span)
                elif i in study.failing and known.computed_among(numbers):
                    telling.add(span)
                elif i in study.failing and len(set(numbers.tolist())) > 1:
                    whole_numbers[span] = whole_numbers.get(span, 0) + numbers.size
        telling |= {span for span, count in whole_numbers.items() if count >= TELLING_COUNT}
        self.right = telling - unmatched

    def value_on(self, line: int) -> ast.expr | None:
        """What the line works out."""
        match self.program.statements[line]:
            case ast.Expr(ast.Call(ast.Attribute(_, "append" | "extend"), [value])):
                return value
            case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.Return(value=value):
                return value
            case ast.Expr(value) | ast.AnnAssign(value=value):
                return value
        return None

    def is_strange(self, line: int) -> bool:
        value = self.value_on(line)
        parts = value.elts if isinstance(value, ast.Tuple) else [value] if value else []
        return any(Span.of(part) in self.strange for part in parts)

    def lines_behind(self, node: ast.expr) -> set[int]:
        """Those that give the variables in an expression their values, and all that feed them."""
        names = {variable(each) for each in ast.walk(node)} - {""}
        feeders = {n for name in names for n in self.flow.suppliers(name, node.lineno)}
        return self.flow.upstream(feeders)

    @cached_property
    def cleared(self) -> set[int]:
        """The lines that lead to a right value."""
        found: set[int] = set()
        for line, statement in self.program.statements.items():
            for node in own_expressions(statement):
                if Span.of(node) in self.right:
                    found |= self.lines_behind(node)
                    if node is self.value_on(line) and _only_names_it(statement):
                        found |= self.flow.upstream([line])
        return found

    @cached_property
    def ran(self) -> list[int]:
        """The lines that ran on the pivot and could matter, in the order in which they ran."""
        statements, lines = self.program.statements, self.study.trace.lines
        lines += [n for n, s in statements.items() if isinstance(s, ast.Break | ast.Continue)]
        return [
            line
            for line in lines
            if line in statements
            and not isinstance(statements[line], DEFINITIONS)
            and not is_print(statements[line])
        ]

    @cached_property
    def doubtful(self) -> list[int]:
        return [line for line in self.ran if line not in self.cleared]

    @cached_property
    def first_strange(self) -> list[int]:
        """The doubtful lines that make something strange out of nothing strange."""
        strange = [line for line in self.doubtful if self.is_strange(line)]
        return [
            line
            for place, line in enumerate(strange)
            if not self.flow.upstream([line]) & set(strange[:place])
        ]


def _only_names_it(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and bool(variable(statement.targets[0]))
