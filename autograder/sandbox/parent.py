"""The warm parent: a fresh interpreter that starts a process for each notebook.

It never imports an answer or reads a submission, so its forks inherit neither. When the grader
goes away, however abruptly, it ends those processes and removes their folders.
"""

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil

from autograder.model.limits import Limits, Setup
from autograder.sandbox import wire

# Not `-m`: IPython takes __main__ for the notebook's namespace.
COMMAND = [sys.executable, "-P", "-c", "from autograder.sandbox.parent import main; main()"]


def main() -> None:
    descriptor, folder, described, *scratch = sys.argv[1:]
    fields = json.loads(described)
    setup = Setup(**fields | {"limits": Limits(**fields["limits"])})
    channel = socket.socket(fileno=int(descriptor))
    channel.set_inheritable(False)
    del sys.argv[1:]
    if scratch:
        _kernel(setup, folder).serve(channel, Path(scratch[0]))
    children: set[int] = set()
    try:
        _serve(channel, setup, [folder, described], children)
    except (EOFError, ConnectionError):
        pass
    finally:
        for pid in children:
            _end(pid)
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


def _serve(channel: socket.socket, setup: Setup, arguments: list[str], children: set[int]) -> None:
    try:
        # Without forks there is nothing to warm up, only a confinement to try.
        kernel = _kernel(setup if setup.fork else replace(setup, preload=[]), arguments[0])
    except (OSError, ImportError) as error:
        wire.send(channel, {"problem": str(error)})
        channel.recv(1)  # The folder must stay until the grader has finished with it.
        return
    # A fork copies one thread only, so it is unsafe once a library has started another.
    may_fork = setup.fork and psutil.Process().num_threads() == 1
    wire.send(channel, {})
    while True:
        request, fds = wire.receive(channel)
        if "end" in request:
            children.remove(request["end"])
            wire.send(channel, _end(request["end"]))
            continue
        if may_fork:
            pid = _fork(kernel, channel, fds[0], Path(request["start"]))
        else:
            command = [*COMMAND, str(fds[0]), *arguments, request["start"]]
            fresh = subprocess.Popen(command, pass_fds=fds, start_new_session=True)
            # A return code keeps Popen from collecting the process, which is for `_end` to do.
            pid, fresh.returncode = fresh.pid, 0
        children.add(pid)
        os.close(fds[0])
        wire.send(channel, pid)


def _fork(kernel: Any, own_channel: socket.socket, descriptor: int, scratch: Path) -> int:
    if pid := os.fork():
        return pid
    try:
        os.setsid()
        own_channel.close()
        os.set_inheritable(descriptor, False)
        kernel.serve(socket.socket(fileno=descriptor), scratch)
    finally:
        os._exit(1)


def _end(pid: int) -> int:
    """End a notebook's process and all that it started. Returns its exit code."""
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
