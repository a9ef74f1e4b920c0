"""A lesson's answers, in the process that runs the notebook: call them on a check's inputs."""

import base64
import functools
import pickle
import socket
import threading
from typing import Any

import cloudpickle  # noqa: F401  Packed references need it, so it is imported before any fork.

from autograder.sandbox import wire
from autograder.sandbox.lesson_modules import LessonModules
from course.checking.probe import Outcome, probe
from course.checking.stand_ins import call_reference, standing_in


class Answers:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace, self.modules = namespace, LessonModules(namespace)
        # By exercise: the notebook's names as they stood at its check cell.
        self._at_check: dict[str, dict[str, Any]] = {}
        self._asking = threading.Lock()

    def call(self, request: dict[str, Any], channel: socket.socket) -> list[Outcome]:
        """The first call of an answer is at its check cell. Later ones see the names of then."""
        name = request["probe"]["name"]
        if name in self._at_check:
            self.namespace.clear()
            self.namespace.update(self._at_check[name])
        self.modules.before_check(request["restore"])
        self._at_check.setdefault(name, dict(self.namespace))
        ask = functools.partial(self._ask_grader, channel)
        with standing_in(self.namespace, name, request["borrow"], ask):
            return probe(self.namespace, **request["probe"])

    def _ask_grader(self, channel: socket.socket, name: str, arguments: Any) -> Outcome:
        with self._asking:
            wire.send(channel, {"question": name, "arguments": arguments})
            return wire.receive(channel)[0]

    def lend(self, packed: str, arguments: Any) -> Outcome:
        """Call a reference. The grader asks this only of a process that runs no student's code."""
        return call_reference(lambda *args, **named: _unpack(packed)(*args, **named), arguments)


@functools.cache
def _unpack(packed: str) -> Any:
    return pickle.loads(base64.b64decode(packed))
