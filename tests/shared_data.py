"""Public data sets that are too large, or not ours, to bundle."""

import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("BAYESLAB_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def shared_file(name):
    if not (FOLDER / name).exists():
        pytest.skip(f"{name} is not in {FOLDER}; set BAYESLAB_TEST_DATA to a folder that has it")
    return FOLDER / name
