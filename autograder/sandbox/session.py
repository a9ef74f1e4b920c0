"""The grader's side of one notebook's process: send it work, and hold it to its limits."""

import json
import os
import select
import signal
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.model.limits import MB, OUT_OF_MEMORY, Limits
from autograder.sandbox import wire
from autograder.sandbox.usage import Usage, disk_used, measure

LOOK_EVERY = 0.1
# After an interrupt, for code that catches it and goes on.
GRACE_SECONDS = 1.0
Request = dict[str, Any]


class Died(Exception):
    """The process is gone, or had to be ended. The message is for the student."""


class Killed(Died):
    """It was killed, perhaps by a system that was short of memory."""


@dataclass(frozen=True)
class Reply:
    """`items` are a cell's outputs or a probe's outcomes. `stopped` says why it was interrupted."""

    items: list[dict[str, Any]]
    stopped: str = ""


class Session:
    def __init__(
        self,
        channel: socket.socket,
        pid: int,
        listeners: list[int] | None,
        scratch: Path,
        limits: Limits,
        end: Callable[[], int],
    ) -> None:
        self.channel, self.pid, self.scratch, self.limits, self.end = (
            channel,
            pid,
            scratch,
            limits,
            end,
        )
        self.refused_imports: set[str] = set()
        # The replies to the set-up cells that had run before it was forked.
        self.shared: list[Reply] = []
        # Time on the clock, and the time that counts against the limits.
        self.seconds = self.charged = 0.0
        self._events, self._supervisor = select.poll(), None
        channel.setblocking(False)
        if listeners is not None:  # It is confined.
            from autograder.sandbox.supervisor import Supervisor

            self._supervisor = Supervisor(pid, listeners, limits.tasks)

    def close(self) -> None:
        if self._supervisor:
            self._supervisor.close()

    def ask(self, request: Request, answer: Callable[[str, Any], Any] | None = None) -> Reply:
        """Before it replies, the process may put questions, which go to `answer`."""
        started, watch = time.monotonic(), _Watch(self)
        while True:
            match self._exchange(request, watch):
                case {"question": str(name), "arguments": arguments} if answer:
                    request = answer(name, arguments)
                case {"items": list(items), "refused": list(refused)} if _all_dicts(items):
                    self.refused_imports.update(name for name in refused if name == "solutions_pkg")
                    self.seconds += time.monotonic() - started
                    return Reply(items, watch.stopped)
                case _:
                    raise Died("It interfered with the grader, and was stopped.")

    def _exchange(self, message: Any, watch: "_Watch") -> Any:
        unsent, received = memoryview(wire.pack(message)), bytearray()
        if watch.is_due():
            watch.look()
        while not _is_whole(received):
            self._events.register(self.channel, select.POLLIN | (select.POLLOUT if unsent else 0))
            for _, event in self._events.poll(LOOK_EVERY * 1000):
                try:
                    if event == select.POLLOUT:
                        unsent = unsent[self.channel.send(unsent) :]
                    elif data := self.channel.recv(MB):
                        received += data
                    else:
                        raise self.death()
                except ConnectionError:
                    raise self.death() from None
            if watch.is_due() and not _is_whole(received):
                watch.look()
        try:
            return json.loads(received[wire.HEADER.size :])
        except (ValueError, RecursionError):
            return None

    def usage(self) -> Usage:
        return measure(self.pid, bool(self._supervisor and self._supervisor.alone))

    def death(self) -> Died:
        code = self.end()
        if code == OUT_OF_MEMORY:
            return Died(_too_much_memory(self.limits))
        if code >= 0:
            return Died("It made Python exit.")
        kind = Killed if -code == signal.SIGKILL else Died
        return kind(f"It crashed Python ({signal.strsignal(-code)}).")


class _Watch:
    """The limits on one request. Quick requests, which most are, are never measured at all."""

    def __init__(self, session: Session) -> None:
        self.session, self.limits = session, session.limits
        self.charged_before = session.charged
        self.looked, self.first_seconds = time.monotonic(), -1.0
        self.idle, self.stopped, self.deadline = 0.0, "", 0.0

    def is_due(self) -> bool:
        return time.monotonic() - self.looked >= LOOK_EVERY

    def look(self) -> None:
        limits, usage = self.limits, self.session.usage()
        # A fork that it left behind may hold the channel open after the process itself has died.
        if not usage.alive:
            raise self.session.death()
        if usage.memory > limits.memory + 512 * MB:
            raise Died(_too_much_memory(limits))
        if disk_used(self.session.scratch, limits.disk) >= limits.disk:
            raise Died(f"It wrote more than {limits.disk // MB} MB of files, and was stopped.")
        if self.first_seconds < 0:
            self.first_seconds = usage.seconds
        # Counted in looks, so that a suspended grader does not charge its absence to the student.
        self.idle += 0 if usage.running else LOOK_EVERY
        self.looked = time.monotonic()
        used = usage.seconds - self.first_seconds
        self.session.charged = self.charged_before + used + self.idle / 4
        over_cpu = used - limits.cell_seconds
        over = max(over_cpu, self.idle - limits.idle_seconds)
        if over > 0 and not self.stopped:
            seconds = limits.cell_seconds if over_cpu > 0 else limits.idle_seconds
            did, cause = ("ran", " Is there an endless loop?") if over_cpu > 0 else ("waited", "")
            self.stopped = f"It {did} past the time limit of {seconds:g} s, and was stopped.{cause}"
            self.deadline = usage.seconds + self.idle + GRACE_SECONDS
            os.kill(self.session.pid, signal.SIGINT)
        elif self.stopped and usage.seconds + self.idle > self.deadline:
            raise Died(self.stopped)


def _all_dicts(items: list[Any]) -> bool:
    return all(isinstance(item, dict) for item in items)


def _is_whole(received: bytearray) -> bool:
    if len(received) < wire.HEADER.size:
        return False
    (length,) = wire.HEADER.unpack_from(received)
    if length > wire.MAX_MESSAGE:
        raise Died(f"Its result is larger than {wire.MAX_MESSAGE // MB} MB.")
    return len(received) >= wire.HEADER.size + length


def _too_much_memory(limits: Limits) -> str:
    return f"It used more than {limits.memory // MB} MB of memory, and was stopped."
