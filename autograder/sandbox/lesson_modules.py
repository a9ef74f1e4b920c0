"""The modules that a lesson's own cells import, whose names a student may take for other things."""

import contextlib
from collections.abc import Iterator
from types import ModuleType
from typing import Any


class LessonModules:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self._modules: dict[str, ModuleType] = {}
        self._functions: dict[ModuleType, dict[str, Any]] = {}
        self._were_rebound = False

    @contextlib.contextmanager
    def for_cell(self, is_locked: bool, sets: list[str], restore: bool) -> Iterator[None]:
        """A locked cell always finds the modules. With `restore` every cell does, and for good."""
        if restore:
            self._restore()
        lent = self._rebound() if is_locked else {}
        students = {n: self.namespace[n] for n in lent if n in self.namespace and n not in sets}
        self.namespace.update(lent)
        try:
            yield
        finally:
            self.namespace.update(students)
            for name in sets:
                self._remember(name)

    def before_check(self, restore: bool) -> None:
        self._were_rebound |= bool(self._rebound())
        if restore:
            self._restore()

    def have_changed(self) -> bool:
        """As by `np = ...` or `np.exp = ...`."""
        return self._were_rebound or any(
            vars(module).get(key) is not function
            for module, functions in self._functions.items()
            for key, function in functions.items()
        )

    def _remember(self, name: str) -> None:
        self._modules.pop(name, None)
        if isinstance(module := self.namespace.get(name), ModuleType):
            self._modules[name] = module
            if module not in self._functions:
                self._functions[module] = {k: v for k, v in vars(module).items() if callable(v)}

    def _restore(self) -> None:
        self.namespace.update(self._rebound())
        for module, functions in self._functions.items():
            vars(module).update(functions)

    def _rebound(self) -> dict[str, ModuleType]:
        return {
            name: module
            for name, module in self._modules.items()
            if not isinstance(self.namespace.get(name), ModuleType)
        }
