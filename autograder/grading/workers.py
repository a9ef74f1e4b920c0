"""Where the jobs run: on this machine's cores, or on a Dask cluster."""

import os
import pickle
import sys
import threading
from typing import TYPE_CHECKING, Any, Protocol

from autograder.grading.prepare import code_digest
from autograder.model.errors import Refusal
from autograder.model.limits import Setup
from autograder.sandbox.runner import Runner

if TYPE_CHECKING:
    from autograder.grading.control import Control
    from autograder.model.assignment import Assignment
    from autograder.model.attempt import File
    from autograder.model.result import Graded


class Workers(Protocol):
    """`grade` may be called from `width` threads at once."""

    width: int

    def grade(self, assignment: "Assignment", work: list["File"]) -> "Graded": ...

    def close(self) -> None: ...


class Local:
    def __init__(self, setup: Setup, jobs: int | None = None) -> None:
        self.runner, self.width = Runner(setup), jobs or cores()
        # A notebook's process is idle for as long as its thread waits for another to give way.
        sys.setswitchinterval(0.0005)
        self._first = threading.Lock()
        self._control: Control | None = None

    def grade(self, assignment: "Assignment", work: list["File"]) -> "Graded":
        from autograder.grading.control import rehearse
        from autograder.grading.job import grade_work

        with self._first:
            if self._control is None:
                self._control = rehearse(self.runner, assignment)
        return grade_work(self.runner, assignment, self._control, work)

    def close(self) -> None:
        self.runner.close()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Cluster:
    """Everything travels in the tasks, so the workers need no shared disk."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise Refusal(
                "--scheduler needs Dask: install bayeslab with the extra [cluster]."
            ) from None
        self.client: Any = Client(address, timeout=15, set_as_default=False)
        # Twice the threads, so that no worker waits while a result is on its way back.
        self.width = 2 * sum(self.client.nthreads().values())
        if not self.width:
            self.client.close()
            raise Refusal(f"The scheduler at {address} has no workers.")
        self._first, self._sent = threading.Lock(), None

    def grade(self, assignment: "Assignment", work: list["File"]) -> "Graded":
        from distributed import KilledWorker

        with self._first:
            if self._sent is None:
                # A task, not scattered data, so that it outlives the worker that holds it.
                self._sent = self.client.submit(_unpack, pickle.dumps(assignment), code_digest())
        try:
            return self.client.submit(
                _grade_on_worker, self.client.id, self._sent, work, pure=False
            ).result()
        except KilledWorker as error:
            raise Refusal(
                "Dask's workers keep dying. Run the command again to carry on."
            ) from error

    def close(self) -> None:
        if self.client.status == "running":
            self.client.run(_close_on_worker, self.client.id, on_error="ignore")
        self.client.close()


# On a Dask worker: the warm parent that serves each client.
_serving: dict[str, Local] = {}
_starting = threading.Lock()


def _unpack(assignment: bytes, digest: str) -> tuple["Assignment", str]:
    return pickle.loads(assignment), digest


def _grade_on_worker(client: str, sent: tuple["Assignment", str], work: list["File"]) -> "Graded":
    assignment, digest = sent
    with _starting:
        if client not in _serving:
            if digest != code_digest():
                raise Refusal(
                    "A worker has another version of bayeslab. Install the same one everywhere."
                )
            _serving[client] = Local(assignment.setup)
    return _serving[client].grade(assignment, work)


def _close_on_worker(client: str) -> None:
    if local := _serving.pop(client, None):
        local.close()
