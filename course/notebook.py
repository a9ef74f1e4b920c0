"""The commands that a student calls in a lesson's notebook."""

import difflib
import inspect
import textwrap
from pathlib import Path
from typing import Any

from course.checking import frozen
from course.checking.frozen import FrozenLesson
from course.checking.judge import Verdict
from course.guide import hooks
from course.guide.history import HISTORY
from course.messages import RUN_ABOVE, CheckFailed, NotRunYet, UsageError, listed, say
from course.mode import is_graded, is_unattended
from course.progress_file import Progress
from course.session import Session

GO_BACK = "Run your own cell again to go back to yours."

_session: Session | None = None


def start(lesson: str) -> None:
    """Say which lesson this notebook is, and set the course's look for plots."""
    from course.plots.style import use_style

    global _session
    _session = Session(FrozenLesson.read(frozen.locate(lesson)), Progress.open(lesson))
    use_style()
    hooks.install(_session)
    _session.prepare_diagnosis()


def check(exercise: Any) -> None:
    """Try your answer on the public examples, and say what is wrong if anything is."""
    session, namespace = _current(), _notebook_names()
    name = _name(exercise, session.lesson)
    if name in session.lesson.questions:
        raise UsageError(f"{name} is a written question, which no check can judge.")
    if is_graded() and f'check_hidden("{name}")' in namespace.get("_ih", [""])[-1]:
        return  # The rest of this cell judges it, and may pass it by follow-through.
    if not HISTORY.is_worked(name, namespace):
        # Both go by how things stood before this check.
        is_skipped, has_stand_in = session.is_skipped(name), session.carries_on_with_worked(name)
        try:
            return _check_own_answer(session, name, namespace)
        except NotRunYet:
            if not has_stand_in:
                raise
        except CheckFailed as failure:
            if not has_stand_in:
                failure.exercise, failure.is_skipped = name, is_skipped
                raise
            if str(failure).startswith("✗"):
                print(failure)
        session.use_worked_answer(name, namespace)
    print(f"◐ {name}: carrying on with the worked answer, which you revealed. {GO_BACK}")


def _check_own_answer(session: Session, name: str, namespace: dict[str, Any]) -> None:
    checks, verdict = session.lesson.checks, session.verdict(name, namespace)
    if not verdict.passed:
        _require_cells_run(session, name, namespace)
    if verdict.passed and not checks[name].is_judged:
        session.progress.note_check(name, "noted")
        return print(f"• {name} is noted. In an exam, only the grader judges it.")
    session.progress.note_check(name, verdict.status)
    session.last_hints.pop(name, None)
    try:
        _raise_unless_passed(name, verdict)
    except CheckFailed as failure:
        if verdict.is_own_fault:
            failure.diagnose = lambda: session.diagnose(name, namespace, verdict)
        raise
    count = len(checks[name].examples)
    where = "on the example" if count == 1 else f"on all {count} examples"
    print(f"✓ {name} is right." if checks[name].is_fixed else f"✓ {name} is right {where}.")


def _require_cells_run(session: Session, name: str, namespace: dict[str, Any]) -> None:
    """After a restart, an answer is not wrong or missing just because its cell has yet to run."""
    if name in session.progress.checked and (absent := session.not_run_yet(name, namespace)):
        was = "You solved this before, but " if session.progress.state(name) == "solved" else ""
        what = f"{was}{listed(absent[:1])} has not been run since the kernel started."
        raise NotRunYet(f"○ {name}: {what} {RUN_ABOVE}")


def check_hidden(name: str) -> None:
    """The hidden half of a check cell, for when stock nbgrader runs it in the course folder."""
    from autograder.grading.stock import mark_answer

    verdict = mark_answer(_current().lesson.name, name, _notebook_names())
    _raise_unless_passed(name, verdict)
    if is_graded():
        print(f"✓ {name}: {verdict.message}" if verdict.message else f"✓ {name} is right.")


