"""Run a notebook in a real kernel, and keep outputs that are the same from run to run."""

import copy
from pathlib import Path

from nbclient import NotebookClient
from nbformat import NotebookNode

from autograder.authoring.master import describe
from autograder.model.errors import Refusal

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def run_cells(notebook: NotebookNode, folder: Path, seconds_per_cell: int = 300) -> NotebookNode:
    """A copy with outputs, run in `folder`."""
    done = copy.deepcopy(notebook)
    NotebookClient(
        done,
        timeout=seconds_per_cell,
        allow_errors=True,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    ).execute()
    done.metadata = notebook.metadata  # Without the state of its widgets.
    return done


def executed(
    notebook: NotebookNode, folder: Path, origin: Path, seconds_per_cell: int = 300
) -> NotebookNode:
    """The same, but a cell's error or warning is refused in `origin`."""
    done = run_cells(notebook, folder, seconds_per_cell)
    problems = []
    for number, cell in enumerate(done.cells, 1):
        for output in cell.get("outputs", []):
            if output.output_type == "error" or output.get("name") == "stderr":
                problem = output.get("text") or f"{output.ename}: {output.evalue}"
                problems.append(f"{origin}, {describe(cell, number)}:\n{problem}")
            # A widget dies with its kernel. Its still picture stays.
            output.get("data", {}).pop(WIDGET_VIEW, None)
    # After a cut, one build should show every cell that has to go too.
    if undefined := [problem for problem in problems if "\nNameError: " in problem]:
        advice = "If you deleted the cell that set a name, put it back, or delete what uses it."
        raise Refusal("\n".join(dict.fromkeys([problems[0], *undefined, advice])))
    if problems:
        raise Refusal(problems[0])
    return done
