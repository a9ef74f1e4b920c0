"""The warm parent: a fresh interpreter that starts a process for each notebook.

It never imports an answer or reads a submission, so its forks inherit neither. When the grader
goes away, however abruptly, it ends those processes and removes their folders. A process that
has run shared set-up starts others in the same way.
"""

import contextlib
import functools
import gc
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import psutil

from autograder.model.limits import Limits, Setup
from autograder.sandbox import wire

# Not `-m`: IPython takes __main__ for the notebook's namespace.
COMMAND = [sys.executable, "-P", "-c", "from autograder.sandbox.parent import main; main()"]
# Takes the descriptor of the new process's channel, and the request. Returns the process's id.
Start = Callable[[int, dict[str, Any]], int]


def main() -> None:
    descriptor, folder, described, *start = sys.argv[1:]
    fields = json.loads(described)
    setup = Setup(**fields | {"limits": Limits(**fields["limits"])})
    channel = socket.socket(fileno=int(descriptor))
    channel.set_inheritable(False)
    del sys.argv[1:]
    if start:
        return _kernel(setup, folder).serve(channel, json.loads(start[0]))
    try:
        _warm_up_and_serve(channel, setup, folder, described)
    except ConnectionError:
        pass
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _kernel(setup: Setup, folder: str) -> Any:
    gc.disable()
    from autograder.sandbox.kernel import Kernel

    kernel = Kernel(setup, folder)
    # Keeps the collector off the libraries' objects, whose pages each fork would have to copy.
    gc.freeze()
    gc.enable()
    return kernel


def _warm_up_and_serve(channel: socket.socket, setup: Setup, folder: str, described: str) -> None:
    try:
        # Without forks there is nothing to warm up, only a confinement to try.
        kernel = _kernel(setup if setup.fork else replace(setup, preload=[]), folder)
    except (OSError, ImportError) as error:
        wire.send(channel, {"problem": str(error)})
        channel.recv(1)  # The folder must stay until the grader has finished with it.
        return
    # A fork copies one thread only, so it is unsafe once a library has started another.
    if setup.fork and psutil.Process().num_threads() == 1:
        wire.send(channel, {"can_share": sys.platform == "linux"})
        _serve(channel, functools.partial(_fork, kernel, channel))
    else:
        wire.send(channel, {"can_share": False})
        _serve(channel, functools.partial(_spawn, [folder, described]))


def _serve(channel: socket.socket, start: Start) -> None:
    children: set[int] = set()
    try:
        with contextlib.suppress(EOFError, ConnectionError):
            while True:
                request, fds = wire.receive(channel)
                if "end" in request:
                    children.remove(request["end"])
                    wire.send(channel, _end(request["end"]))
                else:
                    children.add(pid := start(fds[0], request))
                    os.close(fds[0])
                    wire.send(channel, pid)
    finally:
        for pid in children:
            _end_groups_below(pid)
            _end(pid)


def _spawn(arguments: list[str], descriptor: int, request: dict[str, Any]) -> int:
    command = [*COMMAND, str(descriptor), *arguments, json.dumps(request)]
    fresh = subprocess.Popen(command, pass_fds=[descriptor], start_new_session=True)
    # A return code keeps Popen from collecting the process, which is for `_end` to do.
    fresh.returncode = 0
    return fresh.pid


def _fork(kernel: Any, own: socket.socket, descriptor: int, request: dict[str, Any]) -> int:
    if pid := os.fork():
        return pid
    try:
        os.setsid()
        own.close()
        os.set_inheritable(descriptor, False)
        channel = socket.socket(fileno=descriptor)
        kernel.serve(channel, request)
        _serve(channel, functools.partial(_fork, kernel, channel))
    finally:
        os._exit(1)


def _end_groups_below(pid: int) -> None:
    """A process with shared set-up may be ended before it has ended those that it started."""
    with contextlib.suppress(psutil.Error):
        for child in psutil.Process(pid).children():
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)


def _end(pid: int) -> int:
    """End a notebook's process and all that it started. Returns its exit code."""
    for kill in (os.killpg, os.kill, os.killpg):  # It may not have made its group yet.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
