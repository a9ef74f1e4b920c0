"""Files as version 0.1.0 released them, from the repository's history."""

import io
import subprocess
import tarfile
from pathlib import Path

import pytest

RELEASE = "f978bde"


def unpack_release(folder, *paths):
    """Write these paths of the release, or all of it, under `folder`."""
    command = ["git", "archive", RELEASE, *paths]
    archive = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy of the repository lacks commit {RELEASE}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder
