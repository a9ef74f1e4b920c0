"""Lock the calling process in, for good. Linux only; root is confined like any other user."""

import ctypes
import errno
import os
import signal
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import landlockpy
from landlockpy import AccessFS, Ruleset, Scope
from seccompy import Action, ArgCmp, CmpOp, Filter, FilterFlag, bpf
from seccompy.notify import Listener

from autograder.model.limits import Setup
from autograder.sandbox.readable import listable_paths, readable_paths

OLDEST_ABI = 3  # Linux 6.2. Before it, any file could be truncated.
ABI_WITH_SIGNAL_SCOPE = 6
PR_SET_PDEATHSIG = 1
CLONE_NAMESPACES = 0x7E020000
X32_CALLS = 0x40000000
F_SETOWN, F_SETOWN_EX = 8, 15
SET_FILE_FLAGS = (0x40086602, 0x401C5820)

READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
READ_FOLDER = READ_FILE | AccessFS.READ_DIR
OWN_FOLDER = ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)

DENIED = """
    socket connect bind ptrace process_vm_readv process_vm_writev pidfd_getfd unshare setns
    io_uring_setup bpf perf_event_open userfaultfd keyctl add_key request_key syslog
    shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl
    mq_open mq_unlink memfd_create memfd_secret setpriority ioprio_set fallocate
""".split()  # noqa: SIM905
# Landlock does not guard a file's mode, owner, times or attributes, and `shutil.copy` must still
# work, so these report success and do nothing. So do the two ways out of the process group.
IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat
    file_setattr setsid setpgid
""".split()  # noqa: SIM905
ONLY_ON_ITSELF = [
    "prlimit64",
    "sched_setaffinity",
    "sched_setscheduler",
    "sched_setparam",
    "sched_setattr",
]
SIGNALS = ["kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_send_signal"]

_libc = ctypes.CDLL(None, use_errno=True)


class Confinement:
    """Worked out once in the warm parent, and applied in each of its forks."""

    def __init__(self, setup: Setup) -> None:
        if not landlockpy.supported() or landlockpy.abi_version() < OLDEST_ABI:
            raise OSError("it needs Linux 6.2 or later, with Landlock switched on")
        paths = readable_paths(setup)
        self.grants = [(str(path), READ_FOLDER if path.is_dir() else READ_FILE) for path in paths]
        self.grants += [(str(path), AccessFS.READ_DIR) for path in listable_paths()]
        self.grants.append((os.devnull, READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE))
        self.filter = _system_call_filter()

    def apply(self, scratch: Path) -> Listener:
        """Returns the channel on which the grader is asked before each new process or thread."""
        with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
            for path, access in [
                *self.grants,
                (str(scratch), OWN_FOLDER),
                ("/proc/self", READ_FOLDER),
            ]:
                rules.allow_path(path, access)
            rules.restrict()
        _drop_capabilities()
        _libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        if landlockpy.abi_version() < ABI_WITH_SIGNAL_SCOPE:
            _signal_filter(os.getpid()).load()
        _NativeCallsOnly().load()
        listener = self.filter.load()
        assert listener is not None
        return listener


def _drop_capabilities() -> None:
    """With no_new_privs, which Landlock has set, root does not get them back by `exec` either."""
    version_3 = (ctypes.c_uint32 * 2)(0x20080522, 0)
    if _libc.capset(version_3, (ctypes.c_uint32 * 6)()):
        raise OSError(ctypes.get_errno(), "cannot drop capabilities")


def _system_call_filter() -> Filter:
    calls = Filter(flags=FilterFlag.NEW_LISTENER)
    for name in _present(DENIED):
        calls.errno(name, errno.EPERM)
    for name in _present(IGNORED):
        calls.errno(name, 0)
    for name in ONLY_ON_ITSELF:
        calls.errno(name, errno.EPERM, args=[ArgCmp(0, CmpOp.NE, 0)])
    # asyncio needs a pair of stream sockets. A datagram pair could send to any named socket.
    calls.allow("socketpair", args=[_int(0, socket.AF_UNIX), _int(1, socket.SOCK_STREAM, 0xF)])
    calls.errno("socketpair", errno.EPERM)
    calls.errno("prctl", errno.EPERM, args=[_int(0, PR_SET_PDEATHSIG)])
    for request in SET_FILE_FLAGS:
        calls.errno("ioctl", errno.EPERM, args=[_int(1, request)])
    # The flags of clone3 are out of a filter's sight. The C library falls back on clone.
    calls.errno("clone3", errno.ENOSYS)
    calls.notify("clone", args=[_int(0, 0, CLONE_NAMESPACES)])
    calls.errno("clone", errno.EPERM)
    for name in _present(["fork", "vfork"]):
        calls.notify(name)
    calls.program  # noqa: B018  Compiled here, once for all forks.
    return calls


def _signal_filter(pid: int) -> Filter:
    """Before Linux 6.12, Landlock lets signals out. Allow only those aimed at this process."""
    calls = Filter()
    for name in SIGNALS:
        calls.allow(name, args=[_int(0, pid)])
        calls.errno(name, errno.EPERM)
    for command in (F_SETOWN, F_SETOWN_EX):
        calls.errno("fcntl", errno.EPERM, args=[_int(1, command)])
    for request in (0x8901, 0x8902):  # FIOSETOWN and SIOCSPGRP do the same for a socket.
        calls.errno("ioctl", errno.EPERM, args=[_int(1, request)])
    return calls


class _NativeCallsOnly(Filter):
    """Some x86-64 kernels take each call under a second number, which would miss our rules."""

    @property
    def program(self) -> bytes:
        refuse, allow = bpf.Ret(Action.ERRNO | errno.ENOSYS), bpf.Ret(Action.ALLOW)
        test = bpf.Jump(bpf.BPF_JGEQ, X32_CALLS, None, "native")
        return bpf.assemble([bpf.Load(0), test, refuse, allow], {"native": 3})


def _int(index: int, value: int, mask: int = 0xFFFFFFFF) -> Any:
    """The kernel ignores the upper half of an int argument, so the comparison must too."""
    return ArgCmp(index, CmpOp.MASKED_EQ, value, mask)


def _present(names: list[str]) -> Iterator[str]:
    """Arm lacks the oldest calls."""
    from seccompy import syscalls

    table = (
        syscalls.X86_64_SYSCALLS if os.uname().machine == "x86_64" else syscalls.AARCH64_SYSCALLS
    )
    return (name for name in names if name in table)
