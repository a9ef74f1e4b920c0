"""The cells that this kernel has run: which names each one sets, and which it needs."""

import re
import symtable
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

# For a cell that is not valid Python.
DEFINITION = re.compile(r"^(?:def +|class +|(?=\w+ *=))(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Names:
    """What a cell `reads` as it runs. `sets` has, for each name, those that its value needs."""

    reads: frozenset[str]
    sets: dict[str, frozenset[str]]


@lru_cache(maxsize=512)
def names_in(source: str) -> Names:
    try:
        with warnings.catch_warnings(action="ignore"):  # Running the cell gives them anyway.
            table = symtable.symtable(TransformerManager().transform_cell(source), "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names(frozenset(), dict.fromkeys(DEFINITION.findall(source), frozenset()))
    symbols = table.get_symbols()
    assigned = [s.get_name() for s in symbols if s.is_assigned() or s.is_imported()]
    reads = {s.get_name() for s in symbols if s.is_referenced()}
    functions = {}
    for scope in table.get_children():
        if scope.get_name() in assigned:
            functions[scope.get_name()] = frozenset(_globals_read(scope))
        else:  # A lambda or a comprehension.
            reads.update(_globals_read(scope))
    return Names(frozenset(reads), dict.fromkeys(assigned, frozenset(reads)) | functions)


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_global())
    for inner in scope.get_children():
        yield from _globals_read(inner)


@dataclass
class History:
    """`cells` has, for each name, the last cell that set it or would have but for an error."""

    cells: dict[str, str] = field(default_factory=dict)
    # The worked answers that were put in place of the learner's own.
    worked: dict[str, Any] = field(default_factory=dict)

    def note(self, source: str) -> None:
        self.cells |= dict.fromkeys(names_in(source).sets, source)

    def needed_by(self, names: Iterable[str]) -> set[str]:
        """These names, the names that their values need, and so on."""
        found: set[str] = set()
        waiting = list(names)
        while waiting:
            name = waiting.pop()
            if name not in found and name in self.cells:
                waiting += names_in(self.cells[name]).sets[name]
            found.add(name)
        return found

    def is_worked(self, name: str, namespace: dict[str, Any]) -> bool:
        return name in self.worked and namespace.get(name) is self.worked[name]


# It outlives `start`, which the learner may run again at any time.
HISTORY = History()
