"""`bayeslab handout --notebook`: one notebook that carries all that it needs, and no answers."""

import base64
import hashlib
import io
import json
import mimetypes
import re
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode, v4

from autograder.authoring.exams import to_give_out
from autograder.authoring.handout import TEMPLATES, student_files
from autograder.authoring.libraries import libraries
from autograder.authoring.source import LessonSource
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.model.set_up_cell import FUNCTION

LIBRARIES = ["numpy", "pandas", "scipy", "matplotlib", "ipywidgets"]
DATA = PurePosixPath("course/data/files")
PICTURE = re.compile(r"""(!\[[^\]\n]*\]\(|<img\b[^>]*?\bsrc=["'])([^\s)"']+)""")
# Folded in JupyterLab and VS Code, and a form in Colab. nbgrader has no role for it.
LOOK = {
    "jupyter": {"source_hidden": True},
    "cellView": "form",
    "editable": False,
    "deletable": False,
}
# In the notebook's metadata: a digest of its cells as they were handed out.
STAMP = "bayeslab_handout"
# In characters, once packed. The grader reads a notebook of up to five million.
MOST_PACKED = 4_000_000


def write_one_file(
    course: Course, lesson: str | None, output: Path | None, exam: bool = False
) -> Path:
    sources, exam = to_give_out(course, lesson, exam)
    if len(sources) != 1:
        raise Refusal("A notebook holds one lesson. Name it, as in `handout 01 --notebook`.")
    source = sources[0]
    output = output or course.root / source.release_path.name
    if output.is_file() and _may_hold_work(output.read_bytes()):
        raise Refusal(f"{output} exists, and may hold work. Move it, or name another file with -o.")
    write_whole(output, one_file_notebook(source, exam))
    return output


def one_file_notebook(source: LessonSource, exam: bool = False) -> bytes:
    """The lesson's notebook, with a set-up cell before its first code."""
    files = student_files([source], exam)
    blank = files.pop(source.release_path.name)
    notebook = nbformat.reads(blank.decode(), 4)
    text = "\n".join(cell.source for cell in notebook.cells)
    carried = {name: content for name, content in files.items() if _is_needed(name, text)}
    # Where the notebook is not on the kernel's disk, this tells given cells from the learner's.
    carried[f"course/lessons/{source.name}.ipynb"] = blank
    packed = _pack(carried)
    if len(packed) > MOST_PACKED:
        largest = max(carried, key=lambda name: len(carried[name]))
        raise Refusal(
            f"{source.name} has too much data for one notebook: {len(packed) / 1e6:.1f} MB when "
            f"packed, of at most {MOST_PACKED / 1e6:.0f}. The largest file is {largest}. "
            "Hand it out as a zip, without --notebook."
        )
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _with_pictures(cell.source, files)
    first_code = next((i for i, c in enumerate(notebook.cells) if c.cell_type == "code"), 0)
    notebook.cells.insert(first_code, _set_up_cell(packed, libraries([source])))
    notebook.metadata[STAMP] = _digest(notebook.cells)
    return (nbformat.writes(notebook) + "\n").encode()


def _may_hold_work(content: bytes) -> bool:
    """Any notebook may, such as a master, but for one that is just as this command wrote it."""
    try:
        notebook = json.loads(content)
        return notebook["metadata"][STAMP] != _digest(notebook["cells"])
    except (ValueError, LookupError, TypeError):
        return b'"cells"' in content


def _digest(cells: list[Any]) -> str:
    typed = json.dumps(["".join(cell["source"]) for cell in cells])
    return hashlib.sha256(typed.encode()).hexdigest()[:12]


def _is_needed(name: str, text: str) -> bool:
    """A bundled data file is named after what reads it, as in `data.iris()`."""
    path = PurePosixPath(name)
    if path.parent != DATA or path.name == "LICENSES.txt":
        return True
    stem = re.escape(path.stem)
    return bool(re.search(rf"\b{stem}\(|\bdata\.{stem}\b|course\.data import.*\b{stem}\b", text))


def _pack(files: dict[str, bytes]) -> str:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            # A ZipInfo has a fixed date, so the same lesson always gives the same notebook.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return base64.b64encode(packed.getvalue()).decode()


def _set_up_cell(packed: str, imported: dict[str, str]) -> NotebookNode:
    edition = hashlib.sha256(packed.encode()).hexdigest()[:12]
    code = (TEMPLATES / "set_up.txt").read_text(encoding="utf-8")
    needed = {name: name for name in LIBRARIES} | imported
    code += f"{FUNCTION}({edition!r}, {needed!r}, {packed!r})"
    return v4.new_code_cell(code, id="bayeslab-set-up", metadata=LOOK)


def _with_pictures(markdown: str, files: dict[str, bytes]) -> str:
    """The page that shows a notebook may have no way to the kernel's disk."""

    def embedded(link: re.Match[str]) -> str:
        name = PurePosixPath(unquote(link[2])).as_posix()
        if name not in files:
            return link[0]
        data = base64.b64encode(files[name]).decode()
        return f"{link[1]}data:{mimetypes.guess_type(name)[0]};base64,{data}"

    return PICTURE.sub(embedded, markdown)
