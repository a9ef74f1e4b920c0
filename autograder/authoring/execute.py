"""Run a notebook in a real kernel, and keep outputs that are the same from run to run."""

import copy
from pathlib import Path

from nbclient import NotebookClient
from nbformat import NotebookNode

from autograder.authoring.master import describe
from autograder.model.errors import Refusal

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def executed(
    notebook: NotebookNode, folder: Path, origin: Path, seconds_per_cell: int = 300
) -> NotebookNode:
    """A copy with outputs, run in `folder`. A cell's error or warning is refused in `origin`."""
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
    for number, cell in enumerate(done.cells, 1):
        for output in cell.get("outputs", []):
            if output.output_type == "error" or output.get("name") == "stderr":
                problem = output.get("text") or f"{output.ename}: {output.evalue}"
                raise Refusal(f"{origin}, {describe(cell, number)}:\n{problem}")
            # A widget dies with its kernel. Its still picture stays.
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return done
