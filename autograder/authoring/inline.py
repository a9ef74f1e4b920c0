"""A function's real source as one notebook cell, with the imports and helpers that it needs."""

import ast
import importlib
import inspect
import re
import symtable
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import solutions_pkg
from autograder.authoring.plain_source import plain_source
from autograder.model.errors import Refusal
from autograder.model.names import globals_used

SOLUTIONS = Path(solutions_pkg.__file__).parent


@dataclass(frozen=True)
class Definition:
    """One top-level statement of a module: its text, and the global names that it uses."""

    text: str
    uses: tuple[str, ...] = ()
    imported_from: tuple[str, str] | None = None


@dataclass
class _Cell:
    provided: Collection[str]
    imports: set[str] = field(default_factory=set)
    blocks: dict[str, str] = field(default_factory=dict)

    def add_uses(self, definition: Definition, path: Path) -> None:
        for name in definition.uses:
            self.add(name, path)

    def add(self, name: str, path: Path) -> None:
        definition = definitions(path).get(name)
        if definition is None or name in self.provided:
            return
        if origin := definition.imported_from:
            if origin[0].partition(".")[0] != "solutions_pkg":
                self.imports.add(definition.text)
            elif origin[1] != name:
                raise Refusal(f"{path}: write `from solutions_pkg import NAME`, without `as`")
            else:
                imported = getattr(importlib.import_module(origin[0]), name)
                home = imported.__module__ if origin[0] == "solutions_pkg" else origin[0]
                self.add(name, _file_of(home))
        elif name not in self.blocks:
            self.blocks[name] = ""
            self.add_uses(definition, path)
            # Taken out and put back, so that it comes after what it uses.
            del self.blocks[name]
            self.blocks[name] = definition.text


def standalone(answer: Any, name: str, provided: Collection[str] = ()) -> str:
    """Code that defines `answer` under `name`. The notebook already has the `provided` names."""
    answer = inspect.unwrap(answer)
    return cell_from(_file_of(answer.__module__), answer.__name__, name, provided)


def cell_from(path: Path, original: str, name: str, provided: Collection[str]) -> str:
    """The same, for what the file at `path` defines as `original`."""
    definition = definitions(path).get(original)
    if definition is None:
        raise Refusal(f"{path}: {original} must be defined at the top level")
    cell = _Cell({*provided, original})
    cell.add_uses(definition, path)
    code = "\n\n\n".join([*cell.blocks.values(), definition.text])
    if original != name:
        # A mistake may be built on the right function, which then needs another name.
        code = _rename(code, name, f"basic_{name}") if name in cell.blocks else code
        code = _rename(code, original, name)
    imports = sorted(cell.imports, key=lambda line: (line.startswith("from"), line))
    return "\n\n\n".join(filter(None, ["\n".join(imports), code]))


def _rename(code: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![.\w\"']){old}\b", new, code)


def _file_of(module: str) -> Path:
    return Path(inspect.getfile(sys.modules.get(module) or importlib.import_module(module)))


def definitions(path: Path) -> dict[str, Definition]:
    return _parse(path.read_text(encoding="utf-8"), path.is_relative_to(SOLUTIONS))


@lru_cache(maxsize=128)
def _parse(source: str, is_guarded: bool) -> dict[str, Definition]:
    lines, nodes = source.splitlines(), ast.parse(source).body
    return dict(found for node in nodes for found in _define(node, lines, is_guarded))


def _define(node: ast.stmt, lines: list[str], is_guarded: bool) -> Iterator[tuple[str, Definition]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            text = ast.unparse(ast.Import([alias]))
            name = alias.asname or alias.name.partition(".")[0]
            yield name, Definition(text, imported_from=(alias.name, ""))
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            text = ast.unparse(ast.ImportFrom(node.module, [alias], 0))
            origin = (node.module or "", alias.name)
            yield alias.asname or alias.name, Definition(text, imported_from=origin)
    elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign):
        text = plain_source(node, lines, is_guarded)
        table = symtable.symtable(text, "", "exec")
        uses = tuple(dict.fromkeys(globals_used(table)))
        for symbol in table.get_symbols():
            if symbol.is_assigned():
                yield symbol.get_name(), Definition(text, uses)
