"""The only folder that a submission may write. Its notebooks share it, one after the other."""

import contextlib
import errno
import mmap
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from autograder.model.limits import MB
from autograder.sandbox import other_user

Files = Mapping[str, bytes]
# It may be a script, and confined code cannot change its mode.
FILE_MODE = 0o700
# A time that is past, so that any later write shows.
WRITTEN = int(time.time()) - 60


class Workspace:
    """It serves one submission after another, each in a new folder at the same `path`.

    The instructor's `support` files are written once, beside that folder, and linked into it. A
    submission may change them as it could a copy, and they are then written again for the next.
    """

    def __init__(self, parent: str, support: Files, user: int | None = None) -> None:
        self.root, self.support = Path(tempfile.mkdtemp(dir=parent)).resolve(), support
        self.path = self.root / "scratch"
        self.files: Files = {}
        self.is_used, self.user = False, user
        if user is not None:
            self.root.chmod(other_user.PASS_THROUGH)

    def fill(self, files: Files) -> None:
        """A new folder, since the old one may hold links that the grader must not follow."""
        self.clear()
        self.files, self.is_used = files, False
        work = self.path / "work"
        for folder in sorted(self._folders()):
            folder.mkdir()
        for number, (name, content) in enumerate(self.support.items()):
            if name not in files:
                kept = self.root / f"support-{number}"
                if not _holds(kept, content):
                    kept.unlink(missing_ok=True)
                    _write(kept, content)
                os.link(kept, work / name)
        for name, content in files.items():
            _write(work / name, content)
        if self.user is not None:
            other_user.give(self.path, self.user)

    def reset(self) -> None:
        if self.is_used:
            self.fill(self.files)

    def is_unchanged(self) -> bool:
        """Whether it holds what it was filled with, and no more. Nothing may be running in it."""
        if not self.is_used:
            return True
        files = {self.path / "work" / name: c for name, c in {**self.support, **self.files}.items()}
        folders = self._folders()
        expected = {*files, *folders}
        for folder in sorted(folders):  # Parents first, so that no link is followed.
            if folder.is_symlink() or not folder.is_dir() or set(folder.iterdir()) - expected:
                return False
        beside = [p for p in self.root.iterdir() if not p.name.startswith("support-")]
        return beside == [self.path] and all(_holds(*file) for file in files.items())

    def _folders(self) -> set[Path]:
        work = self.path / "work"
        inner = {work / f for name in [*self.support, *self.files] for f in Path(name).parents}
        return {self.path, self.path / "home", work, *inner}

    def require_space(self) -> None:
        """Cells may have failed for want of space, which is not the student's fault."""
        if shutil.disk_usage(self.root).free < MB:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.root.parent))

    def clear(self) -> None:
        if os.path.lexists(self.path):
            # Moved first: whatever cannot be removed is then out of the next submission's reach.
            waste = tempfile.TemporaryDirectory(dir=self.root.parent, ignore_cleanup_errors=True)
            with contextlib.suppress(RecursionError), waste:
                self.path.rename(Path(waste.name, "scratch"))


def _write(path: Path, content: bytes) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, FILE_MODE), "wb") as file:
        file.write(content)
    os.utime(path, (WRITTEN, WRITTEN))


def _holds(path: Path, content: bytes) -> bool:
    """The time alone will not do: on some file systems, writing through `mmap` leaves it."""
    try:
        found = path.lstat()
    except OSError:
        return False
    is_as_written = (found.st_size, found.st_mtime) == (len(content), WRITTEN)
    if not (stat.S_ISREG(found.st_mode) and is_as_written):
        return False
    if not content:
        return True
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as stored:
        return content.startswith(stored)
