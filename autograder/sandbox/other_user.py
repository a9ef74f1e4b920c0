"""Run student code as a user who owns nothing else. It needs root, and stands in for Landlock."""

import ctypes
import itertools
import os
import resource
from pathlib import Path

# The mode of a folder that others may go through, but not list.
PASS_THROUGH = 0o711
PR_SET_NO_NEW_PRIVS = 38


def become(user: int, most_tasks: int) -> None:
    """For good. The kernel then also keeps this process's memory from the user's others."""
    resource.setrlimit(resource.RLIMIT_NPROC, (most_tasks, most_tasks))
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "cannot give up privileges")
    # The user has no account in which `getpass.getuser` could look.
    os.environ["USER"] = "student"


def give(folder: Path, user: int) -> None:
    """From the bottom up, so that the user can change nothing that is still to be given."""
    for parent, folders, files in os.walk(folder, topdown=False):
        for name in itertools.chain(files, folders):
            os.lchown(os.path.join(parent, name), user, user)
    os.lchown(folder, user, user)
