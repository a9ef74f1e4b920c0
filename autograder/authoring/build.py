"""Make everything that comes from a lesson's source. A failed build changes nothing."""

import contextlib
import copy
import json
import logging
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.authoring.execute import executed
from autograder.authoring.solutions import GIVEN
from autograder.authoring.source import START, LessonSource
from autograder.authoring.steps import with_steps
from autograder.authoring.trial import require_full_marks
from autograder.authoring.unbuilt import note_built
from autograder.authoring.walkthrough import worked_answers
from autograder.grading.masters import read_master
from autograder.model.borrowing import lenders
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.model.lesson import PRIVATE
from autograder.model.released import for_students
from course.checking.frozen import FrozenLesson
from course.checking.judge import caller_in, judge
from course.repair.cells import pack_cells, unpack_cells


def build_lesson(source: LessonSource) -> None:
    if (start := START.search(_text(source.master))) and start[1] != source.name:
        raise Refusal(f'{source.text_path}: {start[0]} must be start("{source.name}").')
    public = replace(with_steps(source), handed_out=_handed_out(source)).dumps()
    with _stage(source) as stage:
        (stage / source.frozen_path.name).write_text(public, encoding="utf-8")
        master = executed(source.master, stage, source.text_path)
    with _stage(source) as stage:
        if not source.is_in_checkout:
            (stage / source.frozen_path.name).write_text(public, encoding="utf-8")
        released = _release(source, stage)
        handed_out = stage.parents[1] / "walkthrough" / source.name
        for path, content in released.items():
            write_whole(handed_out / path.relative_to(source.release_path.parent), content)
        write_whole(handed_out / source.frozen_path.name, public)
        require_full_marks(source, handed_out)
    files = {source.frozen_path: public.encode(), source.master_path: _dumps(master)}
    files |= _worked(source) | released
    for path in set(files_in(source.release_path.parent)) - set(released):
        path.unlink()
    for path, content in files.items():
        write_whole(path, content)
    if not source.is_in_checkout:
        note_built(source)


def remarks(source: LessonSource) -> Iterator[str]:
    """What the build has done that its author may not expect."""
    text = _text(source.master)
    for name in source.declared.exercises:
        if GIVEN.format(name) in text:
            yield f"Students are given {name}, which is no exercise here but is still called."
    for name, exercise in source.exercises.items():
        if exercise.is_replaced:
            yield f"{name} has a new reference. Make sure that your text states it."
        elif exercise.follows:
            yield f"{name} follows the new reference that it calls."
        for mistake, reason in exercise.unfit.items():
            yield f"The mistake {mistake} of {name} is left out: {reason}."


def stale_files(source: LessonSource) -> list[Path]:
    """What a build would change. The master's stored outputs are nbval's to check."""
    with _stage(source) as stage:
        expected = _release(source, stage) | _worked(source)
    stale = {path for path, content in expected.items() if not _holds(path, content)}
    stale |= set(files_in(source.release_path.parent)) - set(expected)
    if not source.master_path.is_file() or _inputs(source.master) != _inputs(
        nbformat.read(source.master_path, 4)
    ):
        stale.add(source.master_path)
    if not _frozen_is_current(source):
        stale.add(source.frozen_path)
    return sorted(stale)


@contextlib.contextmanager
def _stage(source: LessonSource) -> Iterator[Path]:
    """A copy of the lesson's folder, in a course with only the lessons that it borrows from."""
    with tempfile.TemporaryDirectory() as root:
        for lender in lenders(source.folder):
            shutil.copytree(lender, Path(root, "source", lender.name), dirs_exist_ok=True)
        stage = shutil.copytree(source.folder, Path(root, "source", source.name))
        for other in stage.glob("*.ipynb"):
            other.unlink()
        (stage / source.master_path.name).write_bytes(_dumps(source.master))
        yield stage


def _release(source: LessonSource, stage: Path) -> dict[Path, bytes]:
    """The files of release/, from nbgrader's own `generate_assignment`."""
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.preprocessors import SaveCells

    root, config = stage.parent.parent, copy.deepcopy(source.course.config)
    for end in set(config.IncludeHeaderFooter) & {"header", "footer"}:
        config.IncludeHeaderFooter[end] = str(source.course.root / config.IncludeHeaderFooter[end])
    ignore = [*source.course.ignore, *PRIVATE]
    layout = CourseDirectory(root=str(root), assignment_id=source.name, ignore=ignore)
    quiet = logging.Logger("nbgrader", logging.ERROR)
    converter = GenerateAssignment(layout, config=config, no_database=True, log=quiet)
    converter.preprocessors = [step for step in converter.preprocessors if step is not SaveCells]
    try:
        converter.start()
    except NbGraderException as error:
        raise Refusal(f"nbgrader cannot release {source.text_path}. {error}") from error
    made, release = root / "release" / source.name, source.release_path.parent
    files = {path.relative_to(made).as_posix(): path.read_bytes() for path in files_in(made)}
    own = {
        n: files.pop(n) for n in (source.master_path.name, source.frozen_path.name) if n in files
    }
    texts = (_text(json.loads(own[source.master_path.name])), _text(source.master))
    return {release / name: data for name, data in (own | for_students(files, *texts)).items()}


def _handed_out(source: LessonSource) -> str:
    """The cells as the grader reads them, so that `final_check` can mend a notebook as it does."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, source.master_path.name)
        path.write_bytes(_dumps(source.master))
        return pack_cells(read_master(source.course, path))


def _text(notebook: Any) -> str:
    return "\n".join("".join(cell["source"]) for cell in notebook["cells"])


def _worked(source: LessonSource) -> dict[Path, bytes]:
    if not source.is_in_checkout:
        return {}
    return {source.worked_path: (json.dumps(worked_answers(source), indent=1) + "\n").encode()}


def _frozen_is_current(source: LessonSource) -> bool:
    """Judged rather than compared, since last digits differ from machine to machine."""
    if not source.frozen_path.is_file():
        return False
    stored = FrozenLesson.read(source.frozen_path)
    if not stored.handed_out or unpack_cells(stored.handed_out) != unpack_cells(
        _handed_out(source)
    ):
        return False
    call = caller_in({name: exercise.reference for name, exercise in source.exercises.items()})
    return stored.fingerprint == source.fingerprint and all(
        judge(check, call).passed for check in stored.checks.values()
    )


def _holds(path: Path, content: bytes) -> bool:
    # Git may have given text files the system's line endings.
    return path.is_file() and path.read_bytes().splitlines() == content.splitlines()


def files_in(folder: Path) -> list[Path]:
    """The files below `folder`, less the hidden ones that Jupyter and `check` leave."""
    found = [path for path in folder.rglob("*") if path.is_file()]
    return [p for p in found if not any(part[0] == "." for part in p.relative_to(folder).parts)]


def _inputs(notebook: NotebookNode) -> list[Any]:
    return [(cell.source, cell.metadata) for cell in notebook.cells]


def _dumps(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()
