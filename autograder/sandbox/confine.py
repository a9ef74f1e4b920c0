"""Lock the calling process in, for good. Linux only; root is confined like any other user."""

import contextlib
import ctypes
import os
import signal
from pathlib import Path

from landlockpy import AccessFS, AccessNet, Ruleset, Scope
from seccompy.notify import Listener

from autograder.model.limits import Setup
from autograder.sandbox import stand_ins
from autograder.sandbox.features import find_features
from autograder.sandbox.readable import listable_paths, readable_paths
from autograder.sandbox.system_calls import PR_SET_PDEATHSIG, common_filters, student_filter

READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
READ_FOLDER = READ_FILE | AccessFS.READ_DIR
OWN_FOLDER = ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)
DISCARD = (os.devnull, READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)

_libc = ctypes.CDLL(None, use_errno=True)


class Confinement:
    """Worked out once in the warm parent, before it imports libraries, and applied in its forks.

    `apply_shared`, `apply` and `narrow` are layers, in that order. Each can only take rights away,
    and binds the calling thread and all that it starts afterwards.
    """

    def __init__(self, setup: Setup) -> None:
        self.features = find_features(needs_landlock=setup.user is None)
        paths = [*readable_paths(setup), stand_ins.FOLDER]
        self.grants = [(str(path), READ_FOLDER if path.is_dir() else READ_FILE) for path in paths]
        self.grants += [(str(path), AccessFS.READ_DIR) for path in listable_paths()]
        self.common_filters = common_filters(self.features)
        self.student_filter = student_filter(self.features)
        stand_ins.install(for_files=AccessFS.TRUNCATE not in self.features.rights)

    def apply_shared(self, folder: Path) -> None:
        """For the instructor's code alone, in a process that students' are then forked from."""
        # A grant of /proc/self would mean this process only, and no fork could add its own.
        self._restrict(self.features.rights, folder, [*self.grants, ("/proc", READ_FOLDER)])
        self._apply_common()

    def apply(self, scratch: Path) -> Listener | None:
        """For a student's code. It needs a `Supervisor`, which takes the listener if one exists."""
        if os.getpgrp() != os.getpid():
            os.setsid()
        self._restrict(self.features.rights, scratch, [*self.grants, ("/proc/self", READ_FOLDER)])
        self._apply_common()
        return self.student_filter.load()

    def narrow(self, folder: Path) -> None:
        """From now on, write only below `folder`."""
        self._restrict(self.features.rights & ~READ_FOLDER, folder, [])

    def _restrict(self, rights: AccessFS, own: Path, grants: list[tuple[str, AccessFS]]) -> None:
        stand_ins.use_folder(own)
        if not self.features.rights:  # Running as another user takes Landlock's place.
            return
        scope = Scope.SIGNAL if self.features.signal_scope else Scope.NONE
        # The network is left to seccomp, which lets no socket be made, bound or connected.
        with Ruleset(handled_fs=rights, handled_net=AccessNet.NONE, scoped=scope) as rules:
            for path, access in [*grants, DISCARD, (str(own), OWN_FOLDER)]:
                with contextlib.suppress(FileNotFoundError):  # It has gone since it was listed.
                    rules.allow_path(path, access)
            rules.restrict()

    def _apply_common(self) -> None:
        # With no_new_privs, which Landlock has set, root does not get them back by `exec` either.
        version_3 = (ctypes.c_uint32 * 2)(0x20080522, 0)
        if _libc.capset(version_3, (ctypes.c_uint32 * 6)()):
            raise OSError(ctypes.get_errno(), "cannot drop capabilities")
        _libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        for calls in self.common_filters:
            if not calls.loaded:
                calls.load()
