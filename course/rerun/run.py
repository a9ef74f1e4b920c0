"""Rerun a notebook's cells in a fresh kernel, for a limited time."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode, v4

from course.mode import RERUN

SCRIPT = Path(__file__).with_name("under_nbval.py")
# The whole rerun may take as long as this many of the slowest cells, besides time to start.
SLOW_CELLS = 10
SECONDS_TO_START = 90


@dataclass(frozen=True)
class Outcome:
    """What one cell did. `error` is the name of an exception, and `stopped` why the run ended."""

    error: str = ""
    message: str = ""
    stale: bool = False
    stopped: str = ""


class CannotRerun(Exception):
    """The kernel or nbval did not start."""


def rerun(cells: list[NotebookNode], folder: Path, seconds_per_cell: float) -> dict[int, Outcome]:
    """The outcome of each code cell that was reached, by its place among `cells`."""
    code = {index: cell for index, cell in enumerate(cells) if cell.cell_type == "code"}
    # A copy elsewhere keeps pytest from the student's own settings and odd file names.
    enter = v4.new_code_cell(f"__import__('os').chdir({str(folder)!r})")
    copy = v4.new_notebook() | {"cells": [enter, *code.values()]}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        (scratch / "saved.ipynb").write_text(json.dumps(copy))
        (scratch / "pytest.ini").touch()
        (scratch / "results").touch()
        in_time = _run_script(scratch, seconds_per_cell)
        lines = (scratch / "results").read_text().split("\n")[:-1]
        log = (scratch / "log").read_text(errors="replace").strip()
    outcomes = [Outcome(**json.loads(line)) for line in lines]
    if not outcomes or outcomes[0].stopped:
        raise CannotRerun(outcomes[0].stopped if outcomes else log.rpartition("\n")[2])
    if not outcomes[-1].stopped:  # This lands on the first cell without an outcome, if any.
        why = "The rerun broke off." if in_time else "The notebook as a whole took too long."
        outcomes.append(Outcome(stopped=why))
    return dict(zip(code, outcomes[1:]))


def _run_script(scratch: Path, seconds_per_cell: float) -> bool:
    """Whether it finished in time."""
    command = [sys.executable, "-P", str(SCRIPT), "saved.ipynb", "results", str(seconds_per_cell)]
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    environment |= {RERUN: "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    with (scratch / "log").open("wb") as log:
        process = subprocess.Popen(
            command, cwd=scratch, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        process.wait(SECONDS_TO_START + SLOW_CELLS * seconds_per_cell)
    except subprocess.TimeoutExpired:
        return False
    finally:  # Also when the student presses the stop button.
        _end(process, scratch / "kernel.pid")
    return True


def _end(process: subprocess.Popen[bytes], kernel: Path) -> None:
    """End a process that is still running, and its kernel, which may be too busy to notice."""
    if process.poll() is None:
        with contextlib.suppress(OSError, ValueError):
            os.kill(int(kernel.read_text()), signal.SIGTERM)  # Windows too has this one.
        process.kill()
        process.wait()
