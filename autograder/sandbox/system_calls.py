"""The seccomp filters, which guard all that Landlock does not."""

import errno
import os
import socket
import termios
from collections.abc import Iterator

from landlockpy import AccessFS
from seccompy import Action, ArgCmp, CmpOp, Filter, FilterFlag, bpf, syscalls

from autograder.sandbox.features import Features

PR_SET_PDEATHSIG = 1
CLONE_NAMESPACES = 0x7E020000
X32_CALLS = 0x40000000
SIGN_BIT = 0x80000000
F_SETOWN, F_SETOWN_EX, F_SETLEASE = 8, 15, 1024
NEITHER_READ_NOR_WRITE = 3

DENIED = """
    socket connect bind ptrace process_vm_readv process_vm_writev pidfd_getfd unshare setns
    io_uring_setup bpf perf_event_open userfaultfd keyctl add_key request_key syslog
    shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl
    mq_open mq_unlink memfd_create memfd_secret setpriority ioprio_set fallocate
    inotify_add_watch fanotify_init
""".split()  # noqa: SIM905
# Landlock does not guard a file's mode, owner, times or attributes, and `shutil.copy` must still
# work, so these report success and do nothing.
IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat
    file_setattr
""".split()  # noqa: SIM905
ONLY_ON_ITSELF = [
    "prlimit64",
    "sched_setaffinity",
    "sched_setscheduler",
    "sched_setparam",
    "sched_setattr",
]
# Any other request could change a file that is open only for reading, or work a device.
HARMLESS_IOCTLS = [termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX]

NEW_TASKS = ["clone", "fork", "vfork"]
GROUPS = ["setsid", "setpgid", "getpgid", "getpgrp"]
SIGNALS = ["kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"]
NUMBERS = syscalls.X86_64_SYSCALLS if os.uname().machine == "x86_64" else syscalls.AARCH64_SYSCALLS


def common_filters(features: Features) -> list[Filter]:
    """For all confined code, the instructor's included."""
    calls = Filter()
    for name in _present(DENIED):
        calls.errno(name, errno.EPERM)
    for name in _present(IGNORED):
        calls.errno(name, 0)
    for name in ONLY_ON_ITSELF:
        calls.errno(name, errno.EPERM, args=[ArgCmp(0, CmpOp.NE, 0)])
    # asyncio needs a pair of stream sockets. A datagram pair could send to any named socket.
    calls.allow("socketpair", args=[_int(0, socket.AF_UNIX), _int(1, socket.SOCK_STREAM, 0xF)])
    calls.errno("socketpair", errno.EPERM)
    for request in HARMLESS_IOCTLS:
        calls.allow("ioctl", args=[_int(1, request)])
    calls.errno("ioctl", errno.ENOTTY)
    calls.errno("fcntl", errno.EPERM, args=[_int(1, F_SETLEASE)])
    # A filter cannot see the flags of these two. Callers fall back on clone and openat.
    calls.errno("clone3", errno.ENOSYS)
    calls.errno("openat2", errno.ENOSYS)
    calls.allow("clone", args=[_int(0, 0, CLONE_NAMESPACES)])
    calls.errno("clone", errno.EPERM)
    _guard_files(calls, features)
    return [_NativeCallsOnly(), _compiled(calls)]


def _guard_files(calls: Filter, features: Features) -> None:
    """Leaves one way to shorten a file, which is to open it for writing. Landlock guards that."""
    for name in _present(["open", "openat"]):
        flags = 1 if name == "open" else 2
        # Landlock lets any file at all be opened in this mode.
        calls.errno(name, errno.EACCES, args=[_int(flags, NEITHER_READ_NOR_WRITE, os.O_ACCMODE)])
        if AccessFS.TRUNCATE not in features.rights:
            emptying_reader = _int(flags, os.O_RDONLY | os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC)
            calls.errno(name, errno.EACCES, args=[emptying_reader])
    if AccessFS.TRUNCATE not in features.rights:
        calls.errno("truncate", errno.EACCES)


def student_filter(features: Features) -> Filter:
    """Keeps a submission's processes together, and refers what takes thought to the supervisor."""
    calls = Filter(flags=FilterFlag.NEW_LISTENER if features.notifications else FilterFlag.NONE)
    refer = calls.notify if features.notifications else calls.trace
    calls.errno("prctl", errno.EPERM, args=[_int(0, PR_SET_PDEATHSIG)])
    # With a listener of its own, the code could answer in the supervisor's place.
    listener = int(FilterFlag.NEW_LISTENER)
    calls.errno("seccomp", errno.EPERM, args=[_int(1, listener, listener)])
    for name in _present(NEW_TASKS + GROUPS):
        refer(name)
    if features.signal_scope:
        refer("kill", args=[_int(0, 0)])
        refer("kill", args=[_int(0, SIGN_BIT, SIGN_BIT)])
    else:
        for name in SIGNALS:
            refer(name)
        calls.errno("pidfd_send_signal", errno.ENOSYS)
        # The owner of a file descriptor is signalled when it is ready.
        for command in (F_SETOWN, F_SETOWN_EX):
            calls.errno("fcntl", errno.EPERM, args=[_int(1, command)])
    return _compiled(calls)


class _NativeCallsOnly(Filter):
    """Some x86-64 kernels take each call under a second number, which would miss our rules."""

    @property
    def program(self) -> bytes:
        refuse, allow = bpf.Ret(Action.ERRNO | errno.ENOSYS), bpf.Ret(Action.ALLOW)
        test = bpf.Jump(bpf.BPF_JGEQ, X32_CALLS, None, "native")
        return bpf.assemble([bpf.Load(0), test, refuse, allow], {"native": 3})


def _compiled(calls: Filter) -> Filter:
    calls.program  # noqa: B018  Compiled here, once for all forks.
    return calls


def _int(index: int, value: int, mask: int = 0xFFFFFFFF) -> ArgCmp:
    """The kernel ignores the upper half of an int argument, so the comparison must too."""
    return ArgCmp(index, CmpOp.MASKED_EQ, value, mask)


def _present(names: list[str]) -> Iterator[str]:
    """Arm lacks the oldest calls."""
    return (name for name in names if name in NUMBERS)
