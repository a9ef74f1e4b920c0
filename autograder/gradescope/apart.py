"""Do a piece of work in a process of its own, which can be ended with all that it started."""

import contextlib
import ctypes
import multiprocessing
import os
import tempfile
from collections.abc import Callable
from typing import Any, TypeVar

import psutil

from autograder.model.errors import Refusal
from autograder.sandbox.other_user import PASS_THROUGH

PR_SET_CHILD_SUBREAPER = 36
Value = TypeVar("Value")


def apart(work: Callable[[], Value], seconds: float | None = None) -> Value | None:
    """None if it ran out of time, or was killed for want of memory."""
    # A process that leaves its parent then becomes a child of this one, and cannot stay hidden.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    forking = multiprocessing.get_context("fork")
    ours, theirs = forking.Pipe(duplex=False)
    with ours, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chmod(folder, PASS_THROUGH)
        try:
            with theirs:
                forking.Process(target=_send, args=[work, folder, theirs]).start()
            answer = ours.recv() if ours.poll(seconds) else None
        except EOFError:
            answer = None
        finally:
            _end_descendants()
    if isinstance(answer, Exception):
        raise answer
    return answer


def _send(work: Callable[[], Any], folder: str, pipe: Any) -> None:
    tempfile.tempdir = folder
    try:
        pipe.send(work())
    except (Refusal, OSError) as error:
        pipe.send(error)


def _end_descendants() -> None:
    with contextlib.suppress(ChildProcessError):  # Only when none is left.
        while True:
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
