"""Stop before grading by a master that is not the one the instructor means."""

import hashlib
import re
from itertools import permutations
from pathlib import Path
from typing import Any

from autograder.grading.prepare import master_paths, read_json
from autograder.model.borrowing import lenders, master_in
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.model.lesson import LessonFolder

COPY = re.compile(r"copy|copie|kopie|copia|backup|\bbak\b|old|orig|\(\d+\)", re.IGNORECASE)


def require_built(course: Course, name: str) -> None:
    lesson, paths = LessonFolder(course, name), master_paths(course, name)
    if course.is_lesson(name) and lesson.text_path.is_file():
        strays = [path for path in paths if path != lesson.master_path]
    else:
        strays = [one for one, other in permutations(paths, 2) if _is_copy(course, one, other)]
    if strays:
        raise Refusal(
            f"{strays[0]} looks like a stray copy. It would count as a part of {name} that nobody "
            "handed in. Move it out of that folder."
        )
    if course.is_lesson(name) and lesson.text_path.is_file():
        _require_same_cells(lesson)


def _is_copy(course: Course, path: Path, original: Path) -> bool:
    """It has the other's graded cells, and either a copy's name or no release of its own."""
    own, theirs = (set(_points(read_json(each))) for each in (path, original))
    release = course.path("release", path.parent.name)
    is_unreleased = (release / original.name).is_file() and not (release / path.name).is_file()
    is_named_so = original.stem in path.stem and COPY.search(path.stem.replace(original.stem, ""))
    return bool(own & theirs) and (bool(is_named_so) or is_unreleased and own <= theirs)


def _points(notebook: Any) -> dict[str, float]:
    roles = [cell["metadata"].get("nbgrader", {}) for cell in notebook["cells"]]
    return {role["grade_id"]: role.get("points", 0) for role in roles if role.get("grade")}


def note_built(lesson: LessonFolder) -> None:
    """Reading the Markdown is slow, so files that are known to agree are not compared again."""
    write_whole(*_stamp(lesson))


def _stamp(lesson: LessonFolder) -> tuple[Path, str]:
    folders = [lesson.folder, *lenders(lesson.folder)]
    made_from = [p for f in folders for p in (master_in(f), f / "checks.py") if p.is_file()]
    content = b"".join(map(Path.read_bytes, [*made_from, lesson.master_path]))
    return lesson.course.private / lesson.name / "built", hashlib.sha256(content).hexdigest()


def _require_same_cells(lesson: LessonFolder) -> None:
    seen, digest = _stamp(lesson)
    if seen.is_file() and seen.read_text() == digest:
        return
    from autograder.authoring.source import LessonSource

    written = LessonSource(lesson.course, lesson.name).master
    if _graded_parts(written) != _graded_parts(read_json(lesson.master_path)):
        raise Refusal(
            f"{lesson.text_path} has changed since {lesson.master_path.name} was made from it. "
            f"Run `bayeslab build {lesson.name}`, or put the text back as it was."
        )
    note_built(lesson)


def _graded_parts(notebook: Any) -> tuple[object, ...]:
    """Points, and all but the prose and the generated check cells."""
    roles = [(cell, cell["metadata"].get("nbgrader", {})) for cell in notebook["cells"]]
    own = [
        cell
        for cell, role in roles
        if role.get("solution") or role.get("locked") and not role.get("grade")
    ]
    return _points(notebook), ["".join(cell["source"]).split() for cell in own]
