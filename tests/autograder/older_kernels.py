"""Make this kernel act as an older one, for the grading processes that a test starts."""

import os
from pathlib import Path

SITECUSTOMIZE = """
import errno, sys
if "autograder.sandbox" in " ".join(sys.orig_argv):
    import seccompy
    from landlockpy import LandlockError, _syscall
    create, newest = _syscall.create_ruleset, _syscall.abi_version()

    def create_ruleset(attr):
        if attr.scoped and {scope!r} == "refused":
            raise LandlockError(errno.EINVAL, "Invalid argument")
        if {scope!r} == "ignored":
            attr.scoped = 0
        return create(attr)

    _syscall.create_ruleset, _syscall.abi_version = create_ruleset, lambda: min({abi}, newest)
    if not {seccomp}:
        def load(calls):
            raise OSError(errno.EINVAL, "Invalid argument")

        seccompy.Filter.load = load
    if {listener_taken}:
        try:
            taken = seccompy.Filter(flags=seccompy.FilterFlag.NEW_LISTENER).load()
        except OSError:
            pass  # A fresh interpreter has it from the warm parent.
"""
KERNELS = {
    "newest": {},
    "abi1": {"abi": 1},
    "abi2": {"abi": 2},
    "abi3": {"abi": 3},
    "abi4": {"abi": 4},
    "abi5": {"abi": 5},
    "abi6": {"abi": 6},
    "scope-refused": {"abi": 6, "scope": "refused"},
    "scope-ignored": {"abi": 6, "scope": "ignored"},
    "no-listener": {"listener_taken": True},
    "abi1-no-listener": {"abi": 1, "listener_taken": True},
}
WITHOUT_LANDLOCK = {"no-landlock": {"abi": 0}, "no-seccomp": {"abi": 0, "seccomp": False}}


def act_as(kernel, folder: Path, monkeypatch):
    """The kernel enforces only the rights that a ruleset names, so a lower ABI is a true one."""
    settings = {"abi": 99, "scope": "real", "listener_taken": False, "seccomp": True}
    settings |= (KERNELS | WITHOUT_LANDLOCK)[kernel]
    folder.mkdir(exist_ok=True)
    (folder / "sitecustomize.py").write_text(SITECUSTOMIZE.format(**settings))
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
