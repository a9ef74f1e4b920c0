"""Run versions of an answer on a check's examples, thousands of times a second."""

import _thread
import contextlib
import copy
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np
import pandas as pd

from course.checking.frozen import Check
from course.checking.plain import decode, encode
from course.checking.probe import Listener, compile_call, props_for
from course.diagnosis.program import FILE

# In CPU seconds: how long the answer as written may take on one example.
FIRST_RUN_SECONDS = 0.4
TICK_SECONDS = 0.01
HAS_TIMER = hasattr(signal, "setitimer")


class TooSlow(BaseException):
    """Not an Exception, so that the answer's own `except Exception` lets it through."""


@dataclass(frozen=True)
class Run:
    """A value, or an error and the line of the program on which it was raised.

    `variables` are those of the answer's functions, as they stood at the end.
    """

    value: Any = None
    error: str = ""
    line: int = 0
    variables: dict[str, Any] = field(default_factory=dict)


class Runner:
    """Use it in a `with` block: in the worker, unless the code is trusted and need not be timed."""

    def __init__(self, check: Check, namespace: dict[str, Any], is_timed: bool = True) -> None:
        self.check, self.namespace, self.is_timed = check, namespace, is_timed
        self.inputs = [decode(example.inputs) for example in check.examples]
        self.allowed = [FIRST_RUN_SECONDS] * len(self.inputs)
        self._statements, self._result = compile_call(check.call)
        self._due: float | None = None
        self._code = compile("", FILE, "exec")
        silent = dict.fromkeys(["print", "display"], lambda *args, **kwargs: None)
        # What every run starts from. The edits speak of `np`, however the student imported it.
        self.given = {"np": np} | namespace | silent

    def __enter__(self) -> "Runner":
        with contextlib.ExitStack() as stack:
            stack.enter_context(warnings.catch_warnings(action="ignore"))
            stack.enter_context(np.errstate(all="ignore"))
            stack.enter_context(contextlib.redirect_stdout(Listener()))
            stack.enter_context(contextlib.redirect_stderr(Listener()))
            self._props = stack.enter_context(props_for(self.check.call))
            if self.is_timed:
                stack.enter_context(_ticking(self._interrupt))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def load(self, code: str | CodeType) -> bool:
        """Take this version of the answer from now on. False if it is not valid Python."""
        try:
            self._code = compile(code, FILE, "exec") if isinstance(code, str) else code
        except (SyntaxError, ValueError):
            return False
        return True

    def run(self, example: int, slower: float = 1, spy: bool = False) -> Run:
        """With `spy`, the run has its variables."""
        name, frames = self.check.name, dict[CodeType, FrameType]()

        def keep(frame: FrameType, *_: object) -> None:
            if frame.f_code.co_filename == FILE:
                frames[frame.f_code] = frame

        scope = self._fresh_props() | {key: _copy(x) for key, x in self.inputs[example].items()}
        self.namespace.clear()
        self.namespace |= self.given
        tracing = sys.gettrace()
        try:
            with self.limit(slower * self.allowed[example]):
                exec(self._code, self.namespace)
                scope[name] = self.namespace[name]
                sys.settrace(keep if spy else tracing)
                exec(self._statements, scope)
                value = eval(self._result, scope)
        except (Exception, SystemExit, TooSlow) as error:
            steps = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in steps if frame.f_code.co_filename == FILE]
            return Run(None, type(error).__name__, lines[-1] if lines else 0, self._left_in(frames))
        finally:
            sys.settrace(tracing)
            np.seterr(all="ignore")  # An interrupted library may have left it otherwise.
        return Run(value, variables=self._left_in(frames))

    @contextlib.contextmanager
    def limit(self, cpu_seconds: float) -> Iterator[None]:
        """Raises TooSlow in a block that takes longer."""
        outer = self._due
        try:
            self._due = time.process_time() + cpu_seconds
            yield
        finally:
            self._due = outer

    def _left_in(self, frames: dict[CodeType, FrameType]) -> dict[str, Any]:
        found = dict(self.namespace) if self.check.is_fixed else {}
        for frame in reversed(frames.values()):
            found |= frame.f_locals
        fields = getattr(found.get("self"), "__dict__", {})
        return found | {f"self.{name}": value for name, value in fields.items()}

    def agrees(self, run: Run, expected: Any) -> bool:
        try:
            return not run.error and self.check.same.mismatch(run.value, expected) is None
        except Exception:  # An edit may return any object at all.
            return False

    def is_right(self, run: Run, example: int) -> bool:
        """As the judge would find, which sees only the plain data of a value."""
        expected = self.check.examples[example].expected
        return self.agrees(run, expected) and self.agrees(Run(plain(run.value)), expected)

    def passes(self, example: int) -> bool:
        return self.is_right(self.run(example), example)

    def _fresh_props(self) -> dict[str, Any]:
        if "ax" in self._props:
            from course.checking.canvas import wipe

            self._props["ax"] = wipe(self._props["ax"])
        if "folder" in self._props:
            for path in Path(self._props["folder"]).iterdir():
                with contextlib.suppress(OSError):
                    path.unlink()
        return {"np": np, "pd": pd, **self._props}

    def _interrupt(self, *_: object) -> None:
        if self._due is not None and time.process_time() > self._due:
            self._due = time.process_time() + TICK_SECONDS
            raise TooSlow


@contextlib.contextmanager
def _ticking(handler: Callable[..., None]) -> Iterator[None]:
    """Calls `handler` on the main thread, many times a second.

    A timer reaches into numpy's long loops. Windows has none, so there a thread does it.
    """
    number = signal.SIGVTALRM if HAS_TIMER else signal.SIGTERM
    before, done = signal.signal(number, handler), threading.Event()

    def tick() -> None:
        while not done.wait(TICK_SECONDS):
            _thread.interrupt_main(number)

    ticker = threading.Thread(target=tick, daemon=True)
    if HAS_TIMER:
        signal.setitimer(signal.ITIMER_VIRTUAL, TICK_SECONDS, TICK_SECONDS)
    else:
        ticker.start()
    try:
        yield
    finally:
        if HAS_TIMER:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        else:
            done.set()
            ticker.join()
        signal.signal(number, before or signal.SIG_DFL)


def plain(value: Any) -> Any:
    try:
        return decode(encode(value))
    except Exception:
        return None


def _copy(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy()
    return value if isinstance(value, int | float | str) else copy.deepcopy(value)
