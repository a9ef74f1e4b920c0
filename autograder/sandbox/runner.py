"""The grader's handle on the warm parent."""

import contextlib
import dataclasses
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from autograder.model.errors import CannotConfine, Refusal
from autograder.model.limits import Setup
from autograder.sandbox import parent, wire
from autograder.sandbox.environment import student_environment
from autograder.sandbox.session import Session
from autograder.sandbox.workspace import Workspace


class Runner:
    """Starts warming up at once, in the background. Threads may share it."""

    def __init__(self, setup: Setup) -> None:
        if os.name != "posix":
            raise Refusal("Grading needs Linux or macOS. On Windows, use WSL 2.")
        self.setup = setup
        self.folder = tempfile.mkdtemp(prefix="bayeslab-")
        self._channel, theirs = socket.socketpair()
        self._lock, self._ready, self._problem = threading.Lock(), False, ""
        described = json.dumps(dataclasses.asdict(setup))
        with theirs:
            self._parent = subprocess.Popen(
                [*parent.COMMAND, str(theirs.fileno()), self.folder, described],
                pass_fds=[theirs.fileno()],
                env=student_environment(setup.variables),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                # Out of the way of Ctrl-C and of a kill aimed at the grader, to clean up after.
                start_new_session=True,
            )

    def close(self) -> None:
        self._channel.shutdown(socket.SHUT_RDWR)
        if not self._ready:
            self._parent.kill()
        self._parent.wait()
        self._channel.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def require_working(self) -> None:
        with self.folder_with({}) as workspace, self.session(workspace):
            pass

    def folder_with(self, files: Mapping[str, bytes]) -> contextlib.closing[Workspace]:
        return contextlib.closing(Workspace(self.folder, files))

    @contextlib.contextmanager
    def session(self, workspace: Workspace) -> Iterator[Session]:
        """A new process in the workspace. Afterwards it is gone, with all that it started."""
        with contextlib.ExitStack() as stack:
            scratch = workspace.path
            stack.callback(workspace.require_space)
            channel, theirs = socket.socketpair()
            stack.enter_context(channel)
            with theirs:
                pid = self._ask({"start": str(scratch)}, [theirs.fileno()])
            exit_code: list[int] = []

            def end() -> int:
                if not exit_code:
                    # Also from here, in case it is the warm parent that has died.
                    with contextlib.suppress(ProcessLookupError, PermissionError):
                        os.killpg(pid, signal.SIGKILL)
                    exit_code.append(self._ask({"end": pid}))
                return exit_code[0]

            stack.callback(end)
            greeting, fds = self._hear(channel)
            if "problem" in greeting:
                raise CannotConfine(greeting["problem"])
            listeners = fds if self.setup.confined else None
            session = Session(channel, pid, listeners, scratch, self.setup.limits, end)
            yield stack.enter_context(contextlib.closing(session))

    def _ask(self, request: dict[str, Any], fds: Sequence[int] = ()) -> Any:
        with self._lock:
            if not self._ready:
                self._problem = self._hear(self._channel)[0].get("problem", "")
                self._ready = True
            if self._problem:
                raise CannotConfine(self._problem)
            with contextlib.suppress(ConnectionError):
                wire.send(self._channel, request, fds)
            return self._hear(self._channel)[0]

    def _hear(self, channel: socket.socket) -> tuple[Any, list[int]]:
        try:
            return wire.receive(channel)
        except (EOFError, ConnectionError):
            raise Refusal(
                "A grading process was ended from outside. Run the command again."
            ) from None
