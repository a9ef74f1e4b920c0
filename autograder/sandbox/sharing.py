"""Whether a fork of this process is as good as a process that ran the same cells itself. Linux.

Memory is copied. What a fork would lose, or would share with other forks, stands in the way.
"""

import asyncio
import contextlib
import ctypes
import gc
import os
import resource
import select
import signal
import weakref
from pathlib import Path
from typing import Any

import psutil

from autograder.sandbox.shell import ZMQInteractiveShell

IN_OPEN = 0x20
TIMERS = (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF)


class SetUpWatch:
    """Made before confinement. `stand_ins` name the empty files in place of a student's."""

    def __init__(self, scratch: Path, stand_ins: list[str]) -> None:
        self._folder = str(scratch.parent)
        libc = ctypes.CDLL(None, use_errno=True)
        self._openings = libc.inotify_init1(os.O_CLOEXEC)
        paths = [os.fsencode(scratch / "work" / name) for name in stand_ins]
        watches = [libc.inotify_add_watch(self._openings, path, IN_OPEN) for path in paths]
        self._is_watching = min([self._openings, *watches]) >= 0

    def begin(self) -> None:
        """Just before the first cell."""
        self._descriptors, self._mappings = self._own_descriptors(), self._shared_mappings()

    def close(self) -> None:
        os.close(self._openings)

    def obstacle(self, shell: ZMQInteractiveShell) -> str:
        """What the cells so far have done that rules sharing out, if anything."""
        if _uses_event_loop(shell):
            return "uses the event loop"
        if not self._is_watching or _is_readable(self._openings):
            return "opens a file of the student's"
        if psutil.Process().num_threads() > 1:
            return "keeps a thread running"
        if _has_started_a_process():
            return "starts a process"
        if self._own_descriptors() - self._descriptors:
            return "keeps a file open"
        if self._shared_mappings() - self._mappings:
            return "keeps shared memory"
        if any(signal.getitimer(timer)[0] for timer in TIMERS):
            return "sets a timer"
        return ""

    def _own_descriptors(self) -> set[tuple[str, str]]:
        """Not the files that libraries read, such as fonts: each fork opens those again."""
        libraries = {str(f.fd) for f in files_being_read() if not f.path.startswith(self._folder)}
        found = set()
        for number in set(os.listdir("/proc/self/fd")) - libraries:
            with contextlib.suppress(FileNotFoundError):  # The listing's own.
                found.add((number, os.readlink(f"/proc/self/fd/{number}")))
        return found

    def _shared_mappings(self) -> set[str]:
        lines = Path("/proc/self/maps").read_text(errors="replace").splitlines()
        return {line for line in lines if self._folder in line or line.split()[1][1::2] == "ws"}


def _uses_event_loop(shell: ZMQInteractiveShell) -> bool:
    """If nothing holds on to the loop once it is closed, nothing can tell that the next is new."""
    loop: Any = shell.loop
    if asyncio.all_tasks(loop) or any(not timer.cancelled() for timer in loop._scheduled):
        return True
    loop = weakref.ref(loop)
    shell.close_loop()
    gc.collect()
    return loop() is not None


def _is_readable(descriptor: int) -> bool:
    events = select.poll()
    events.register(descriptor, select.POLLIN)
    return bool(events.poll(0))


def _has_started_a_process() -> bool:
    with contextlib.suppress(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
        return True
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt > 0


def files_being_read() -> list[Any]:
    return [file for file in psutil.Process().open_files() if getattr(file, "mode", "") == "r"]


def reopen(files: list[Any]) -> None:
    """A fork shares each open file's position with its parent, and so with every other fork."""
    for file in files:
        with contextlib.suppress(OSError), open(file.path, "rb", buffering=0) as own:
            if own.fileno() != file.fd and os.path.sameopenfile(own.fileno(), file.fd):
                own.seek(file.position)
                os.dup2(own.fileno(), file.fd, inheritable=False)
