"""The packages that the autograder installs, at the versions that grade on this machine."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import PurePosixPath

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from autograder.model.assignment import Assignment
from autograder.model.errors import Refusal
from course.repair.names import imported_modules

FOR_GRADING = """
    cloudpickle ipykernel landlockpy latex2mathml markdown-it-py mdit-py-plugins nh3 numpy psutil
    seccompy
""".split()  # noqa: SIM905
FOR_LESSONS = ["beautifulsoup4", "ipywidgets", "matplotlib", "nbformat", "pandas", "scipy"]
OWN_MODULES = {"autograder", "checks", "course", "solutions_pkg"}
GRADESCOPE = {
    "os_name": "posix",
    "platform_machine": "x86_64",
    "platform_system": "Linux",
    "sys_platform": "linux",
}
EXTENSION = re.compile(r"^\s*%(?:(matplotlib)\b|(?:re)?load_ext +(\w+))", re.MULTILINE)


def imported_libraries(assignment: Assignment, checks: str) -> tuple[set[str], set[str]]:
    """The packages that the instructor's code imports, and the modules that no package here has."""
    scripts = {name: file for name, file in assignment.support.items() if name.endswith(".py")}
    code = [c.model for master in assignment.masters for c in master.cells if c.kind == "code"]
    code += [checks, *(script.decode(errors="replace") for script in scripts.values())]
    names = [name for text in code for name in imported_modules(text)]
    names += ["".join(found) for text in code for found in EXTENSION.findall(text)]
    modules = {name.partition(".")[0] for name in [*names, *assignment.setup.preload]}
    local = {part.removesuffix(".py") for name in scripts for part in PurePosixPath(name).parts}
    modules -= {*sys.stdlib_module_names, *OWN_MODULES, *local, "autoreload"}
    installed = metadata.packages_distributions()
    return {name for m in modules for name in installed.get(m, [])}, modules - {*installed}


def pinned(is_lesson: bool, libraries: Iterable[str]) -> list[str]:
    """With all that they need. One that only Linux has may keep the range that asked for it."""
    ours = {each.name: each for each in map(Requirement, metadata.requires("bayeslab") or [])}
    own = [*FOR_GRADING, *FOR_LESSONS * is_lesson]
    waiting = [*(ours.get(name) or Requirement(name) for name in own), *map(_installed, libraries)]
    lines: dict[str, str] = {}
    seen: set[tuple[str, str]] = set()
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        extras = {"", *wanted.extras}
        if name == "bayeslab" or seen >= (asked := {(name, extra) for extra in extras}):
            continue
        seen |= asked
        try:
            found = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            lines[name] = f"{name}{wanted.specifier}"
            continue
        lines[name] = f"{name}=={Version(found.version).public}"
        waiting += [each for each in map(Requirement, found.requires or []) if _holds(each, extras)]
    return [lines[name] for name in sorted(lines)]


def oldest_python(requirements: list[str]) -> str:
    """Of this release, since the references travel as compiled code, which no other can read."""
    pins = [line.partition("==")[0] for line in requirements if "==" in line]
    needs = [metadata.metadata(name).get_all("Requires-Python", []) for name in pins]
    allowed = SpecifierSet(",".join(each for need in needs for each in need))
    major, minor, micro = sys.version_info[:3]
    versions = [f"{major}.{minor}.{patch}" for patch in range(micro + 1)]
    return next(filter(allowed.contains, versions), versions[-1])


def _installed(name: str) -> Requirement:
    try:
        wanted = Requirement(name)
        found = metadata.version(wanted.name)
    except (InvalidRequirement, metadata.PackageNotFoundError):
        raise Refusal(
            f"No package called {name} is installed here. Install it, so that `bayeslab grade` "
            "and Gradescope have the same version."
        ) from None
    if not wanted.specifier.contains(found, prereleases=True):
        raise Refusal(f"Gradescope gets the version that is installed here, {found}, not {name}.")
    return wanted


def _holds(requirement: Requirement, extras: set[str]) -> bool:
    marker = requirement.marker
    return not marker or any(marker.evaluate(GRADESCOPE | {"extra": extra}) for extra in extras)
