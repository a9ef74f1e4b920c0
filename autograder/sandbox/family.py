"""The rules for one submission's processes: how many there may be, and whom they may signal.

They all stay in one process group, so that they can be measured and ended together. A process
that asks for a group of its own gets one only in the records kept here, which is enough for
`timeout` or `os.killpg` to end a subprocess and spare the notebook.
"""

import contextlib
import ctypes
import errno
import os
import re
import signal
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import psutil
from seccompy.notify import pidfd_open

from autograder.sandbox.system_calls import NEW_TASKS, NUMBERS

NAMES = {number: name for name, number in NUMBERS.items()}
# Takes what a system call is to return, or minus its errno. With None the call goes ahead.
Respond = Callable[[int | None], None]

_libc = ctypes.CDLL(None)


class Family:
    def __init__(self, leader: int, most_tasks: int) -> None:
        self.leader, self.most_tasks = leader, most_tasks
        self.alone, self._tasks = True, 1
        self._groups: dict[int, int] = {}

    def answer(self, thread: int, number: int, arguments: Sequence[int], respond: Respond) -> None:
        """Decide on a system call. Only numbers are read, which the caller cannot change now."""
        name = NAMES[number]
        if name in NEW_TASKS:
            return respond(self._admit_task())
        first, second = (ctypes.c_int(value).value for value in arguments[:2])
        caller = _process_of(thread)
        match name:
            case "setsid":
                self._groups[caller] = caller
                respond(caller)
            case "setpgid" if self._has(first or caller):
                self._groups[first or caller] = second or first or caller
                respond(0)
            case "setpgid":
                respond(-errno.ESRCH)
            case "getpgrp" | "getpgid":
                pid = first if name == "getpgid" and first else caller
                respond(self._group_of(pid) if self._has(pid) else None)
            case _ if first in (thread, caller):
                respond(None)
            case "kill":
                self._kill(caller, first, second, respond)
            case _:
                respond(-errno.EPERM)

    def _admit_task(self) -> int | None:
        """RLIMIT_NPROC would not bind root, and would count the whole class together."""
        self.alone = False
        if self._tasks >= self.most_tasks:
            self._tasks = sum(map(_thread_count, self._members()))
        if self._tasks >= self.most_tasks:
            return -errno.EAGAIN
        self._tasks += 1
        return None

    def _kill(self, caller: int, target: int, number: int, respond: Respond) -> None:
        if not 0 <= number < signal.NSIG:
            return respond(-errno.EINVAL)
        pids = [target]
        if target <= 0:
            group = -target or self._group_of(caller)
            if group == self.leader and not self._groups:
                return respond(None)
            pids = [pid for pid in self._members() if self._group_of(pid) == group]
        # Sent from here, through handles: a checked id could pass to a stranger before it is used.
        with contextlib.ExitStack() as stack:
            handles = []
            for pid in pids:
                with contextlib.suppress(OSError):
                    stack.callback(os.close, handle := pidfd_open(pid))
                    handles += [handle] if self._has(pid) else []
            is_stranger = target > 0 and psutil.pid_exists(target)
            # First, since a signal would interrupt a caller that still waits for its answer.
            respond(0 if handles else -errno.EPERM if is_stranger else -errno.ESRCH)
            for handle in handles:
                _libc.syscall(NUMBERS["pidfd_send_signal"], handle, number, None, 0)

    def _has(self, pid: int) -> bool:
        try:
            return pid > 0 and os.getpgid(pid) == self.leader
        except OSError:
            return False

    def _members(self) -> Iterator[int]:
        return filter(self._has, psutil.pids())

    def _group_of(self, pid: int) -> int:
        """The group that it asked for, or that its nearest ancestor did."""
        with contextlib.suppress(psutil.Error):
            while pid not in self._groups and self._has(pid):
                pid = psutil.Process(pid).ppid()
        return self._groups.get(pid, self.leader)


def _process_of(thread: int) -> int:
    status = Path(f"/proc/{thread}/status").read_bytes()
    return int(re.findall(rb"\nTgid:\s*(\d+)", status)[-1])


def _thread_count(pid: int) -> int:
    try:
        return len(os.listdir(f"/proc/{pid}/task"))
    except OSError:
        return 0