def hint(exercise: Any) -> None:
    """Show a hint. Call it again for a stronger one."""
    session = _current()
    name = _name(exercise, session.lesson)
    hints = session.hints_for(name)
    session.hints_taken[name] += 1
    shown = hints[: session.hints_taken[name]]
    lines = [f"**Hint {i} of {len(hints)}.** {text}" for i, text in enumerate(shown, 1)]
    if not hints:
        lines.append(f"There are no hints for `{name}`.")
    if len(shown) < len(hints):
        lines.append("Run this cell again for the next hint.")
    elif name in session.worked_answers():
        lines.append(f'Still stuck? `reveal("{name}")` shows a worked answer.')
    say("\n\n".join(lines))


def reveal(exercise: Any, use: bool = False) -> None:
    """Show a worked answer. With `use=True`, also carry on with it in place of your own."""
    session = _current()
    name = _name(exercise, session.lesson)
    worked = session.worked_answers().get(name)
    if worked is None:
        advice = " Hints are: try `hint`." if session.hints_for(name) else ""
        say(f"Sorry, answers are not included in this copy of the course.{advice}")
        return
    session.progress.note_reveal(name, use and "code" in worked)
    if "code" not in worked:
        say(f"**A model answer.** {worked['explanation']}")
        return
    if use:
        session.use_worked_answer(name, _notebook_names())
        closing = f"`{name}` is now this answer. {GO_BACK}"
    else:
        closing = f'To carry on with this answer, run `reveal("{name}", use=True)`.'
    say(f"```python\n{worked['code']}\n```\n\n{worked['explanation']}\n\n{closing}")


def progress() -> None:
    """Show where each exercise of this lesson stood when you last checked it."""
    session = _current()
    print(session.progress.summary(session.lesson, session.outline().optional))


def final_check(notebook: str | Path | None = None, *, seconds_per_cell: float = 60) -> None:
    """Rerun the saved notebook from the top in a fresh kernel, and say how it stands.

    JupyterLab is asked to save it; elsewhere, save first.
    Give the notebook's file name if the report is about the wrong one.
    """
    folder = _session.folder if _session else Path.cwd()
    if is_unattended(folder):
        return
    from course.rerun.final import check_finally

    check_finally(_session, folder, notebook, _notebook_names(), seconds_per_cell)


def _current() -> Session:
    if _session is None:
        raise UsageError("Run the first code cell of the notebook, the one with `start(...)`.")
    return _session


def _name(exercise: Any, lesson: FrozenLesson) -> str:
    """An exercise is named by a string, by the function itself, or as in "Question 2"."""
    name = getattr(exercise, "__name__", exercise)
    known = [*lesson.checks, *lesson.questions]
    numbered = {f"exercise {n}": each for n, each in enumerate(lesson.checks, 1)}
    numbered |= {f"question {n}": each for n, each in enumerate(lesson.questions, 1)}
    if isinstance(name, str) and (name := numbered.get(name.lower(), name)) in known:
        return name
    close = difflib.get_close_matches(name, known, n=1) if isinstance(name, str) else []
    advice = f'Did you mean "{close[0]}"?' if close else f"There are: {', '.join(known)}."
    raise UsageError(f"Give the name of one of this lesson's exercises, in quotes. {advice}")


def _notebook_names() -> dict[str, Any]:
    """The variables of whoever called this module."""
    frame = inspect.currentframe()
    while frame and frame.f_globals is globals():
        frame = frame.f_back
    assert frame is not None
    return frame.f_globals


def _raise_unless_passed(name: str, verdict: Verdict) -> None:
    if verdict.passed:
        return
    if verdict.status == "unattempted":
        raise CheckFailed(f"○ {name}: {verdict.message}")
    message = textwrap.fill(verdict.message, 88) if verdict.mistake else verdict.message
    raise CheckFailed(f"✗ {name} is not right yet.\n{message}")
