"""Run a lesson for the book, with its figures drawn as frames, unless an earlier book has them."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode, v4

import course
import solutions_pkg
from autograder.authoring.build import files_in
from autograder.authoring.execute import executed
from autograder.authoring.source import LessonSource
from autograder.sandbox.environment import ONE_THREAD
from autograder.study.book.prose import numbers_around
from autograder.study.book.recorder import MIME

# In a chapter's folder: its pictures, and the outputs that refer to them.
FIGURES, OUTPUTS = "figures", "outputs.json"
DRAWING_CODE = ("narrow.py", "pictures.py", "recorder.py", "stops.py")
LIBRARIES = ("matplotlib", "numpy", "pandas", "scipy")
# Lessons run side by side, so more threads in each would only get in each other's way.
RECORD = """\
import os
os.environ.update({threads!r})
from autograder.study.book.recorder import Recorder
Recorder({folder!r}, {named!r}).install()
del os, Recorder"""
# Each code cell's outputs, by its id.
Outputs = dict[str, list[NotebookNode]]


def outputs_of(source: LessonSource, folder: Path, earlier: Path) -> Outputs:
    """Fills the chapter's `folder`. `earlier` is that chapter in the book being replaced."""
    (folder / FIGURES).mkdir(parents=True)
    cells = [c for c in source.master.cells if c.id not in source.exercises]
    code = [cell for cell in cells if cell.cell_type == "code"]
    named = {cell.id: numbers_around(cells, cell) for cell in code}
    inputs = _digest(source, code)
    outputs = _reuse(earlier, folder, inputs, named)
    if outputs is None:
        print(f"Drawing the figures of {source.name} ...\n", end="", flush=True)
        outputs = _run(source, code, named, folder / FIGURES)
    # Only the text around controls bears on the frames.
    moving = [name for name in outputs if any(f["controls"] for f in _figures(outputs[name]))]
    stored = {"inputs": inputs, "named": {name: named[name] for name in moving}, "outputs": outputs}
    (folder / OUTPUTS).write_text(json.dumps(stored), encoding="utf-8")
    return outputs


def _digest(source: LessonSource, code: list[NotebookNode]) -> str:
    """Of all that the outputs come from: the cells, the files beside them, and the packages."""
    with_prose = {source.text_path, source.master_path, source.frozen_path}
    files = sorted(set(files_in(source.folder)) - with_prose)
    for package in (course, solutions_pkg):
        # Their JSON files are other lessons' checks and answers.
        files += sorted(p for p in files_in(Path(package.__path__[0])) if p.suffix != ".json")
    files += [Path(__file__).with_name(name) for name in DRAWING_CODE]
    digest = hashlib.sha256(repr([(cell.id, cell.source) for cell in code]).encode())
    digest.update(repr([*map(version, LIBRARIES)]).encode())
    for path in files:
        if path.suffix != ".pyc":
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def _reuse(earlier: Path, folder: Path, inputs: str, named: dict[str, Any]) -> Outputs | None:
    try:
        stored = json.loads((earlier / OUTPUTS).read_bytes())
        if stored["inputs"] != inputs or any(named[k] != v for k, v in stored["named"].items()):
            return None
        outputs: Outputs = nbformat.from_dict(stored["outputs"])
        for name in _files(outputs):
            shutil.copyfile(earlier / FIGURES / name, folder / FIGURES / name)
    except (OSError, ValueError, KeyError):  # There is no earlier book, or it is damaged.
        return None
    return outputs


def _run(
    source: LessonSource, code: list[NotebookNode], named: dict[str, list[float]], figures: Path
) -> Outputs:
    by_code: dict[str, list[float]] = {}
    for cell in code:
        by_code.setdefault(cell.source, []).extend(named[cell.id])
    record = v4.new_code_cell(RECORD.format(threads=ONE_THREAD, folder=str(figures), named=by_code))
    notebook = v4.new_notebook(cells=[record, *code], metadata=source.master.metadata)
    with tempfile.TemporaryDirectory() as root:
        stage = shutil.copytree(source.folder, Path(root, "source", source.name))
        shutil.copy(source.frozen_path, stage)
        done = executed(notebook, stage, source.text_path, seconds_per_cell=3600)
    outputs = {cell.id: cell.outputs for cell in done.cells[1:]}
    for name in {path.name for path in figures.iterdir()} - _files(outputs):
        (figures / name).unlink()
    return outputs


def _figures(outputs: list[NotebookNode]) -> Iterator[Any]:
    return (output.data[MIME] for output in outputs if MIME in output.get("data", {}))


def _files(outputs: Outputs) -> set[str]:
    figures = [figure for cell in outputs.values() for figure in _figures(cell)]
    frames = [frame for figure in figures for frame in figure["frames"].values()]
    pictures = [picture for frame in frames for picture in frame.get("pictures", [])]
    return {p[form]["file"] for p in pictures for form in ("wide", "narrow") if form in p}
