"""Which statements of a program feed which."""

import ast
from collections.abc import Iterable
from functools import cached_property

from course.diagnosis.program import DEFINITIONS, Program, own_expressions


def variable(node: ast.AST) -> str:
    """The name of a variable, which may be one such as `self.means`, or "" for anything else."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name("self"), name):
            return f"self.{name}"
    return ""


def holder(node: ast.AST) -> str:
    """The variable that `table[i].append` or `table[i, j]` is part of."""
    while not variable(node) and isinstance(node, ast.Subscript | ast.Attribute | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return variable(node)


def parameters(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    given = function.args
    return [each.arg for each in [*given.posonlyargs, *given.args, *given.kwonlyargs]]


def is_print(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name("print" | "display"))):
            return True
    return False


class Flow:
    """All by line. It is read from the text, and errs towards saying that one feeds another."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.reads: dict[int, list[str]] = {}
        self.sets: dict[int, list[str]] = {}
        self.changes: dict[int, list[str]] = {}
        self.functions = {n: program.function_of(s) for n, s in program.statements.items()}
        for line, statement in program.statements.items():
            self._read(line, statement)

    def _read(self, line: int, statement: ast.stmt) -> None:
        reads, sets, changes = list[str](), list[str](), list[str]()
        for node in own_expressions(statement):
            stored = isinstance(getattr(node, "ctx", None), ast.Store)
            if isinstance(node, ast.JoinedStr):
                reads += filter(None, map(variable, ast.walk(node)))
            elif not stored:
                reads += filter(None, [variable(node)])
            elif isinstance(statement, ast.AugAssign) or isinstance(node, ast.Subscript):
                changes.append(holder(node))
            elif not any(isinstance(n, ast.comprehension) for n in self.program.around(node)):
                sets += filter(None, [variable(node)])
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(value))):
                changes.append(holder(value))
            case ast.Assert() | ast.Raise() | ast.Match():
                reads += filter(None, map(variable, ast.walk(statement)))
        self.reads[line], self.sets[line], self.changes[line] = reads, sets, changes

    def sources(self, name: str, line: int) -> list[int]:
        """The lines that may have given `name` the value that it has on `line`."""
        program, user = self.program, self.program.statements[line]
        enclosing, loops = set(program.around(user)), set(program.loops_around(user))
        writers = [n for n in self.sets if name in self.sets[n] or name in self.changes[n]]
        local = [n for n in writers if self.functions[n] in enclosing]
        if not local and name.startswith("self."):
            return writers
        if not local and not self._is_argument(name, user):
            local = [n for n in writers if self.functions[n] is None]
        certain = [
            n
            for n in local
            if n < line
            and name in self.sets[n]
            and program.parents[program.statements[n]] in enclosing
        ]
        first = max(certain, default=0)
        if first:
            loops -= set(program.loops_around(program.statements[first]))
        return [
            n
            for n in local
            if first <= n < line or loops & set(program.loops_around(program.statements[n]))
        ]

    def _is_argument(self, name: str, user: ast.stmt) -> bool:
        functions = [n for n in self.program.around(user) if isinstance(n, ast.FunctionDef)]
        return any(name in parameters(function) for function in functions)

    def suppliers(self, name: str, line: int) -> list[int]:
        """The `sources` of a variable, or the lines on which a function of that name returns."""
        return self.sources(name, line) + [
            n
            for n, function in self.functions.items()
            if function
            and name in (function.name, f"self.{function.name}")
            and isinstance(self.program.statements[n], ast.Return)
        ]

    @cached_property
    def feeders(self) -> dict[int, set[int]]:
        """For each line, those whose values or conditions it depends on directly."""
        found = {}
        for line, statement in self.program.statements.items():
            names = {*self.reads[line], *self.changes[line]}
            found[line] = {n for name in names for n in self.suppliers(name, line)}
            outer = self.program.parents[statement]
            if isinstance(outer, ast.stmt) and not isinstance(outer, DEFINITIONS):
                found[line].add(outer.lineno)
        # A helper's arguments come from wherever it is called.
        for line, function in self.functions.items():
            if function and set(self.reads[line]) & set(parameters(function)):
                for call, read in self.reads.items():
                    if function.name in read or f"self.{function.name}" in read:
                        found[line] |= {n for name in read for n in self.sources(name, call)}
        return found

    def upstream(self, lines: Iterable[int]) -> set[int]:
        """These lines, and all that feed them."""
        found, waiting = set(), list(lines)
        while waiting:
            if (line := waiting.pop()) not in found:
                found.add(line)
                waiting += self.feeders.get(line, ())
        return found

    def in_scope(self, line: int) -> list[str]:
        """The function's own variables that may have a value on `line`."""
        statement = self.program.statements[line]
        functions = [n for n in self.program.around(statement) if isinstance(n, ast.FunctionDef)]
        names = [name for function in functions for name in parameters(function)]
        for other, assigned in self.sets.items():
            is_here = self.functions[other] in functions if functions else not self.functions[other]
            earlier = other < line and is_here
            elsewhere = self.functions[other] not in functions
            names += [n for n in assigned if earlier or (elsewhere and n.startswith("self."))]
        for node in own_expressions(statement):
            if isinstance(node, ast.Lambda):
                names += parameters(node)
            for clause in getattr(node, "generators", ()):
                names += filter(None, map(variable, ast.walk(clause.target)))
        return [name for name in dict.fromkeys(names) if name not in ("self", "_")]

    @cached_property
    def unused(self) -> dict[str, int]:
        """The arguments and variables that nothing but `print` reads, each with its line."""
        statements = self.program.statements
        found = {}
        for line, statement in statements.items():
            is_function = isinstance(statement, ast.FunctionDef)
            function = statement if is_function else self.functions[line]
            if not isinstance(function, ast.FunctionDef):
                continue
            inside = range(function.lineno, (function.end_lineno or 0) + 1)
            for name in parameters(function) if is_function else self.sets[line]:
                readers = [n for n in statements if n in inside or name.startswith("self.")]
                if name not in ("self", "_") and not any(
                    name in self.reads[n] + self.changes[n] * is_function
                    and not is_print(statements[n])
                    for n in readers
                ):
                    found[name] = line
        return found
