"""The files of a folder or a zip, listed without reading them, and vetted."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

from autograder.model.errors import Unreadable
from autograder.model.limits import MB

MAX_FILE = 200 * MB
MAX_ENTRIES = 200_000
MAX_DEPTH = 20
UTF8_NAME = 0x800
CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Entry:
    """`refused` says why the file must not be read. `changed` is when it was put on the disk."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]
    refused: str = ""
    changed: float = 0

    @property
    def is_clutter(self) -> bool:
        return any(part in CLUTTER or _is_hidden(part) for part in self.path.parts)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") and name != ".."


def folder_entries(folder: Path) -> Iterator[Entry]:
    for parent, folders, names in os.walk(folder):
        folders.sort()
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        for name in sorted(names + links):
            path = Path(parent, name)
            status = path.lstat()
            relative = path.relative_to(folder).as_posix()
            entry = _vetted(relative, status.st_size, status.st_mode, partial(_read_file, path))
            yield replace(entry, changed=status.st_ctime)


def zip_entries(archive: Path | bytes) -> Iterator[Entry]:
    try:
        opened = zipfile.ZipFile(io.BytesIO(archive) if isinstance(archive, bytes) else archive)
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError) as error:
        raise Unreadable(f"is not a whole zip file ({error})") from error
    if len(opened.infolist()) > MAX_ENTRIES:
        raise Unreadable(f"has more than {MAX_ENTRIES:,} files")
    for info in opened.infolist():
        name = _name_of(info)
        if not name.endswith("/") and PurePosixPath(name).parts:
            read = partial(_read_member, opened, info)
            yield _vetted(name, info.file_size, info.external_attr >> 16, read)


def _name_of(info: zipfile.ZipInfo) -> str:
    """macOS and Canvas write names in UTF-8 without saying so."""
    name = info.filename
    if not info.flag_bits & UTF8_NAME:
        meant = name.encode("cp437", errors="replace").decode(errors="replace")
        name = name if "\ufffd" in meant or "?" in meant else meant
    return name.replace("\\", "/")


def _vetted(name: str, size: int, mode: int, read: Callable[[], bytes]) -> Entry:
    path, refused = PurePosixPath(name), ""
    if ".." in path.parts or PureWindowsPath(name).root:
        refused = "has a path that leads out of its folder"
    elif stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        refused = "is a link or a device, not a file"
    elif size > MAX_FILE:
        refused = f"is larger than the limit of {MAX_FILE // MB} MB"
    elif len(path.parts) > MAX_DEPTH or max(len(os.fsencode(part)) for part in path.parts) > 255:
        refused = "has too long a path"
    return Entry(path, size, read, refused)


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from error


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    # Only with these two does zipfile stop at the stated size, if the stated size is a lie.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("is compressed by a method other than deflate")
    try:
        with archive.open(info) as member:
            return member.read(info.file_size + 1)
    except RuntimeError as error:
        raise Unreadable("is protected by a password") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError) as error:
        raise Unreadable(f"is damaged in its zip ({error})") from error
