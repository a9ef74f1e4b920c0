"""Writing files so that an interrupted run leaves the old content or the new, never half."""

import os
import threading
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.draft")
    try:
        # Students' text may hold lone surrogates, which UTF-8 cannot.
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
