"""Which files student code may read: the system's programs and the Python installation."""

import os
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from autograder.model.course import BUNDLED
from autograder.model.limits import Setup

PRIVATE_PACKAGES = ("solutions_pkg", "autograder")
PARTS_OF_A_PREFIX = ("bin", "sbin", "lib", "lib64", "libexec", "share", "fonts", "pyvenv.cfg")
SYSTEM_FILES = [
    *(f"/etc/{name}" for name in ("ld.so.cache", "localtime", "alternatives", "fonts", "passwd")),
    *(f"/etc/{name}" for name in ("group", "nsswitch.conf", "mime.types", "os-release")),
    "/etc/matplotlibrc",
    "/etc/ssl/openssl.cnf",
    "/etc/ssl/certs",
    *(f"/proc/{name}" for name in ("cpuinfo", "meminfo", "stat")),
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
]


def readable_paths(setup: Setup) -> list[Path]:
    """Landlock can only grant, so a folder that hides something is granted piece by piece."""
    prefixes = {Path(p) for p in ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)}
    roots = [prefix / part for prefix in prefixes for part in PARTS_OF_A_PREFIX]
    roots += map(Path, [*SYSTEM_FILES, *filter(None, sys.path), *setup.readable])
    roots += _folders_of("course") if setup.is_lesson else []

    hidden = [BUNDLED, *map(Path, setup.hidden)]
    for package in PRIVATE_PACKAGES:
        hidden += _folders_of(package)
        for prefix in prefixes:
            hidden += prefix.glob(f"lib/python*/*-packages/{package}")
    secret = {path.resolve() for path in hidden}
    found = {root.resolve() for root in roots if os.path.exists(root)}
    return sorted({path for root in found for path in _around(root, secret)})


def listable_paths() -> list[Path]:
    """`import` lists site-packages, which is granted piece by piece where bayeslab is in it."""
    folders = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    return [folder for folder in folders if folder.is_dir()]


def _folders_of(package: str) -> list[Path]:
    spec = find_spec(package)
    return [Path(folder) for folder in spec.submodule_search_locations or []] if spec else []


def _around(path: Path, secret: set[Path]) -> Iterator[Path]:
    if path in secret:
        return
    below = {each for each in secret if each.is_relative_to(path)}
    if not below:
        yield path
        return
    for child in path.iterdir():
        # A grant follows links, and lib64 often points at the lib that is being taken apart.
        if not child.is_symlink():
            yield from _around(child, below)
