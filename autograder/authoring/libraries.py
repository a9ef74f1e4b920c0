"""The libraries that lessons import, for the handout's lists of what to install."""

import contextlib
import re
import sys
from importlib.metadata import packages_distributions, version

from autograder.authoring.build import files_in
from autograder.authoring.source import LessonSource
from course.references.inline import NoSource, is_published
from course.repair.names import imported_modules

OWN = {"autograder", "checks", "course", "solutions_pkg"}


def libraries(sources: list[LessonSource]) -> dict[str, str]:
    """By module, the package that has it here. One that is not installed has no known package."""
    modules = {module for source in sources for module in _imported(source)}
    packages = packages_distributions()
    outside = modules - OWN - sys.stdlib_module_names
    return {module: packages[module][0] for module in sorted(outside) if module in packages}


def _imported(source: LessonSource) -> set[str]:
    """By its cells, by the modules that go out with it, and by answers like its own references."""
    release = source.release_path.parent
    scripts = [path for path in files_in(release) if path.suffix == ".py"]
    code = [cell.source for cell in source.master.cells if cell.cell_type == "code"]
    code += [path.read_text(encoding="utf-8", errors="replace") for path in scripts]
    for exercise in source.exercises.values():
        if not (exercise.is_fixed or is_published(exercise.written)):
            with contextlib.suppress(NoSource):
                code.append(exercise.code)
    local = {path.relative_to(release).parts[0].removesuffix(".py") for path in scripts}
    return {name.partition(".")[0] for text in code for name in imported_modules(text)} - local


def requirements(packages: list[str], listed: str) -> list[str]:
    """A line for each that is not `listed`: at least the release that the lesson was built with."""
    known = {_plain(name) for name in re.findall(r"^[\w.-]+", listed, re.MULTILINE)}
    new = [name for name in dict.fromkeys(packages) if _plain(name) not in known]
    return [f"{name}>={'.'.join(re.findall('[0-9]+', version(name))[:2])}" for name in new]


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
