"""Keep student code from the zip's files and from the results, in the best way that works here."""

import contextlib
import functools
import os
import pwd
import random
import stat
import sys
from dataclasses import replace
from pathlib import Path

import psutil

from autograder.gradescope.apart import apart
from autograder.gradescope.plan import PYTHONS
from autograder.model.errors import CannotConfine, Refusal
from autograder.model.limits import Setup
from autograder.sandbox import other_user, stand_ins
from autograder.sandbox.runner import Runner

# Above the ids of people's accounts, and within those that a container is given.
SPARE_USERS = range(61000, 65000)


def isolated(setup: Setup, source: Path) -> Setup:
    """By Landlock, or else as another user: with seccomp's rules, or at the last without."""
    setup = replace(setup, confined=True, hidden=[str(path) for path in _secrets(source)])
    if not (problem := _problem_with(setup)):
        return setup
    if os.geteuid() == 0:
        user = _spare_user()
        _close_to_others(source)
        for way in (replace(setup, user=user), replace(setup, user=user, confined=False)):
            if not (second := _problem_with(way)):
                _require_closed(source, user)
                return way
    else:
        second = "that needs root"
    raise Refusal(
        f"Student code cannot be confined here ({problem}), nor run as another user ({second}). "
        "So it was not run."
    )


def describe(setup: Setup) -> str:
    if setup.user is None:
        return "Student code is confined by Landlock and seccomp."
    network = "with no network" if setup.confined else "and can reach the network"
    return f"Student code runs as another user, {network}."


def _secrets(source: Path) -> list[Path]:
    beside = [
        source.parent / name for name in ("results", "submission", "submission_metadata.json")
    ]
    inside = [path for path in source.iterdir() if path.name not in PYTHONS]
    return [path for path in [*beside, *source.parent.glob("*.zip"), *inside] if path.exists()]


def _problem_with(setup: Setup) -> str:
    def start() -> None:
        with contextlib.closing(Runner(replace(setup, preload=[], is_lesson=False))) as runner:
            runner.require_working()

    try:
        apart(start)
    except CannotConfine as error:
        return str(error.args[0])
    except (Refusal, OSError) as error:
        return str(error)
    return ""


def _spare_user() -> int:
    """One with no account, so that nothing on the system need change."""
    taken = {account.pw_uid for account in pwd.getpwall()}
    taken |= {each.info["uids"].real for each in psutil.process_iter(["uids"]) if each.info["uids"]}
    return random.choice([user for user in SPARE_USERS if user not in taken])


def _close_to_others(source: Path) -> None:
    """Only the stand-ins stay open, which a Python that student code starts must load."""
    private = source / "private"
    for path in [*_secrets(source), *private.rglob("*")]:
        path.chmod(path.stat().st_mode & 0o700)
    for path in [stand_ins.FOLDER, *stand_ins.FOLDER.glob("*.py")]:
        path.chmod(0o755)
    for folder in stand_ins.FOLDER.parents:
        if folder.is_relative_to(source):
            folder.chmod(other_user.PASS_THROUGH)
    # Whoever may write to this folder could put another results/ in it.
    if not (mode := source.parent.stat().st_mode) & stat.S_ISVTX:
        source.parent.chmod(mode & ~0o022 | stat.S_IXOTH)


def _require_closed(source: Path, user: int) -> None:
    """Some file systems ignore modes. And with no libraries, every answer would fail."""
    problem = apart(functools.partial(_problem_as, user, _secrets(source)))
    if problem != "":
        raise Refusal(f"Student code would run as another user here, who {problem}.")


def _problem_as(user: int, secrets: list[Path]) -> str:
    other_user.become(user, most_tasks=1)
    for path in secrets:
        if os.access(path, os.R_OK) or os.access(path, os.W_OK):
            return f"could read or change {path}"
    for file in (os.__file__, psutil.__file__, sys.executable):
        if not os.access(file, os.R_OK):
            return f"cannot read {file}. Every folder above it must be open to others (chmod o+x)"
    return ""
