"""Replacements for the parts of Python that need what confinement withholds.

They guard nothing, and only keep honest code working. Student code may read this folder, and a
Python that it starts loads them through `sitecustomize`, so they use the standard library alone.
"""

import os
from pathlib import Path

from autograder.sandbox.stand_ins import confined_files, confined_multiprocessing

FOLDER = Path(__file__).parent


def install(for_files: bool) -> None:
    modules = [confined_multiprocessing, *([confined_files] if for_files else [])]
    for module in modules:
        module.install()
    os.environ["BAYESLAB_STAND_INS"] = " ".join(m.__name__.rpartition(".")[2] for m in modules)


def use_folder(folder: Path) -> None:
    """Keep shared memory in `folder`, here and in every Python that is started from here."""
    paths = [str(FOLDER), *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(paths))
    os.environ[confined_multiprocessing.FOLDER_VARIABLE] = str(folder)
    confined_multiprocessing.forget_folders()
