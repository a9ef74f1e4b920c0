"""A learner at work, in IPython's shell: in the test's own process, or in one without bayeslab."""

import contextlib
import copy
import io
import json
import os
import subprocess
import sys
import sysconfig
from dataclasses import dataclass, field

import pytest
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

from course.guide.history import HISTORY

# Plays a student's cells. Started with -S, so the installed bayeslab cannot be imported.
STUDENT = """
import importlib.util, json, sys
from IPython import InteractiveShell
assert not any(map(importlib.util.find_spec, ["solutions_pkg", "autograder"]))
shell = InteractiveShell.instance()
shell._showtraceback = lambda kind, error, lines: print(*lines, sep="\\n")
for source in json.load(sys.stdin):
    shell.run_cell(source, store_history=True)
    print("=====")
"""


@dataclass
class Ran:
    """What a cell showed, and whether it would have stopped Run All."""

    printed: str = ""
    error_name: str = ""
    error: str = ""
    shown: list[str] = field(default_factory=list)
    stops: bool = False


class Kernel:
    def __init__(self, shell):
        self.shell, self.names = shell, shell.user_ns
        shell._showtraceback = self._on_error
        shell.display_pub.publish = self._on_display

    def run(self, source):
        self.ran = Ran()
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self.ran.stops = not self.shell.run_cell(source, store_history=True).success
        self.ran.printed = printed.getvalue()
        return self.ran

    def run_all(self, notebook):
        """The id of the cell that stops it, if any."""
        return next((cell.id for cell in code_cells(notebook) if self.run(cell.source).stops), None)

    def restart(self):
        """As `shell.reset()`, less its slow garbage collection."""
        for name in self.names.keys() - self.shell.user_ns_hidden.keys():
            del self.names[name]
        HISTORY.__init__()

    def _on_error(self, kind, error, lines):
        self.ran.error_name, self.ran.error = kind.__name__, "\n".join(lines)

    def _on_display(self, data, *args, **kwargs):
        self.ran.shown.append(data.get("text/markdown", ""))


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@contextlib.contextmanager
def kernel_in(folder):
    with pytest.MonkeyPatch.context() as patch, contextlib.chdir(folder):
        patch.setattr(Figure, "savefig", lambda *args, **kwargs: None)
        patch.setattr("course.notebook._session", None)
        patch.setitem(sys.modules, "__main__", sys.modules["__main__"])
        patch.setattr(sys, "path", list(sys.path))
        patch.delenv("JPY_SESSION_NAME", raising=False)
        config = Config({"HistoryManager": {"enabled": False}})
        shell = InteractiveShell.instance(config=config, ipython_dir=str(folder / ".ipython"))
        HISTORY.__init__()
        try:
            yield Kernel(shell)
        finally:
            InteractiveShell.clear_instance()
            HISTORY.__init__()


def play(folder, cells, **environment):
    """What each cell says, in a process that has no bayeslab."""
    environment |= os.environ | {"PYTHONPATH": sysconfig.get_path("purelib"), "PYTHONUTF8": "1"}
    command = [sys.executable, "-S", "-B", "-c", STUDENT]
    done = subprocess.run(
        command,
        input=json.dumps(cells),
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return [" ".join(said.split()) for said in done.stdout.split("=====")]


def as_colab_saves(notebook):
    """Format 4.0, with ids of Colab's own in each cell's metadata."""
    saved = copy.deepcopy(notebook)
    saved.nbformat_minor, saved.metadata["colab"] = 0, {"provenance": []}
    for number, cell in enumerate(saved.cells):
        del cell["id"]
        cell.metadata["id"] = f"colab{number:07}"
    return saved


def automatic_points(lesson):
    roles = [cell.metadata.get("nbgrader", {}) for cell in lesson.master.cells]
    return {r["grade_id"]: r["points"] for r in roles if r.get("grade_id") in lesson.exercises}
