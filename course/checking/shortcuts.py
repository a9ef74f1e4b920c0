"""Notice when an answer calls a library function that its exercise rules out.

It is the call that counts, so an alias or a helper hides nothing, and an unused import is no fault.
"""

import contextlib
import functools
import inspect
import sys
from collections.abc import Iterator, Sequence
from types import CodeType, FrameType
from typing import Any


@contextlib.contextmanager
def shortcuts_taken(ruled_out: Sequence[str], namespace: dict[str, Any]) -> Iterator[list[str]]:
    """Once the block ends, the list holds those of the dotted names that were called in it."""
    taken: list[str] = []
    if not ruled_out:
        yield taken
        return
    with contextlib.ExitStack() as stack:
        for name in ruled_out:
            if (target := _imported(name)) is not None and not _python_code(target):
                stack.enter_context(_stand_in_for(target, name, namespace, taken))
        ran = stack.enter_context(_code_that_runs())
        yield taken
    # Looked up only now, since the answer may do its importing when it is called.
    taken += [name for name in ruled_out if ran & _python_code(_imported(name))]


def _imported(dotted_name: str) -> Any:
    """None if its module is not loaded. Loading it would only slow the check down."""
    package, *attributes = dotted_name.split(".")
    found: Any = sys.modules.get(package)
    for attribute in attributes:
        found = inspect.getattr_static(found, attribute, None)
    return found


def _python_code(target: Any) -> set[CodeType]:
    """A function's code, or that of the methods of a class or an object such as scipy's `norm`."""
    kind = target if inspect.isclass(target) else type(target)
    functions = [inspect.unwrap(each) for each in [target, *vars(kind).values()] if callable(each)]
    return {each.__code__ for each in functions if inspect.isfunction(each)}


@contextlib.contextmanager
def _code_that_runs() -> Iterator[set[CodeType]]:
    ran: set[CodeType] = set()
    open_imports = 0

    def note(frame: FrameType, event: str, _: Any) -> None:
        nonlocal open_imports
        if frame.f_code.co_name == "_find_and_load":
            open_imports += {"call": 1, "return": -1}.get(event, 0)
        elif event == "call" and not open_imports:
            ran.add(frame.f_code)

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        yield ran
    finally:
        sys.setprofile(before)


@contextlib.contextmanager
def _stand_in_for(
    target: Any, name: str, namespace: dict[str, Any], taken: list[str]
) -> Iterator[None]:
    """A compiled function, such as a ufunc, runs no Python code that could give it away."""

    class StandIn:
        def __getattr__(self, attribute: str) -> Any:
            if sys._getframe(1).f_globals is namespace:
                taken.append(name)
            return getattr(target, attribute)

        def __call__(self, *args: Any, **kwargs: Any) -> Any:
            if sys._getframe(1).f_globals is namespace:
                taken.append(name)
            return target(*args, **kwargs)

    homes = [vars(_imported(name.rpartition(".")[0])), namespace]
    with contextlib.ExitStack() as stack:
        for home in homes:
            for key in [key for key, value in home.items() if value is target]:
                stack.callback(functools.partial(home.__setitem__, key, target))
                home[key] = StandIn()
        yield
