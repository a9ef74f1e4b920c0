"""Read the instructor's notebooks with nbgrader's own steps, so that they mean what it means."""

import contextlib
import copy
import dataclasses
import json
import logging
from pathlib import Path
from typing import Any

from autograder.grading.supported import unsupported
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from course.repair.cells import Master, MasterCell


def cached_masters(course: Course, paths: list[Path], cache: Path, key: str) -> list[Master]:
    """Autotests need a kernel run of the master, and come out differently salted each time."""
    if cache.is_file() and (stored := json.loads(cache.read_bytes()))["key"] == key:
        return [
            Master(**master | {"cells": [MasterCell(**cell) for cell in master["cells"]]})
            for master in stored["masters"]
        ]
    masters = [read_master(course, path) for path in paths]
    write_whole(cache, json.dumps({"key": key, "masters": list(map(dataclasses.asdict, masters))}))
    return masters


def require_python(path: Path, notebook: Any) -> None:
    kernel = notebook["metadata"].get("kernelspec", {})
    language = kernel.get("language") or notebook["metadata"].get("language_info", {}).get("name")
    if not (language or kernel.get("name") or "python").lower().startswith("python"):
        raise unsupported(f"{path} is for the kernel {kernel.get('name', language)}")


def read_master(course: Course, path: Path) -> Master:
    import nbformat
    from nbgrader import preprocessors as steps

    quiet = logging.Logger("nbgrader", logging.CRITICAL)
    resources = {"metadata": {"path": str(path.parent)}}

    def apply(notebook: Any, *kinds: Any) -> Any:
        notebook = copy.deepcopy(notebook)
        for kind in kinds:
            notebook, _ = kind(config=course.config, log=quiet)(notebook, resources)
        return notebook

    try:
        with contextlib.chdir(course.root):
            written = apply(nbformat.read(path, 4), steps.ClearOutput, steps.IncludeHeaderFooter)
            model = apply(written, steps.InstantiateTests, steps.CheckCellMetadata)
            graded = apply(model, steps.ClearSolutions, steps.ComputeChecksums)
            released = apply(graded, steps.ClearHiddenTests, steps.ClearMarkScheme)
    except Exception as error:
        raise Refusal(f"nbgrader cannot use {path}: {error}") from error
    cells = [
        MasterCell(
            id=cell.get("id", ""),
            kind=cell.cell_type,
            released=given.source,
            source=cell.source,
            model=solved.source,
            role=_role(cell.metadata.get("nbgrader", {})),
            tags=list(cell.metadata.get("tags", [])),
        )
        for solved, cell, given in zip(model.cells, graded.cells, released.cells, strict=True)
    ]
    return Master(path.stem, cells, dict(graded.metadata.get("kernelspec", {})))


def _role(metadata: Any) -> dict[str, Any]:
    has_role = any(metadata.get(flag) for flag in ("grade", "solution", "locked", "task"))
    return dict(metadata) if has_role else {}
