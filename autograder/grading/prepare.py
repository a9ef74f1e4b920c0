"""Gather an assignment from its course folder."""

import dataclasses
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.model.borrowing import lenders
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.lesson import PRIVATE, LessonFolder, keeping
from autograder.model.limits import Setup
from autograder.model.released import for_students
from autograder.model.secret import secret_seed

if TYPE_CHECKING:
    from autograder.model.assignment import Assignment
    from course.repair.cells import Master

# The settings that can change an automatic mark, beside those in Setup.
MARKING_SETTINGS = """
    Autograde ClearHiddenTests ClearMarkScheme ClearSolutions IgnorePattern IncludeHeaderFooter
    InstantiateTests
""".split()  # noqa: SIM905


def master_paths(course: Course, name: str) -> list[Path]:
    paths = sorted(course.path("source", name).glob("*.ipynb"))
    if not paths:
        raise Refusal(f"{course.path('source', name)} has no notebook. Run `bayeslab build`.")
    return paths


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise Refusal(f"{path} is not a readable notebook: {error}") from error


def sources_of(notebook: Any, kind: str | None = None) -> list[str]:
    return ["".join(c["source"]) for c in notebook["cells"] if kind in (None, c["cell_type"])]


def prepare(course: Course, name: str, setup: Setup) -> "Assignment":
    return with_checks(course, without_checks(course, name, setup))


def without_checks(course: Course, name: str, setup: Setup) -> "Assignment":
    """Enough to tell what needs grading. Drawing a lesson's checks takes a second or more."""
    from autograder.grading.masters import cached_masters, require_python
    from autograder.model.assignment import Assignment

    paths, config = master_paths(course, name), course.config
    notebooks = [read_json(path) for path in paths]
    for path, notebook in zip(paths, notebooks):
        require_python(path, notebook)
    ignore = [*course.ignore, *(PRIVATE if setup.is_lesson else [])]
    support = dict(_support_files(paths[0].parent, ignore))

    extras = [config.IncludeHeaderFooter.get(end, "") for end in ("header", "footer")]
    key = _digest(
        [
            (path.name, notebook["metadata"].get("kernelspec"))
            for path, notebook in zip(paths, notebooks)
        ],
        [[(c["source"], c["cell_type"], c["metadata"]) for c in n["cells"]] for n in notebooks],
        [(path, hashlib.sha256(content).digest()) for path, content in support.items()],
        [
            path.read_bytes()
            for x in [*extras, "autotests.yml"]
            if (path := course.root / x).is_file()
        ],
        [config[section] for section in MARKING_SETTINGS],
        code_digest(),
    )
    masters = cached_masters(course, paths, course.private / name / "masters.json", key)
    if setup.is_lesson:
        support = _as_released(support, masters)
    checks = _what_checks_are_drawn_from(course, name) if setup.is_lesson else []
    # Where the inbox is, and how processes start, change no mark.
    conditions = dataclasses.replace(setup, hidden=[], fork=True)
    pattern = config.IgnorePattern
    return Assignment(
        name=name,
        masters=masters,
        setup=setup,
        fingerprint=_digest(key, checks, conditions, ignore, _installed_packages()),
        support=support,
        replaceable=config.Autograde.get("exclude_overwriting", {}).get(name, []),
        ignore=course.ignore,
        ignored_stderr=pattern.get("pattern", "") if pattern.get("enabled", False) else "",
        checks={},
        references={},
        others=_other_assignments(course, name),
    )


def code_digest() -> str:
    """Changes with bayeslab itself: the grader, the judge and the reference algorithms."""
    digest = hashlib.sha256()
    for package in ("autograder", "course", "solutions_pkg"):
        spec = find_spec(package)
        assert spec is not None and spec.origin is not None
        folder = Path(spec.origin).parent
        for path in sorted(folder.rglob("*.py")):
            if not path.is_relative_to(folder / "bundled"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _installed_packages() -> list[str]:
    """So that installing a library that students used brings a regrade."""
    folders = [entry for entry in sys.path if entry.endswith("-packages") and os.path.isdir(entry)]
    return sorted(name for f in folders for name in os.listdir(f) if name.endswith(".dist-info"))


def _support_files(folder: Path, ignore: list[str]) -> Iterator[tuple[str, bytes]]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(f for f in folders if not any(fnmatch(f, glob) for glob in ignore))
        for name in sorted(names):
            if not any(fnmatch(name, glob) for glob in [*ignore, "*.ipynb"]):
                path = Path(parent, name)
                yield path.relative_to(folder).as_posix(), path.read_bytes()


def _as_released(files: dict[str, bytes], masters: list["Master"]) -> dict[str, bytes]:
    """In a lesson, student code finds only the files that the handout has."""
    cells = [cell for master in masters for cell in master.cells]
    release, model = ("\n".join(getattr(c, text) for c in cells) for text in ("released", "model"))
    checks = {n: _without_answers(n, c) for n, c in files.items() if n.endswith(".checks.json")}
    return for_students(files, release, model) | checks


def _without_answers(name: str, checks: bytes) -> bytes:
    """Or an answer in an exam could look a pencil exercise's value up while it is graded."""
    if not any(each["call"] == each["name"] for each in json.loads(checks)["checks"]):
        return checks
    from autograder.model.exam import without_pencil_answers
    from course.checking.frozen import FrozenLesson

    return without_pencil_answers(FrozenLesson.loads(checks, name)).dumps().encode()


def _what_checks_are_drawn_from(course: Course, name: str) -> list[Any]:
    folder = course.path("source", name)
    files = [each / "checks.py" for each in [folder, *sorted(lenders(folder))]]
    return [secret_seed(course.root), *(path.read_bytes() for path in files if path.is_file())]


def with_checks(course: Course, assignment: "Assignment") -> "Assignment":
    """The reference runs here, once for the whole class."""
    if assignment.checks or not assignment.setup.is_lesson:
        return assignment
    from autograder.grading.references import pack
    from course.checking.hidden import FullCheck

    source, seed = LessonFolder(course, assignment.name), secret_seed(course.root)
    tests = [cell.grade_id for m in assignment.masters for cell in m.cells if cell.is_test]
    exercises = keeping(source.folder, source.declared, tests)
    try:
        checks = {test: FullCheck.draw(exercises[test], seed, exercises) for test in tests}
        called = [name for name in tests if not checks[name].public.is_fixed]
        lent = {*called, *(name for check in checks.values() for name in check.may_borrow)}
        references = {name: pack(exercises[name].reference) for name in lent}
    except Exception as error:
        raise source.refusal(error) from error
    return dataclasses.replace(assignment, checks=checks, references=references)


def _other_assignments(course: Course, name: str) -> dict[str, frozenset[str]]:
    from course.repair.cells import normalise

    others = {}
    for other in set(course.assignments()) - {name}:
        paths = [
            p for step in ("source", "release") for p in course.path(step, other).glob("*.ipynb")
        ]
        try:
            notebooks = list(map(read_json, paths))
            others[other] = frozenset(normalise(text) for n in notebooks for text in sources_of(n))
        except (Refusal, LookupError):
            continue  # An unfinished draft must not stop this assignment's grading.
    return others
