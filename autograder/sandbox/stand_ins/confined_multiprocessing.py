"""Let `multiprocessing` work without /dev/shm, which all submissions would share, or sockets.

Semaphores and shared memory become files in the submission's own folder, and go when it does.
A manager's connections become named pipes.
"""

from __future__ import annotations

import _multiprocessing
import _posixshmem
import ctypes
import mmap
import os
from multiprocessing import connection, context, heap, process
from typing import Any

FOLDER_VARIABLE = "BAYESLAB_SHARED_MEMORY"

_SemLock: Any = _multiprocessing.SemLock
_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = ctypes.c_ssize_t


def install() -> None:
    vars(_multiprocessing).update(SemLock=Semaphore, sem_unlink=_unlink_semaphore)
    vars(_posixshmem).update(shm_open=_open, shm_unlink=_unlink)
    vars(connection).update(SocketListener=PipeListener, SocketClient=connect)
    private: Any = context
    # A fork server needs a socket. Its workers start afresh, as spawned ones do.
    private.ForkServerProcess._Popen = staticmethod(private.SpawnProcess._Popen)
    # Only the default: `set_start_method` can still be called once.
    private._default_context._default_context = private._concrete_contexts["fork"]
    # Spawned workers import from here. It would be the folder that the warm parent started in.
    vars(process)["ORIGINAL_DIR"] = ""
    forget_folders()


def forget_folders() -> None:
    """Those that `multiprocessing` has chosen so far may be out of reach now."""
    arena: Any = heap.Arena
    arena._dir_candidates = [os.environ[FOLDER_VARIABLE]] if FOLDER_VARIABLE in os.environ else []
    vars(process.current_process())["_config"].pop("tempdir", None)


def _path(name: str) -> str:
    return os.path.join(os.environ[FOLDER_VARIABLE], "shm." + name.lstrip("/"))


def _open(path: str, flags: int, mode: int = 0o777) -> int:
    return os.open(_path(path), flags, mode)


def _unlink(path: str) -> None:
    os.unlink(_path(path))


def _unlink_semaphore(name: str) -> None:
    _unlink(f"{name}.sem")


class Semaphore:
    """Python's own semaphore, on memory that we supply. Only a spawned worker needs its name."""

    SEM_VALUE_MAX = _SemLock.SEM_VALUE_MAX

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        self._attach(kind, maxvalue, None if unlink else name, os.O_CREAT | os.O_EXCL)
        if _libc.sem_init(ctypes.c_void_p(self.handle), 1, value):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    @classmethod
    def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str) -> Semaphore:
        semaphore = cls.__new__(cls)
        semaphore._attach(kind, maxvalue, name, 0)
        return semaphore

    def _attach(self, kind: int, maxvalue: int, name: str | None, flags: int) -> None:
        if name is None:
            address = _shared_page(-1, mmap.MAP_ANONYMOUS)
        else:
            with open(_open(f"{name}.sem", os.O_RDWR | flags, 0o600), "r+b") as file:
                file.truncate(mmap.PAGESIZE)
                address = _shared_page(file.fileno(), 0)
        self.name, self._real = name, _SemLock._rebuild(address, kind, maxvalue, None)

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._real, attribute)


def _shared_page(descriptor: int, flags: int) -> int:
    """Never unmapped: a lock's bound methods can outlive it. `mmap.mmap` would hold a file open."""
    size, access = ctypes.c_size_t(mmap.PAGESIZE), mmap.PROT_READ | mmap.PROT_WRITE
    address = _libc.mmap(None, size, access, mmap.MAP_SHARED | flags, descriptor, ctypes.c_long(0))
    if address == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(address)


class PipeListener:
    """A client makes a pipe for each direction, and writes their name to the pipe at `address`."""

    def __init__(self, address: Any, family: str, backlog: int = 1) -> None:
        self._address, self._last_accepted = address, None
        os.mkfifo(_pipe_at(address))
        # Open for writing too, so that it does not end when a client leaves.
        self._clients = open(_pipe_at(address), "r+b", buffering=0)  # noqa: SIM115

    def accept(self) -> PipeConnection:
        name = _path(self._clients.read(16).hex())
        incoming = os.open(f"{name}.up", os.O_RDONLY)
        return PipeConnection(incoming, os.open(f"{name}.down", os.O_WRONLY))

    def close(self) -> None:
        self._clients.close()
        os.unlink(_pipe_at(self._address))


def connect(address: Any) -> PipeConnection:
    token = os.urandom(16)
    up, down = (f"{_path(token.hex())}.{direction}" for direction in ("up", "down"))
    # Without blocking, this fails at once if the listener has gone.
    with open(os.open(_pipe_at(address), os.O_WRONLY | os.O_NONBLOCK), "wb") as listener:
        os.mkfifo(up)
        os.mkfifo(down)
        listener.write(token)
    outgoing = os.open(up, os.O_WRONLY)
    made = PipeConnection(os.open(down, os.O_RDONLY), outgoing)
    os.unlink(up)
    os.unlink(down)
    return made


def _pipe_at(address: Any) -> str:
    if not isinstance(address, str):
        raise PermissionError("the network is not available while grading")
    return _path(address[1:]) if address.startswith("\0") else address


class PipeConnection(connection.Connection):
    def __init__(self, incoming: int, outgoing: int) -> None:
        super().__init__(incoming)
        self._outgoing: Any = connection.Connection(outgoing, readable=False)

    def _send_bytes(self, message: Any) -> None:
        self._outgoing._send_bytes(message)

    def close(self) -> None:
        self._outgoing.close()
        super().close()
