"""Diagnoses for one kernel."""

import contextlib
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from course.checking.frozen import Check
from course.diagnosis.finding import Finding
from course.diagnosis.gather import gather
from course.diagnosis.process import Limits, Worker


class Service:
    def __init__(self) -> None:
        self.limits = Limits()
        self.worker: Worker | None = None

    def prepare(self) -> Worker | None:
        """A worker takes a second to start, so it is started before it is needed.

        Where no process can be started there is none, and the verdict has to do.
        """
        if not (self.worker and self.worker.is_alive):
            if self.worker:
                self.worker.end()
            self.worker = None
            with contextlib.suppress(OSError):
                self.worker = Worker()
        return self.worker

    def diagnose(
        self,
        check: Check,
        namespace: dict[str, Any],
        cells: Mapping[str, str],
        exercises: Collection[str],
        errors: tuple[str, ...] = (),
    ) -> Finding | None:
        answer = gather(check.name, namespace, cells, exercises)
        if not answer or not (worker := self.prepare()):
            return None
        finding = worker.diagnose(check, replace(answer, errors=errors), self.limits)
        self.prepare()
        return finding


SERVICE = Service()
