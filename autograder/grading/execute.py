"""Run a repaired notebook so that a hang or a crash costs its own cell and nothing else.

When a cell takes the process down, the notebook starts again in a new one, without that cell.
"""

from dataclasses import dataclass, field

from autograder.grading.outputs import CellRun, vetted
from autograder.grading.repair.arrange import Step
from autograder.model.assignment import Assignment
from autograder.model.errors import Unreadable
from autograder.model.names import defined_names, global_names
from autograder.sandbox.runner import Runner
from autograder.sandbox.session import Died, Killed, Session
from autograder.sandbox.workspace import Workspace
from course.checking.frozen import Check
from course.checking.hidden import judge_fully
from course.checking.judge import Verdict, blame_earlier
from course.checking.probe import Outcome

MAX_RESTARTS = 50


@dataclass
class NotebookRun:
    """`cells` has no entry for what was not run. A lesson's check cells have `verdicts` instead."""

    cells: dict[Step, CellRun] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    stopped: dict[Step, str] = field(default_factory=dict)
    refused_imports: set[str] = field(default_factory=set)
    seconds: float = 0.0


def run_notebook(
    runner: Runner, assignment: Assignment, steps: list[Step], workspace: Workspace
) -> NotebookRun:
    steps = _worth_running(steps, bool(assignment.checks))
    fatal: dict[Step, str] = {}
    killed_once: set[Step] = set()
    # Enough for every cell of the assignment to run out of time twice. Added cells bring no more.
    budget = 2 * assignment.setup.limits.cell_seconds * (5 + sum(not s.is_added for s in steps))
    for _ in range(MAX_RESTARTS):
        run = NotebookRun()
        with runner.session(workspace) as session:
            try:
                for step in steps:
                    _run_step(session, assignment, step, fatal, run)
                    if session.charged > budget:
                        raise Unreadable(
                            "Its cells together run past the time limit of a notebook."
                        )
            except Died as death:
                budget -= session.charged
                # The system kills when it is short of memory, perhaps through another's fault.
                if isinstance(death, Killed) and step not in killed_once:
                    killed_once.add(step)
                else:
                    fatal[step] = str(death)
            else:
                run.stopped = {
                    step: ran.stopped for step, ran in run.cells.items() if ran.stopped
                } | fatal
                run.refused_imports, run.seconds = session.refused_imports, session.seconds
                return run
        workspace.reset()
    raise Unreadable(f"Python crashed {MAX_RESTARTS} times while running it.")


def _worth_running(steps: list[Step], is_lesson: bool) -> list[Step]:
    """A lesson's display cells are skipped, unless a cell that runs uses a name that they set."""
    code = [step for step in steps if step.kind == "code" and step.source.strip()]
    optional = {
        s for s in code if is_lesson and s.master and s.master.display_only and s.master.is_locked
    }
    if not optional:
        return code
    # A name that is set in any case is no reason to run a display cell that sets it again.
    always = {
        n
        for s in code
        if s.master and s.master.is_locked and s not in optional
        for n in defined_names(s.source)
    }
    wanted: set[str] = set()
    skipped = set()
    for step in reversed(code):
        if step in optional and not wanted & defined_names(step.source):
            skipped.add(step)
        else:
            wanted |= global_names(step.source) - always
    return [step for step in code if step not in skipped]


def _run_step(
    session: Session, assignment: Assignment, step: Step, fatal: dict[Step, str], run: NotebookRun
) -> None:
    master = step.master
    if master and master.is_test and master.grade_id in assignment.checks:
        run.verdicts[master.grade_id] = _check(session, assignment, step, fatal, run)
    elif step in fatal:
        run.cells[step] = CellRun(stopped=fatal[step])
    else:
        request: dict[str, object] = {"source": step.source}
        if assignment.checks and master:
            remember = sorted(defined_names(step.source)) if master.is_locked else []
            request |= {"restore": True, "remember": remember}
        reply = session.ask(request)
        run.cells[step] = CellRun(vetted(reply.items), reply.stopped)
        if reply.stopped and master and master.is_test:
            fatal[step] = reply.stopped  # No need to wait for it again after a restart.


def _check(
    session: Session, assignment: Assignment, step: Step, fatal: dict[Step, str], run: NotebookRun
) -> Verdict:
    """Inputs go in and plain data comes out. It is compared here, out of the student's reach."""
    assert step.master is not None
    full = assignment.checks[step.master.grade_id]

    def call(check: Check) -> list[Outcome]:
        inputs = [example.inputs for example in check.examples]
        if step not in fatal:
            reply = session.ask(
                {
                    "name": check.name,
                    "call": check.call,
                    "inputs": inputs,
                    "ruled_out": check.ruled_out,
                }
            )
            if not reply.stopped and len(reply.items) == len(inputs):
                return reply.items
            fatal[step] = reply.stopped or "It was interrupted before it gave a result."
        return [{"stopped": fatal[step]} for _ in inputs]

    needs = [need for need in full.public.needs if need in run.verdicts]
    broken = [need for need in needs if not run.verdicts[need].passed]
    return blame_earlier(judge_fully(full, call), broken, may_earn=False)
