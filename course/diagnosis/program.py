"""An answer's code in a regular form, one statement to a line, which is easy to edit as text."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

FILE = "<answer>"
INDENT = "    "
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


@dataclass(frozen=True, order=True)
class Place:
    """A statement as the student wrote it. `cell` names a helper's cell, if it is another one."""

    cell: str
    number: int
    text: str

    def __str__(self) -> str:
        where = f" of the cell with `{self.cell}`" if self.cell else ""
        return f"line{'s' * ('–' in self.numbers)} {self.numbers}{where}"

    def narrowed(self, code: str) -> "Place":
        """Only the line that holds `code`, if the statement takes several and just one does."""
        bare = str.maketrans("'", '"', " ()")
        lines = list(enumerate(self.text.split("\n"), self.number))
        found = [(n, line) for n, line in lines if code.translate(bare) in line.translate(bare)]
        return Place(self.cell, *found[0]) if len(found) == 1 else self

    @property
    def numbers(self) -> str:
        more = self.text.count("\n")
        return f"{self.number}–{self.number + more}" if more else str(self.number)


class Span(NamedTuple):
    """Part of a line of a program, in UTF-8 bytes, as `ast` counts."""

    line: int
    start: int
    end: int

    @classmethod
    def of(cls, node: ast.expr | ast.stmt | ast.keyword) -> "Span":
        return cls(node.lineno, node.col_offset, node.end_col_offset or 0)

    def overlaps(self, other: "Span") -> bool:
        return self.line == other.line and self.start <= other.end and other.start <= self.end


Splice = tuple[Span, str]


@dataclass(frozen=True)
class Program:
    """Lines are counted from 1, and each has the place that it came from."""

    lines: tuple[str, ...]
    places: tuple[Place, ...]

    @classmethod
    def of(cls, definitions: Iterable[tuple[ast.stmt, Sequence[str], str]]) -> "Program":
        """From top-level statements, each with the lines and the name of its cell."""
        lines: list[str] = []
        places: list[Place] = []
        for definition, written, cell in definitions:
            _drop_docstrings(definition)
            text = ast.unparse(definition)
            twins = zip(_statements(ast.parse(text)), _statements(ast.Module([definition], [])))
            found = {new.lineno: _place(old, written, cell) for new, old in twins}
            place = found[min(found)]
            for number, line in enumerate(text.split("\n"), 1):
                place = found.get(number, place)
                if line:
                    lines.append(line)
                    places.append(place)
        return cls(tuple(lines), tuple(places))

    @classmethod
    def parse(cls, source: str) -> "Program":
        return cls.of((node, source.split("\n"), "") for node in ast.parse(source).body)

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.text)

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    @cached_property
    def statements(self) -> dict[int, ast.stmt]:
        return {node.lineno: node for node in sorted(_statements(self.tree), key=Span.of)}

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """What encloses `node`, from the inside out."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def function_of(self, node: ast.AST) -> ast.FunctionDef | None:
        return next((n for n in self.around(node) if isinstance(n, ast.FunctionDef)), None)

    def loops_around(self, node: ast.AST) -> list[ast.For | ast.While]:
        return [outer for outer in self.around(node) if isinstance(outer, ast.For | ast.While)]

    def place(self, line: int) -> Place:
        return self.places[line - 1]

    def source(self, node: ast.expr | ast.keyword) -> str:
        return self.at(Span.of(node))

    def at(self, span: Span) -> str:
        return self.lines[span.line - 1].encode()[span.start : span.end].decode()

    def whole(self, line: int) -> Span:
        return Span(line, 0, len(self.lines[line - 1].encode()))

    def spliced(self, splices: Iterable[Splice]) -> dict[int, str]:
        """The new text of each line that the splices touch. It may be several lines, or none."""
        changed: dict[int, str] = {}
        for (line, start, end), text in sorted(splices, reverse=True):
            old = changed.get(line, self.lines[line - 1]).encode()
            changed[line] = old[:start].decode() + text + old[end:].decode()
        return changed

    def edited(self, splices: Iterable[Splice]) -> "Program":
        changed = self.spliced(splices)
        rows = [
            (line, place)
            for number, (old, place) in enumerate(zip(self.lines, self.places), 1)
            for line in changed.get(number, old).split("\n")
        ]
        return Program(*zip(*rows))


def own_expressions(statement: ast.stmt) -> Iterator[ast.expr]:
    """The expressions on a statement's own line, outermost first, less formatted text."""
    if isinstance(statement, (*DEFINITIONS, ast.Raise, ast.Assert, ast.Match)):
        return
    annotation = getattr(statement, "annotation", None)
    waiting = [node for node in ast.iter_child_nodes(statement) if node is not annotation]
    for node in waiting:
        if isinstance(node, ast.expr):
            yield node
        if not isinstance(node, ast.stmt | ast.excepthandler | ast.JoinedStr):
            waiting += ast.iter_child_nodes(node)


def _statements(tree: ast.AST) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


def _drop_docstrings(tree: ast.AST) -> None:
    for node in ast.walk(tree):
        if isinstance(node, DEFINITIONS):
            while node.body and ast.get_docstring(node, clean=False) is not None:
                del node.body[0]
            node.body = node.body or [ast.copy_location(ast.Pass(), node)]


def _place(statement: ast.stmt, written: Sequence[str], cell: str) -> Place:
    last = statement.end_lineno or statement.lineno
    if hasattr(statement, "body"):  # Only the heading of a block.
        ends = [node.end_lineno or 0 for node in own_expressions(statement)]
        last = max([statement.lineno, *ends])
    return Place(cell, statement.lineno, "\n".join(written[statement.lineno - 1 : last]))
