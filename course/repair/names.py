"""Which names a cell's code sets, reads and imports, without running it."""

import ast
import contextlib
import re
import symtable
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

MAX_PARSED = 200_000
# In Python 3.11 and 3.12, two threads in `ast.parse` at once can make it raise SystemError.
_PARSING = threading.Lock()
MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?[%!?].*|[\w.]+\?+)$", re.MULTILINE)


@lru_cache(maxsize=2048)
def defined_names(source: str) -> frozenset[str]:
    """What the cell sets at its top level. Code with a syntax error still names its functions."""
    if (tree := parse(source)) is None:
        return frozenset(re.findall(r"^(?:def|class) +(\w+)", source, re.MULTILINE))
    return frozenset(_bound(tree))


@lru_cache(maxsize=2048)
def global_names(source: str) -> frozenset[str]:
    """What the cell reads from the notebook's namespace. If it cannot be parsed, all its words."""
    try:
        return frozenset(globals_used(symtable.symtable(source, "<unknown>", "exec")))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return frozenset(re.findall(r"\w+", source))


def globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    for child in table.get_children():
        yield from globals_used(child)


def needed_by(names: Iterable[str], cells: Iterable[str]) -> set[str]:
    """These names, those that are read by the cells that set them, and so on."""
    setters = defaultdict(list)
    for cell in cells:
        for name in defined_names(cell):
            setters[name].append(cell)
    found, seen = set(names), set()
    waiting = list(found)
    while waiting:
        for cell in setters[waiting.pop()]:
            if cell not in seen:
                seen.add(cell)
                waiting += global_names(cell) - found
                found |= global_names(cell)
    return found


def imported_modules(source: str) -> Iterator[str]:
    """For `from a import b`, both a and a.b, since b may be a module."""
    for node in ast.walk(parse(source) or ast.Pass()):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def parse(source: str) -> ast.Module | None:
    """With `pass` for each of IPython's own lines."""
    if len(source) > MAX_PARSED:
        return None
    # A line of plain Python too can start with `%` or `!=`.
    for text in (source, MAGIC.sub(r"\1pass", source)):
        with _PARSING, contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            return ast.parse(text)
    return None


def _bound(tree: ast.AST) -> Iterator[str]:
    pending = list(ast.iter_child_nodes(tree))
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, ast.comprehension):
            pending += ast.iter_child_nodes(node)


# Parsing a student's "\d" must not print a warning on the instructor's terminal.
warnings.filterwarnings("ignore", module="<unknown>")
