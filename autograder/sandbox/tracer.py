"""Receive referred system calls by ptrace, where seccomp notifications are not to be had."""

import contextlib
import ctypes
import errno
import functools
import os
import signal

from autograder.sandbox.family import Family

POKEUSER, CONTINUE, GETREGS, SEIZE, LISTEN = 6, 7, 12, 0x4206, 0x4208
# Follow forks, vforks and threads; report seccomp's referrals; end them all with the tracer.
OPTIONS = 0x2 | 0x4 | 0x8 | 0x80 | 0x100000
EVENT_SECCOMP, EVENT_STOP = 7, 128
ONLY_THIS_THREADS_TRACEES = 0x40000000 | 0x20000000  # __WALL | __WNOTHREAD
# Places in x86-64's `user_regs_struct`.
REGISTERS, RESULT, SECOND_ARGUMENT, FIRST_ARGUMENT, CALL_NUMBER = 27, 10, 13, 14, 15

_libc = ctypes.CDLL(None, use_errno=True)


def attach(pid: int) -> None:
    """The same thread must then call `follow`."""
    if os.uname().machine != "x86_64":
        raise OSError(errno.ENOSYS, "tracing is for x86-64 only")
    _ptrace(SEIZE, pid, 0, OPTIONS)


def follow(family: Family) -> None:
    """Returns when the last of the family's processes has ended."""
    while True:
        try:
            thread, status = os.waitpid(-1, ONLY_THIS_THREADS_TRACEES)
        except ChildProcessError:
            return
        if os.WIFSTOPPED(status):
            with contextlib.suppress(ProcessLookupError, FileNotFoundError):  # Killed meanwhile.
                _resume(family, thread, status >> 16, os.WSTOPSIG(status))


def _resume(family: Family, thread: int, event: int, stopped_by: int) -> None:
    if event == EVENT_SECCOMP:
        registers = (ctypes.c_long * REGISTERS)()
        _ptrace(GETREGS, thread, 0, ctypes.addressof(registers))
        number = ctypes.c_int(registers[CALL_NUMBER]).value
        arguments = [registers[FIRST_ARGUMENT], registers[SECOND_ARGUMENT]]
        family.answer(thread, number, arguments, functools.partial(_respond, thread))
    elif event == EVENT_STOP and stopped_by != signal.SIGTRAP:
        _ptrace(LISTEN, thread)  # It stays stopped until a SIGCONT, as if it were not traced.
    else:
        _ptrace(CONTINUE, thread, 0, 0 if event else stopped_by)


def _respond(thread: int, result: int | None) -> None:
    if result is not None:
        _ptrace(POKEUSER, thread, 8 * CALL_NUMBER, -1)  # No such call, so it is skipped.
        _ptrace(POKEUSER, thread, 8 * RESULT, result)
    _ptrace(CONTINUE, thread)


def _ptrace(request: int, thread: int, address: int = 0, value: int = 0) -> None:
    if _libc.ptrace(*map(ctypes.c_long, (request, thread, address, value))) == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
