"""What this system can enforce, found by trying it. Vendors' kernels misreport their version."""

import contextlib
import os
from dataclasses import dataclass

import landlockpy
from landlockpy import AccessFS, AccessNet, Ruleset, Scope
from seccompy import Filter, FilterFlag, flag_supported

HAS_SIGNAL_SCOPE, HAS_NOTIFICATIONS = 1, 2


@dataclass(frozen=True)
class Features:
    """`rights` are the kinds of file access that Landlock guards here."""

    rights: AccessFS
    signal_scope: bool
    notifications: bool


def find_features(needs_landlock: bool = True) -> Features:
    """Raises OSError, with the reason, if student code cannot be confined here."""
    rights = _file_rights()
    if needs_landlock and not rights:
        raise OSError("it needs Landlock, which this kernel lacks or has switched off")
    # Its first use starts a program to find libc, which no later fork should have to repeat.
    flag_supported(FilterFlag.NEW_LISTENER)
    # The other trials cannot be undone, so a fork makes them.
    if not (child := os.fork()):
        found = 0
        try:
            found |= HAS_SIGNAL_SCOPE * bool(rights and _has_signal_scope())
            found |= HAS_NOTIFICATIONS * _has_notifications()
        finally:
            os._exit(found)
    found = max(0, os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    return Features(rights, bool(found & HAS_SIGNAL_SCOPE), bool(found & HAS_NOTIFICATIONS))


def _file_rights() -> AccessFS:
    with contextlib.suppress(OSError):
        for abi in range(landlockpy.abi_version(), 0, -1):
            rights = landlockpy.fs_for_abi(abi)
            with contextlib.suppress(OSError):
                Ruleset(handled_fs=rights, handled_net=AccessNet.NONE).close()
                return rights
    return AccessFS(0)


def _has_signal_scope() -> bool:
    try:
        with Ruleset(
            handled_fs=AccessFS.MAKE_BLOCK, handled_net=AccessNet.NONE, scoped=Scope.SIGNAL
        ) as rules:
            rules.restrict()
    except OSError:
        return False
    try:
        os.kill(os.getppid(), 0)
    except PermissionError:
        return True
    return False


def _has_notifications() -> bool:
    """A process can have one listener only, and WSL 2 or a container may have taken it."""
    try:
        return Filter(flags=FilterFlag.NEW_LISTENER).load() is not None
    except OSError:
        return False
