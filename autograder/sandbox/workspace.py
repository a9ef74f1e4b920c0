"""The only folder that a submission may write. Its notebooks share it, one after the other."""

import contextlib
import errno
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from autograder.model.limits import MB


class Workspace:
    def __init__(self, parent: str, files: Mapping[str, bytes]) -> None:
        self.parent, self.files = parent, files
        self._create()

    def _create(self) -> None:
        self._folder = tempfile.TemporaryDirectory(dir=self.parent, ignore_cleanup_errors=True)
        self.path = Path(self._folder.name)
        (self.path / "home").mkdir()
        (self.path / "work").mkdir()
        for name, content in self.files.items():
            path = self.path / "work" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(0o700)  # It may be a script, and confined code cannot change its mode.

    def reset(self) -> None:
        """A new folder, since the old one may hold links that the grader must not follow."""
        self.close()
        self._create()

    def require_space(self) -> None:
        """Cells may have failed for want of space, which is not the student's fault."""
        if shutil.disk_usage(self.parent).free < MB:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), self.parent)

    def close(self) -> None:
        with contextlib.suppress(RecursionError):
            self._folder.cleanup()
