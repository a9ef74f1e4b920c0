"""Run a submission's notebooks so that a hang or a crash costs its own cell and nothing else.

When a cell takes the process down, they start again in a new one, without that cell.
"""

import contextlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from autograder.grading.outputs import CellRun, vetted
from autograder.model.assignment import Assignment
from autograder.model.errors import Unreadable
from autograder.sandbox.runner import Runner
from autograder.sandbox.session import Died, Killed, Reply, Request, Session
from autograder.sandbox.workspace import Workspace
from course.repair.arrange import Step

MAX_RESTARTS = 50
# The share of its time that a cell gets again once it has run out, to define what it had defined.
SECOND_WAIT = 0.1
# A cell that asks the time, or who it is, would give a fork a stale answer.
OF_THE_MOMENT = re.compile(r"\b(time|monotonic|perf_counter|process_time|now|today|getpid)\w*\(")
# One notebook's cells, in order, each with what its process is asked.
Script = dict[Step, Request]
Replies = dict[Step, Reply]


class Player:
    """It may play the same notebooks several times, and remembers which cells to leave out."""

    def __init__(self, runner: Runner, assignment: Assignment, workspace: Workspace) -> None:
        self.runner, self.assignment, self.workspace = runner, assignment, workspace
        self.refused_imports: set[str] = set()
        self.seconds = self._budget = 0.0
        self._fatal: dict[Step, str] = {}
        self._killed_once: set[Step] = set()
        self._stopped: dict[Step, str] = {}

    def play(self, scripts: list[Script]) -> Replies:
        with self.playing(scripts) as (replies, _):
            return replies

    @contextlib.contextmanager
    def playing(self, scripts: list[Script]) -> Iterator[tuple[Replies, Session]]:
        """Play them in a fresh folder, each in a new process. The last is left running."""
        # Enough for each of the master's cells to run out of time twice. Added ones bring no more.
        cells = sum(5 + sum(not step.is_added for step in script) for script in scripts)
        self._budget = 2 * self.assignment.setup.limits.cell_seconds * cells
        for _ in range(MAX_RESTARTS):
            self.workspace.reset()
            replies: Replies = {}
            for script in scripts:
                with self.runner.session(self.workspace, self._set_up(script)) as session:
                    try:
                        if not self._has_played(session, script, replies):
                            break
                        if script is scripts[-1]:
                            yield replies, session
                            return
                    finally:
                        self._budget -= session.charged
                        self.seconds += session.seconds
                        self.refused_imports |= session.refused_imports
        raise Unreadable(f"Python crashed {MAX_RESTARTS} times while running it.")

    def _set_up(self, script: Script) -> list[Request]:
        return [script[step] for step in set_up_of(list(script), self.assignment)]

    def _has_played(self, session: Session, script: Script, replies: Replies) -> bool:
        replies |= zip(script, session.shared)
        for step, request in itertools.islice(script.items(), len(session.shared), None):
            if step in self._fatal:
                replies[step] = Reply([], self._fatal[step])
                continue
            try:
                replies[step] = reply = self._ask(session, step, request)
            except Died as death:
                # The system kills when it is short of memory, perhaps through another's fault.
                if isinstance(death, Killed) and step not in self._killed_once:
                    self._killed_once.add(step)
                else:
                    self._fatal[step] = str(death)
                return False
            if reply.stopped and step.master and step.master.is_test:
                self._fatal[step] = reply.stopped  # No need to wait for it again.
            if session.charged > self._budget:
                raise Unreadable("Its cells together run past the time limit of a notebook.")
        return True

    def _ask(self, session: Session, step: Step, request: Request) -> Reply:
        limits = session.limits
        if step in self._stopped:
            session.limits = replace(limits, cell_seconds=SECOND_WAIT * limits.cell_seconds)
        try:
            reply = session.ask(request)
        finally:
            session.limits = limits
        if reply.stopped:
            return replace(reply, stopped=self._stopped.setdefault(step, reply.stopped))
        return reply


def cell_runs(replies: Replies) -> dict[Step, CellRun]:
    return {step: CellRun(vetted(reply.items), reply.stopped) for step, reply in replies.items()}


def set_up_of(steps: list[Step], assignment: Assignment) -> list[Step]:
    """The instructor's cells before the first test, or the first code of the student's own."""

    def is_shared(step: Step) -> bool:
        is_marked = step.master and (step.master.is_answer or step.master.is_graded)
        is_given = step.source in assignment.given_code
        return is_given and not is_marked and not OF_THE_MOMENT.search(step.source)

    return list(itertools.takewhile(is_shared, steps))
