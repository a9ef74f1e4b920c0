"""Let `multiprocessing` work in confinement.

Its locks are named semaphores in /dev/shm, a folder that all submissions would share. These are
semaphores in anonymous memory instead, which forked workers inherit.
"""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
from typing import Any

_SemLock: Any = _multiprocessing.SemLock
_pages: list[mmap.mmap] = []


class _Anonymous:
    SEM_VALUE_MAX = _SemLock.SEM_VALUE_MAX

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        if not unlink:  # It is meant for a worker that is not a fork.
            raise PermissionError("named semaphores are not available while grading")
        _pages.append(mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(_pages[-1]))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return _SemLock._rebuild(address, kind, maxvalue, None)


def use_anonymous_semaphores() -> None:
    multiprocessing.set_start_method("fork", force=True)
    vars(_multiprocessing)["SemLock"] = _Anonymous
