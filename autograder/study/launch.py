"""`bayeslab study`."""

import os
from pathlib import Path

import nbformat
from filelock import FileLock

from autograder.model.course import BUNDLED
from autograder.model.files import write_whole
from autograder.study import welcome
from autograder.study.copies import copy_lessons
from autograder.study.jupyter import serve
from course.checking import frozen

# JupyterLab's settings for a learner: no instructor's menus, no news, and a quiet terminal.
SETTINGS = Path(__file__).with_name("lab")


def set_up(
    home: Path, release: Path = BUNDLED / "release", checks: Path = frozen.BUNDLED
) -> list[str]:
    """Make or update the learner's folder, and return what they should be told."""
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / ".editions.lock"):
        return [*copy_lessons(release, checks, home), *_write_welcome(home)]


def _write_welcome(home: Path) -> list[str]:
    path = home / welcome.NAME
    try:
        notebook = nbformat.read(path, 4) if path.exists() else welcome.new_notebook()
        before = nbformat.writes(notebook)
    except Exception:  # nbformat raises many kinds for a damaged file.
        return [f"{path.name} cannot be read, and is left as it is. Rename it to get a new one."]
    welcome.refresh(notebook, home)
    if (after := nbformat.writes(notebook)) != before:
        write_whole(path, after + "\n")
    return []


def open_lab(home: Path, port: int, browser: bool) -> None:
    print("Starting JupyterLab. To stop, save your work, then press Ctrl-C here.", flush=True)
    search = os.pathsep.join(filter(None, [str(SETTINGS), os.environ.get("JUPYTER_CONFIG_PATH")]))
    environment = {
        "JUPYTER_CONFIG_PATH": search,
        "PYTHONSTARTUP": str(SETTINGS / "kernel_startup.py"),
        # Which tabs were open belongs to this folder, and not to the learner's other projects.
        "JUPYTERLAB_WORKSPACES_DIR": str(home / ".workspaces"),
    }
    serve("jupyterlab", home, f"/lab/tree/{welcome.NAME}", port, browser, **environment)
