"""Who is running the notebook: a learner, or a program on their behalf."""

import os
from pathlib import Path

# Set in the kernel in which `final_check` reruns a notebook.
RERUN = "BAYESLAB_RERUN"


def is_graded() -> bool:
    return "NBGRADER_EXECUTION" in os.environ


def is_rerun() -> bool:
    """Whether a grader or `final_check` is running the notebook."""
    return is_graded() or RERUN in os.environ


def is_unattended(folder: Path) -> bool:
    """Whether this run is no learner's: it is a rerun, or the notebook is a lesson's master."""
    return is_rerun() or (folder / "checks.py").exists()
