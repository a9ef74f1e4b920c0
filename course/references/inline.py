"""A function's real source as one notebook cell, with the imports and helpers that it needs."""

import ast
import importlib
import inspect
import re
import symtable
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from course.references.plain_source import plain_source
from course.repair.names import globals_used

SOLUTIONS = "solutions_pkg"


class NoSource(ValueError):
    """An answer cannot be written out as a cell. It can still be called."""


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

    def text_with(self, code: str) -> str:
        imports = sorted(self.imports, key=lambda line: (line.startswith("from"), line))
        return "\n\n\n".join(filter(None, ["\n".join(imports), *self.blocks.values(), code]))

    def add_uses(self, definition: Definition, path: Path) -> str:
        """Returns its text, in which a `module.name` of the solutions has become `name`."""
        text = definition.text
        for name in definition.uses:
            if inspect.ismodule(module := _from_solutions(name, path)):
                dotted = re.compile(rf"(?<![.\w]){name}\.(\w+)")
                for member in dotted.findall(text):
                    self.add(member, Path(inspect.getfile(module)))
                text = dotted.sub(r"\1", text)
            else:
                self.add(name, path)
        return text

    def add(self, name: str, path: Path) -> None:
        definition = definitions(path).get(name)
        if definition is None or name in self.provided:
            return
        if origin := definition.imported_from:
            if origin[0].partition(".")[0] != SOLUTIONS:
                self.imports.add(definition.text)
            elif origin[1] != name:
                raise NoSource(f"{path}: write `from solutions_pkg import NAME`, without `as`")
            else:
                home = (
                    _from_solutions(name, path).__module__ if origin[0] == SOLUTIONS else origin[0]
                )
                self.add(name, Path(inspect.getfile(importlib.import_module(home))))
        elif name not in self.blocks:
            self.blocks[name] = ""
            text = self.add_uses(definition, path)
            # Taken out and put back, so that it comes after what it uses.
            del self.blocks[name]
            self.blocks[name] = text


def _from_solutions(name: str, path: Path) -> Any:
    """What the file imports from solutions_pkg under this name, or None."""
    origin = getattr(definitions(path).get(name), "imported_from", None)
    if not origin or origin[0].partition(".")[0] != SOLUTIONS:
        return None
    module = importlib.import_module(origin[0])
    return getattr(module, origin[1]) if origin[1] else module


def is_published(answer: Any) -> bool:
    """Whether it is one of bayeslab's own algorithms, as against an instructor's."""
    return str(getattr(answer, "__module__", "")).partition(".")[0] == SOLUTIONS


def standalone(answer: Any, name: str, provided: Collection[str] = ()) -> str:
    """Code that defines `answer` under `name`. The notebook already has the `provided` names."""
    answer = inspect.unwrap(answer)
    try:
        return cell_from(Path(inspect.getfile(answer)), answer.__name__, name, provided)
    except (TypeError, OSError) as error:
        raise NoSource(f"The source of {name} cannot be read: {error}") from error


def cell_from(path: Path, original: str, name: str, provided: Collection[str]) -> str:
    """The same, for what the file at `path` defines as `original`."""
    definition = definitions(path).get(original)
    if definition is None:
        raise NoSource(f"{path}: {original} must be defined at the top level")
    cell = _Cell({*provided, original})
    code = cell.text_with(cell.add_uses(definition, path))
    if original != name:
        # A mistake may be built on the right function, which then needs another name.
        code = _rename(code, name, f"basic_{name}") if name in cell.blocks else code
        code = _rename(code, original, name)
    return code


def with_helpers(code: str, path: Path, provided: Collection[str]) -> str:
    """A cell, after whatever it uses of the file at `path` and does not define itself."""
    table = symtable.symtable(code, "", "exec")
    own = [s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()]
    uses = tuple(name for name in dict.fromkeys(globals_used(table)) if name not in own)
    cell = _Cell({*provided, *own})
    return cell.text_with(cell.add_uses(Definition(code, uses), path))


def _rename(code: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![.\w\"']){old}\b", new, code)


def definitions(path: Path) -> dict[str, Definition]:
    status = path.stat()
    return _definitions(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=128)
def _definitions(path: Path, *version: int) -> dict[str, Definition]:
    source, is_guarded = path.read_text(encoding="utf-8-sig"), path.parent.name == SOLUTIONS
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
