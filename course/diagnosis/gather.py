"""Take an answer out of a notebook: its code, and the other things that the code names."""

import ast
import contextlib
import importlib
import io
import marshal
import pickle
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from course.checking.reach import functions_in, globals_read, reachable
from course.diagnosis.flow import holder
from course.diagnosis.program import DEFINITIONS, Program

MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
MAX_STATEMENTS = 300
MAX_PICKLE_BYTES = 20_000_000


@dataclass(frozen=True)
class Answer:
    """`program` may be edited. `given` holds copies of what it takes from the notebook.

    `errors` are the types of those that it raised there.
    """

    program: Program
    given: dict[str, bytes]
    errors: tuple[str, ...] = ()

    def namespace(self) -> dict[str, Any]:
        names: dict[str, Any] = {"__name__": "answer"}
        for name, pickled in self.given.items():
            with contextlib.suppress(Exception):  # The answer then fails in another way.
                names[name] = _Unpickler(pickled, names).load()
        return names


def gather(
    name: str, namespace: dict[str, Any], cells: Mapping[str, str], exercises: Collection[str]
) -> Answer | None:
    """None if there is no code to read. `cells` has the text of the cell that set each name.

    The student's helpers are part of the program. Their other `exercises` are taken as given.
    """
    home = cells.get(name, "")
    chosen: dict[tuple[str, int], tuple[ast.stmt, list[str], str]] = {}
    named, waiting = {name}, [name]
    while waiting:
        each = waiting.pop()
        cell = cells.get(each, "")
        is_code = any(f.__globals__ is namespace for f in functions_in(namespace.get(each)))
        if each != name and (each in exercises or not (is_code or cell == home)):
            continue
        for statement in _statements(cell):
            if each in _set_by(statement):
                title = "" if cell == home else each
                chosen.setdefault((cell, statement.lineno), (statement, cell.split("\n"), title))
                waiting += sorted(read := (_globals_of(statement) & set(namespace)) - named)
                named |= read
    order = sorted(chosen, key=lambda key: (key[0] == home, key))
    program = Program.of(chosen[key] for key in order)
    if not 0 < len(program.lines) <= MAX_STATEMENTS:
        return None
    values = {k: v for each in sorted(named) for k, v in reachable(namespace, each).items()}
    values.pop(name, None)
    return Answer(program, dict(_pickled(values, namespace)))


def _statements(cell: str) -> list[ast.stmt]:
    for text in (cell, MAGIC.sub(r"\1pass", cell)):
        with contextlib.suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
            return ast.parse(text).body
    return []


def _globals_of(statement: ast.stmt) -> set[str]:
    """Leaves out a function's own variables, which may share their names with the notebook's."""
    with warnings.catch_warnings(action="ignore"):
        return set(globals_read(compile(ast.Module([statement], []), "", "exec")))


def _set_by(node: ast.AST) -> set[str]:
    """The notebook's variables that a statement sets or changes, other than by importing."""
    if isinstance(node, DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.comprehension | ast.Lambda):
        return set()
    if isinstance(getattr(node, "ctx", None), ast.Store) and holder(node):
        return {holder(node)}
    match node:
        case ast.Expr(ast.Call(ast.Attribute(value, "append" | "extend" | "sort" | "insert"))):
            return {holder(value)}
    return {name for child in ast.iter_child_nodes(node) for name in _set_by(child)}


def _pickled(values: dict[str, Any], namespace: dict[str, Any]) -> Iterator[tuple[str, bytes]]:
    for name, value in values.items():
        with contextlib.suppress(Exception):  # Not everything can be copied.
            file = _LimitedFile()
            _Pickler(file, namespace).dump(value)
            yield name, file.getvalue()


class _LimitedFile(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > MAX_PICKLE_BYTES:
            raise OverflowError
        return super().write(data)


class _Pickler(pickle.Pickler):
    """Also takes modules, and the notebook's functions, which no other process can import."""

    def __init__(self, file: io.BytesIO, namespace: dict[str, Any]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.namespace = namespace

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            return value.__name__
        if isinstance(value, FunctionType) and value.__globals__ is self.namespace:
            return marshal.dumps(value.__code__), value.__defaults__, value.__kwdefaults__
        return None


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, namespace: dict[str, Any]) -> None:
        super().__init__(io.BytesIO(pickled))
        self.namespace = namespace

    def persistent_load(self, saved: Any) -> Any:
        if isinstance(saved, str):
            return importlib.import_module(saved)
        code, defaults, keyword_defaults = saved
        function = FunctionType(marshal.loads(code), self.namespace, argdefs=defaults)
        function.__kwdefaults__ = keyword_defaults
        return function
