"""Run a lesson, and judge its answers. Inputs go in, and plain data comes out to be compared here.

The notebook runs to its end on public examples alone, which gives all that the student is shown.
Only then does its process see hidden ones, and from then on only values are taken from it. Later
cells might have spoilt an answer by then, so one that fails there is tried again at its own cell.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from autograder.grading.lesson_script import call_request, exercise_of, lesson_script
from autograder.grading.player import Player, Replies, cell_runs
from autograder.grading.references import References
from autograder.grading.runs import NotebookRun
from autograder.grading.saved import with_saved_figures
from autograder.grading.verdicts import outcomes_in, values_in, verdict_on
from autograder.model.errors import Refusal, Unreadable
from autograder.sandbox.session import Died, Reply, Session
from course.checking.follow_through import follow_through
from course.checking.frozen import Check
from course.checking.hidden import explain_hidden
from course.checking.judge import Verdict
from course.checking.probe import Outcome
from course.checking.stand_ins import Lender
from course.repair.arrange import Step


def run_lesson(player: Player, steps: list[Step]) -> NotebookRun:
    """A student's `data = {...}` is theirs to use, yet `np = ...` must not cost other exercises."""
    first = _Attempt(player, steps, restore=False)
    runs = [first.run()]
    if first.has_changed_modules and not all(v.passed for v in runs[0].verdicts.values()):
        runs.append(_Attempt(player, steps, restore=True).run())
    best = max(runs, key=lambda run: sum(verdict.passed for verdict in run.verdicts.values()))
    for run in runs:
        gained = {n: v for n, v in run.verdicts.items() if v.passed > best.verdicts[n].passed}
        best.verdicts |= gained
    return best


class _Attempt:
    def __init__(self, player: Player, steps: list[Step], restore: bool) -> None:
        self.player, self.restore, self.checks = player, restore, player.assignment.checks
        self.script = lesson_script(steps, player.assignment, restore)
        self.cells = {exercise_of(step, player.assignment): step for step in self.script}
        self.cells.pop("", None)
        self.verdicts: dict[str, Verdict] = {}
        self.has_changed_modules = False
        self._stopped: dict[str, str] = {}
        # The process that is running, and the exercise at whose cell it stands, if not at the end.
        self._ending = contextlib.ExitStack()
        self._session: Session | None = None
        self._at: str | None = None

    def run(self) -> NotebookRun:
        with self._ending:
            replies = self._play()
            self._judge_public(replies)
            public = dict(self.verdicts)
            with _saying_nothing():
                self._judge_hidden()
                self._follow_through()
        cells = cell_runs({s: replies[s] for s in replies if s not in self.cells.values()})
        stopped = {step: reply.stopped for step, reply in replies.items() if reply.stopped}
        stopped |= {self.cells[name]: why for name, why in self._stopped.items()}
        return NotebookRun(with_saved_figures(cells), self.verdicts, stopped, public=public)

    def _judge_public(self, replies: Replies) -> None:
        for name, step in self.cells.items():
            check = self.checks[name].public
            self.verdicts[name] = verdict_on(check, outcomes_in(replies[step], check))
            if replies[step].stopped:
                self._stopped[name] = replies[step].stopped
        if not all(verdict.passed for verdict in self.verdicts.values()):
            found = self._ask({"find": "changed modules"}).items
            self.has_changed_modules = found != [{"found": False}]

    def _judge_hidden(self) -> None:
        passed = [name for name, verdict in self.verdicts.items() if verdict.passed]
        names = [name for name in passed if not self.checks[name].public.is_fixed]
        self.verdicts |= {name: self._hidden_verdict(name, None) for name in names}
        for name in names:
            verdict = self.verdicts[name]
            if not (verdict.passed or verdict.mistake or name in self._stopped):
                self.verdicts[name] = self._verdict_at_its_cell(name)

    def _verdict_at_its_cell(self, name: str) -> Verdict:
        """The spare examples go first, while the process may still be quoted."""
        self._play(name)
        spare = self.checks[name].spare
        shown = verdict_on(spare, outcomes_in(self._ask(call_request(spare, self.restore)), spare))
        return explain_hidden(self._hidden_verdict(name, name), lambda: shown)

    def _hidden_verdict(self, name: str, at: str | None) -> Verdict:
        hidden = self.checks[name].hidden
        return verdict_on(hidden, self._sealed_call(at, hidden), secret=True)

    def _follow_through(self) -> None:
        references = References(self.player.runner, self.player.assignment.references)
        with contextlib.closing(references):
            for name in filter(self._is_worth_waiting_for, self.cells):
                verdict, full = self.verdicts[name], self.checks[name]
                for at in (None, name):
                    borrow = functools.partial(self._sealed_call, at)
                    found = follow_through(full, verdict, self.verdicts, borrow, references.lend)
                    if found.passed or not found.builds_on or name in self._stopped:
                        break
                self.verdicts[name] = found

    def _is_worth_waiting_for(self, name: str) -> bool:
        """An answer that was stopped gets its time again only if another may be at fault."""
        suspects = {*self.checks[name].public.needs, *self._stopped}
        wrong = {other for other, verdict in self.verdicts.items() if not verdict.passed}
        return name not in self._stopped or bool(suspects & wrong & {*self.checks[name].may_borrow})

    def _sealed_call(
        self, at: str | None, check: Check, borrow: Sequence[str] = (), lend: Lender | None = None
    ) -> list[Outcome]:
        if self._session is None or self._at != at:
            self._play(at)
        reply = self._ask(call_request(check, self.restore, borrow), lend)
        if reply.stopped and self._session:  # It ran out of time, which is too long to wait again.
            self._session, self._stopped[check.name] = None, reply.stopped
        return values_in(reply, check)

    def _play(self, at: str | None = None) -> Replies:
        """In a new process and folder, as far as the check of that exercise."""
        self._ending.close()
        steps = list(self.script)
        steps = steps[: steps.index(self.cells[at]) + 1] if at else steps
        playing = self.player.playing([{step: self.script[step] for step in steps}])
        replies, self._session = self._ending.enter_context(playing)
        self._at = at
        return replies

    def _ask(self, request: dict[str, Any], answer: Callable[..., Any] | None = None) -> Reply:
        assert self._session is not None
        try:
            return self._session.ask(request, answer)
        except Died as death:
            self._session = None
            return Reply([], str(death))


@contextlib.contextmanager
def _saying_nothing() -> Iterator[None]:
    """A fault of the judge's is shown to the student, and its message could quote a value."""
    try:
        yield
    except (Refusal, OSError, Unreadable):
        raise
    except Exception as error:
        raise RuntimeError(f"{type(error).__name__} on a hidden example") from error
