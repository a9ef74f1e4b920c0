"""The welcome page: a notebook whose first cell shows the syllabus. The rest is the learner's."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2
from nbformat import NotebookNode, v4

from course.checking import frozen
from course.messages import say
from course.progress_file import MARKS, Progress

NAME = "Welcome.ipynb"
CELL = "syllabus"
CODE = """\
# Run this cell to refresh your progress.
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

    @property
    def is_finished(self) -> bool:
        return set(self.states.values()) <= {"solved", "revealed"}

    @property
    def is_begun(self) -> bool:
        return set(self.states.values()) != {"not attempted"}


def show() -> None:
    say(page(Path.cwd()))


def page(home: Path) -> str:
    """The syllabus as Markdown, with the progress that is on disk now."""
    found = sorted(home.glob(f"[!.]*/*{frozen.file_name('')}"), key=lambda p: (p.name, p.parent))
    rows = [row for checks in found if (row := _row(checks))]
    finished = {row.title for row in rows if row.is_finished}
    waiting = [row for row in rows if row.title not in finished]
    upcoming = next((row for row in waiting if row.is_begun), waiting[0] if waiting else None)
    text = Path(__file__).with_name("welcome.md").read_text(encoding="utf-8")
    template = jinja2.Template(text, trim_blocks=True, autoescape=False)
    return template.render(rows=rows, upcoming=upcoming, marks=MARKS)


def _row(checks: Path) -> Row | None:
    folder = checks.parent
    try:
        lesson = frozen.FrozenLesson.read(checks)
    except Exception:  # One damaged copy must not take the whole page with it.
        return None
    notebooks = sorted(folder.glob("*.ipynb"), key=lambda path: path.stem != lesson.name)
    if not notebooks:
        return None
    progress = Progress.open(lesson.name, folder)
    states = {name: progress.state(name) for name in lesson.checks}
    link = quote(f"{folder.name}/{notebooks[0].name}")
    copy = "" if folder.name == lesson.name else folder.name
    return Row(lesson.title, link, copy, states, progress.tally(lesson))


def new_notebook() -> NotebookNode:
    return v4.new_notebook(cells=[v4.new_markdown_cell(NOTES)], metadata={"kernelspec": KERNEL})


def refresh(notebook: NotebookNode, home: Path) -> NotebookNode:
    """Give the syllabus cell the output that running it would, and return that cell."""
    cell = next((c for c in notebook.cells if c.get("id") == CELL and "outputs" in c), None)
    if cell is None:
        look = {"deletable": False, "editable": False, "jupyter": {"source_hidden": True}}
        cell = v4.new_code_cell(CODE, id=CELL, metadata=look)
        notebook.cells.insert(0, cell)
    text = page(home)
    cell.outputs = [v4.new_output("display_data", {"text/markdown": text, "text/plain": text})]
    return cell
