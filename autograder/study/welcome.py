"""The welcome page: a notebook whose first cell shows the syllabus. The rest is the learner's."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2
from IPython.display import display
from markdown_it import MarkdownIt
from nbformat import NotebookNode, v4

from course.checking import frozen
from course.guide.outline import Outline, notebooks_of
from course.progress_file import MARKS, Progress

NAME = "Welcome.ipynb"
CELL = "syllabus"
CODE = """\
# Outside `bayeslab study`, run this cell to refresh your progress.
from autograder.study.welcome import show

show()"""
NOTES = "## Your notes\n\nDouble-click here to write. Whatever you add to this page is kept."
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


@dataclass(frozen=True)
class Row:
    """One copy of a lesson. `copy` names its folder, where that is needed to tell it apart."""

    title: str
    link: str
    copy: str
    states: dict[str, str]
    tally: str
    optional: set[str]

    @property
    def is_finished(self) -> bool:
        core = {state for name, state in self.states.items() if name not in self.optional}
        return core <= {"solved", "revealed"}

    @property
    def is_begun(self) -> bool:
        return set(self.states.values()) != {"not attempted"}


def show() -> None:
    display(_output(Path.cwd()), raw=True)


def _output(home: Path) -> dict[str, str]:
    """The syllabus, with a script that fetches it anew whenever the learner returns to its tab."""
    text = page(home)
    body = MarkdownIt("commonmark").enable("table").render(text)
    script = Path(__file__).with_name("welcome.js").read_text(encoding="utf-8")
    html = f'<div class="bayeslab-syllabus">{body}</div><script>{script}</script>'
    return {"text/html": html, "text/markdown": text, "text/plain": text}


def page(home: Path) -> str:
    """The syllabus as Markdown, with the progress that is on disk now."""
    found = sorted(home.glob(f"[!.]*/*{frozen.file_name('')}"), key=lambda p: (p.name, p.parent))
    rows = [row for checks in found if (row := _row(checks))]
    finished = {row.title for row in rows if row.is_finished}
    waiting = [row for row in rows if row.title not in finished]
    upcoming = next((row for row in waiting if row.is_begun), waiting[0] if waiting else None)
    text = Path(__file__).with_name("welcome.md").read_text(encoding="utf-8")
    template = jinja2.Template(text, trim_blocks=True, autoescape=False)
    return template.render(rows=rows, upcoming=upcoming, marks=MARKS, plain=_plain)


def _plain(text: str) -> str:
    """A name from the learner's disk, as Markdown that shows just that text."""
    return re.sub(r"[\\`*_\[\]<>&|$\n]", lambda sign: f"&#{ord(sign[0])};", text)


def _row(checks: Path) -> Row | None:
    folder = checks.parent
    try:
        lesson = frozen.FrozenLesson.read(checks)
    except Exception:  # One damaged copy must not take the whole page with it.
        return None
    outlines = {path: Outline.of([path]) for path in notebooks_of(lesson.name, folder)}
    if not outlines:
        return None
    # Of a notebook and its copies, the one with the most answers is the one being worked in.
    notebook = min(outlines, key=lambda path: (outlines[path].stubs, -path.stat().st_mtime))
    progress = Progress.open(lesson.name, folder)
    states = {name: progress.state(name) for name in lesson.checks}
    link = quote(f"{folder.name}/{notebook.name}")
    copy = "" if folder.name == lesson.name else folder.name
    return Row(
        lesson.title, link, copy, states, progress.tally(lesson), outlines[notebook].optional
    )


def new_notebook() -> NotebookNode:
    return v4.new_notebook(cells=[v4.new_markdown_cell(NOTES)], metadata={"kernelspec": KERNEL})


def refresh(notebook: NotebookNode, home: Path) -> NotebookNode:
    """Give the syllabus cell the output that running it would, and return that cell."""
    cell = next((c for c in notebook.cells if c.get("id") == CELL and "outputs" in c), None)
    if cell is None:
        look = {"deletable": False, "editable": False, "jupyter": {"source_hidden": True}}
        cell = v4.new_code_cell(CODE, id=CELL, metadata=look)
        notebook.cells.insert(0, cell)
    cell.outputs = [v4.new_output("display_data", _output(home))]
    return cell
