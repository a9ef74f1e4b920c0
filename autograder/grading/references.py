"""References for follow-through. They run in a confined process of their own.

Not in the student's, which could read them, nor in the grader, since the student picks the inputs.
"""

import base64
import contextlib
import io
import pickle
import sys
from contextvars import ContextVar
from types import ModuleType
from typing import Any

import cloudpickle

from autograder.sandbox.runner import Runner
from autograder.sandbox.session import Died, Session
from course.checking.probe import Outcome

PRIVATE_MODULES = ("solutions_pkg", "checks_of_")


def pack(reference: Any) -> str:
    """The function with all that it calls of the solutions, which its process cannot import.

    One that holds what cannot be packed, such as a lock, is empty, and then fails when called.
    """
    private = [m for name, m in list(sys.modules.items()) if name.startswith(PRIVATE_MODULES)]
    with contextlib.ExitStack() as stack, io.BytesIO() as packed:
        for module in private:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Packer(packed).dump(reference)
        except (TypeError, pickle.PicklingError):
            return ""
        return base64.b64encode(packed.getvalue()).decode()


class _Packer(cloudpickle.Pickler):
    """For references that a library's decorator has wrapped, such as `np.errstate`."""

    def reducer_override(self, value: Any) -> Any:
        # Only their identity matters, so they are looked up in their library again.
        if type(value) in (object, ContextVar) and (home := _home_of(value)):
            return getattr, home
        # A function under `functools.cache` would be stored by name, so it goes without.
        if callable(value) and not isinstance(value, type) and hasattr(value, "cache_clear"):
            return next, (iter([value.__wrapped__]),)
        return super().reducer_override(value)


def _home_of(value: object) -> tuple[ModuleType, str] | None:
    for name, module in list(sys.modules.items()):
        if type(module) is ModuleType and not name.startswith((*PRIVATE_MODULES, "__")):
            for key, held in list(vars(module).items()):
                if held is value:
                    return module, key
    return None


class References:
    """They serve one submission. Their process starts when the first is called."""

    def __init__(self, runner: Runner, packed: dict[str, str]) -> None:
        self.runner, self.packed = runner, packed
        self._ending = contextlib.ExitStack()
        self._session: Session | None = None

    def lend(self, name: str, arguments: Any) -> Outcome:
        if self._session is None:
            workspace = self._ending.enter_context(self.runner.folder_with({}))
            self._session = self._ending.enter_context(self.runner.session(workspace))
        if self._session.seconds < self._session.limits.idle_seconds:
            with contextlib.suppress(Died, RecursionError):
                request = {"reference": self.packed[name], "arguments": arguments}
                for outcome in self._session.ask(request).items:
                    return outcome
        return {"error": "TimeoutError"}

    def close(self) -> None:
        self._ending.close()
        self._session = None
