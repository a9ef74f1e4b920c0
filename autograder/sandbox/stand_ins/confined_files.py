"""File operations that the first two versions of Landlock cannot allow safely.

Before ABI 3 a file can be shortened only once it is open for writing. Under ABI 1 no file can be
moved or linked into another folder, so it is copied.
"""

from __future__ import annotations

import errno
import functools
import os
import posix
import shutil
import stat
from collections.abc import Callable
from typing import Any

_rename = os.rename


def install() -> None:
    for module in (os, posix):
        vars(module).update(truncate=truncate, rename=rename, replace=replace, link=link)


@functools.wraps(os.truncate)
def truncate(path: Any, length: int) -> None:
    if isinstance(path, int):
        return os.ftruncate(path, length)
    descriptor = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
    try:
        os.ftruncate(descriptor, length)
    finally:
        os.close(descriptor)


def _across_folders(call: Any, otherwise: Callable[[str, str], None]) -> Callable[..., None]:
    @functools.wraps(call)
    def either(src: Any, dst: Any, **options: Any) -> None:
        try:
            return call(src, dst, **options)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        otherwise(_path(src, options.get("src_dir_fd")), _path(dst, options.get("dst_dir_fd")))

    return either


def _path(name: Any, folder: int | None) -> str:
    start = "" if folder is None else f"/proc/self/fd/{folder}"
    return os.path.join(start, os.fsdecode(name)).rstrip("/")


def _move(source: str, target: str) -> None:
    """The renames within each folder fail where the whole move would have, and change nothing."""
    leaving, arriving = _spare_name_beside(source), _spare_name_beside(target)
    _rename(source, leaving)
    try:
        _copy(leaving, arriving)
        _rename(arriving, target)
    except BaseException:
        _rename(leaving, source)
        _remove(arriving)
        raise
    _remove(leaving)


def _spare_name_beside(path: str) -> str:
    return os.path.join(os.path.dirname(path), f".moving-{os.urandom(8).hex()}")


def _copy(source: str, target: str) -> None:
    """shutil would lose the mode, which confined code can set only as it makes a file."""
    mode = os.lstat(source).st_mode
    if stat.S_ISLNK(mode):
        os.symlink(os.readlink(source), target)
    elif stat.S_ISDIR(mode):
        os.mkdir(target)
        for name in os.listdir(source):
            _copy(os.path.join(source, name), os.path.join(target, name))
    elif stat.S_ISFIFO(mode):
        os.mkfifo(target, mode)
    else:
        creating = functools.partial(os.open, mode=mode)
        with open(source, "rb") as old, open(target, "xb", opener=creating) as new:
            shutil.copyfileobj(old, new)


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


rename = _across_folders(os.rename, _move)
replace = _across_folders(os.replace, _move)
link = _across_folders(os.link, _copy)
