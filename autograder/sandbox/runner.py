"""The grader's handle on the warm parent, and on the processes that hold shared set-up."""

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
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.model.errors import CannotConfine, Refusal
from autograder.model.limits import Setup
from autograder.sandbox import parent, wire
from autograder.sandbox.environment import student_environment
from autograder.sandbox.other_user import PASS_THROUGH
from autograder.sandbox.session import Died, Reply, Request, Session
from autograder.sandbox.workspace import Files, Workspace

# For each workspace. Each holds in memory whatever its cells have loaded.
MOST_SET_UPS = 3


class _Parent:
    """The channel to a process that starts and ends others. Threads may share it."""

    def __init__(self, channel: socket.socket) -> None:
        self.channel, self.lock = channel, threading.Lock()

    def ask(self, request: Request, fds: Sequence[int] = ()) -> Any:
        with self.lock:
            with contextlib.suppress(OSError):
                wire.send(self.channel, request, fds)
            return _hear(self.channel)[0]


@dataclass(frozen=True)
class _SetUp:
    """A process that has run the cells to which these are the replies. `ending` ends it."""

    process: _Parent
    replies: list[Reply]
    ending: contextlib.ExitStack


class Runner:
    """Starts warming up at once, in the background. Threads may share it."""

    def __init__(self, setup: Setup) -> None:
        if os.name != "posix":
            raise Refusal("Grading needs Linux or macOS. On Windows, use WSL 2.")
        self.setup = setup
        self.folder = tempfile.mkdtemp(prefix="bayeslab-")
        if setup.user is not None:
            os.chmod(self.folder, PASS_THROUGH)
        channel, theirs = socket.socketpair()
        self._warm, self._lock = _Parent(channel), threading.Lock()
        self._greeting: dict[str, Any] | None = None
        self._idle: list[Workspace] = []
        # By set-up: how many of its cells may be shared, as far as is known.
        self._shareable: dict[str, int] = {}
        self._set_ups: dict[Workspace, dict[str, _SetUp]] = defaultdict(dict)
        described = json.dumps(dataclasses.asdict(setup))
        with theirs:
            self._process = subprocess.Popen(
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
        self._warm.channel.shutdown(socket.SHUT_RDWR)
        if self._greeting is None:
            self._process.kill()
        self._process.wait()
        for set_ups in list(self._set_ups.values()):
            for set_up in list(set_ups.values()):
                with contextlib.suppress(Refusal):  # It has ended with the warm parent.
                    set_up.ending.close()
        self._warm.channel.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def require_working(self) -> None:
        with self.folder_with({}) as workspace, self.session(workspace):
            pass

    @contextlib.contextmanager
    def folder_with(self, files: Files, support: Files | None = None) -> Iterator[Workspace]:
        """`files` are the submission's, and `support` those that all submissions are given."""
        support = support or {}
        with self._lock:
            fitting = [each for each in self._idle if each.support == support]
            workspace = fitting[-1] if fitting else Workspace(self.folder, support, self.setup.user)
            self._idle = [each for each in self._idle if each is not workspace]
        try:
            workspace.fill(files)
            yield workspace
        finally:
            workspace.clear()
        with self._lock:
            self._idle.append(workspace)

    @contextlib.contextmanager
    def session(self, workspace: Workspace, set_up: Sequence[Request] = ()) -> Iterator[Session]:
        """A new process in the workspace. Afterwards it is gone, with all that it started.

        `set_up` are the instructor's cells with which the notebook begins. The first few may have
        run already, and their replies are then in the session's `shared`.
        """
        can_share = self._wait_until_warm()["can_share"] and self.setup.user is None
        shared = self._shared(workspace, set_up) if set_up and can_share else None
        with contextlib.ExitStack() as stack:
            stack.callback(workspace.require_space)
            session = self._start(stack, shared.process if shared else self._warm, workspace)
            session.shared = shared.replies if shared else []
            yield session

    def _wait_until_warm(self) -> dict[str, Any]:
        with self._warm.lock:
            self._greeting = self._greeting or _hear(self._warm.channel)[0]
        if "problem" in self._greeting:
            raise CannotConfine(self._greeting["problem"])
        return self._greeting

    def _start(
        self, stack: contextlib.ExitStack, starter: _Parent, workspace: Workspace, **options: Any
    ) -> Session:
        workspace.is_used = True
        channel, theirs = socket.socketpair()
        stack.enter_context(channel)
        with theirs:
            pid = starter.ask({"scratch": str(workspace.path), **options}, [theirs.fileno()])
        exit_code: list[int] = []

        def end() -> int:
            if not exit_code:
                # Also from here, in case it is the parent that has died.
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(pid, signal.SIGKILL)
                exit_code.append(starter.ask({"end": pid}))
            return exit_code[0]

        stack.callback(end)
        greeting, fds = _hear(channel)
        if "problem" in greeting:
            raise CannotConfine(greeting["problem"])
        listeners = fds if self.setup.confined and not options else None
        session = Session(channel, pid, listeners, workspace.path, self.setup.limits, end)
        return stack.enter_context(contextlib.closing(session))

    def _shared(self, workspace: Workspace, cells: Sequence[Request]) -> _SetUp | None:
        """Each workspace has its own, so that the paths which the cells saw stay true."""
        key = json.dumps([cells, sorted(workspace.files)])
        if key not in self._shareable:  # It pays only if there is a second such notebook.
            self._shareable[key] = len(cells)
            return None
        if not self._shareable[key] or not workspace.is_unchanged():
            return None
        set_ups = self._set_ups[workspace]
        found = set_ups.pop(key, None)
        while not found and (count := self._shareable[key]):
            found = self._run_set_up(workspace, key, cells[:count])
        if found:
            set_ups[key] = found
        if len(set_ups) > MOST_SET_UPS:
            set_ups.pop(next(iter(set_ups))).ending.close()
        return found

    def _run_set_up(
        self, workspace: Workspace, key: str, cells: Sequence[Request]
    ) -> _SetUp | None:
        """The student's files are there in name only, so that nothing of theirs can run or stay."""
        files = workspace.files
        workspace.fill(dict.fromkeys(files, b""))
        with contextlib.ExitStack() as stack:
            stack.callback(workspace.fill, files)
            ending = stack.enter_context(contextlib.ExitStack())
            session = self._start(ending, self._warm, workspace, stand_ins=list(files))
            replies = _shareable_replies(session, workspace, cells)
            if len(replies) < len(cells):
                self._shareable[key] = len(replies)
                return None
            session.channel.setblocking(True)
            (process := _Parent(session.channel)).ask({"share": True})
            return _SetUp(process, replies, ending.pop_all())


def _shareable_replies(
    session: Session, workspace: Workspace, cells: Sequence[Request]
) -> list[Reply]:
    """Up to the first cell that fails, or leaves anything that a fork could not take over."""
    replies = []
    with contextlib.suppress(Died):
        for cell in cells:
            reply = session.ask(cell)
            if reply.stopped or any(item["output_type"] == "error" for item in reply.items):
                break
            obstacle = session.ask({"find": "obstacle"}).items
            if obstacle != [{"found": ""}] or not workspace.is_unchanged():
                break
            replies.append(reply)
    return replies


def _hear(channel: socket.socket) -> tuple[Any, list[int]]:
    try:
        return wire.receive(channel)
    except (EOFError, OSError):
        raise Refusal("A grading process was ended from outside. Run the command again.") from None
