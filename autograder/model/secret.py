"""A course's private folder, and the seed from which its hidden cases are drawn."""

import os
import secrets
import tempfile
from pathlib import Path


def private_folder(root: Path) -> Path:
    """Where a course keeps what students must not see. It hides itself from git."""
    folder = root / ".bayeslab"
    if not (folder / ".gitignore").exists():
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    return folder


def secret_seed(root: Path) -> int:
    path = private_folder(root) / "seed"
    if not path.exists():
        # A link appears whole or not at all, so two graders that start together agree.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            print(secrets.randbits(128), file=draft, flush=True)
            try:
                os.link(draft.name, path)
            except FileExistsError:
                return secret_seed(root)
    return int(path.read_text())
