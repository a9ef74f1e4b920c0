"""How the course talks to a student in a notebook: a few lines, never a wall of traceback."""

import traceback
from types import TracebackType
from typing import Any

from IPython import get_ipython
from IPython.display import display


class _PlainError(Exception):
    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [str(self)]


class CheckFailed(_PlainError, AssertionError):
    """An answer is wrong or missing. nbgrader gives a cell that raises no points."""


class UsageError(_PlainError):
    """A command of the course was called in a way that cannot work."""


def say(markdown: str) -> None:
    if get_ipython() is None:
        print(markdown)
    else:
        display({"text/markdown": markdown, "text/plain": markdown}, raw=True)


def shorten_stub_errors() -> None:
    """A cell that meets an unwritten exercise says so in one line."""
    if shell := get_ipython():
        shell.set_custom_exc((NotImplementedError,), _show_stub_error)


def _show_stub_error(
    shell: Any, kind: type, error: BaseException, trace: TracebackType, tb_offset: Any = None
) -> None:
    if str(error):  # The stubs raise it bare. One with a message comes from a library.
        shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
        return
    *_, (frame, _) = traceback.walk_tb(trace)
    stub = frame.f_code.co_qualname
    if stub == "<module>":
        line = "○ Not attempted yet. Put your answer in place of `raise NotImplementedError()`."
    else:
        line = f"○ This cell needs `{stub}`, which is not attempted yet."
    shell._showtraceback(kind, error, [line])
