"""The commands that a student calls in a lesson's notebook."""

import difflib
import inspect
import textwrap
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course.checking import frozen
from course.checking.frozen import FrozenLesson
from course.checking.judge import Verdict, blame_earlier, caller_in, judge, judge_fully
from course.messages import CheckFailed, UsageError, say, shorten_stub_errors
from course.mode import is_rerun, is_unattended
from course.progress_file import Progress


@dataclass
class _Session:
    lesson: FrozenLesson
    progress: Progress
    folder: Path = field(default_factory=Path.cwd)
    hints_taken: Counter[str] = field(default_factory=Counter)


_session: _Session | None = None


def start(lesson: str) -> None:
    """Say which lesson this notebook is, and set the course's look for plots."""
    from course.plots.style import use_style

    global _session
    _session = _Session(FrozenLesson.read(frozen.locate(lesson)), Progress.open(lesson))
    use_style()
    shorten_stub_errors()


def check(exercise: Any) -> None:
    """Try your answer on the public examples, and say what is wrong if anything is."""
    session = _current()
    checks = session.lesson.checks
    name, call = _name(exercise, checks), caller_in(_notebook_names())
    verdict = judge(checks[name], call)
    if verdict.status == "failed":
        broken = [need for need in checks[name].needs if not judge(checks[need], call).passed]
        verdict = blame_earlier(verdict, broken)
    session.progress.note_check(name, verdict.status)
    _raise_unless_passed(name, verdict)
    count = len(checks[name].examples)
    where = "on the example" if count == 1 else f"on all {count} examples"
    print(f"✓ {name} is right." if checks[name].is_fixed else f"✓ {name} is right {where}.")


def check_hidden(name: str) -> None:
    """The hidden half of a check cell, for when stock nbgrader runs it in the course folder."""
    from autograder.grading.stock import full_check

    full = full_check(_current().lesson.name, name)
    _raise_unless_passed(name, judge_fully(full, caller_in(_notebook_names())))


def hint(exercise: Any) -> None:
    """Show a hint. Call it again for a stronger one."""
    session = _current()
    name = _name(exercise, session.lesson.checks)
    hints = session.lesson.checks[name].hints
    session.hints_taken[name] += 1
    shown = hints[: session.hints_taken[name]]
    lines = [f"**Hint {i} of {len(hints)}.** {text}" for i, text in enumerate(shown, 1)]
    if len(shown) < len(hints):
        lines.append("Run this cell again for the next hint.")
    elif _worked_answers(session.lesson.name):
        lines.append(f'Still stuck? `reveal("{name}")` shows a worked answer.')
    say("\n\n".join(lines))


def reveal(exercise: Any, use: bool = False) -> None:
    """Show a worked answer. With `use=True`, also carry on with it in place of your own."""
    session = _current()
    name = _name(exercise, [*session.lesson.checks, *session.lesson.questions])
    worked = _worked_answers(session.lesson.name).get(name)
    if worked is None:
        say("Sorry, answers are not included in this copy of the course. Hints are: try `hint`.")
        return
    session.progress.note_reveal(name)
    if "code" not in worked:
        say(f"**A model answer.** {worked['explanation']}")
        return
    if use:
        exec(worked["code"], _notebook_names())
        closing = f"`{name}` is now this answer. Run your own cell again to go back to yours."
    else:
        closing = f'To carry on with this answer, run `reveal("{name}", use=True)`.'
    say(f"```python\n{worked['code']}\n```\n\n{worked['explanation']}\n\n{closing}")


def progress() -> None:
    """Show where each exercise of this lesson stood when you last checked it."""
    session = _current()
    print(session.progress.summary(session.lesson))


def final_check(notebook: str | Path | None = None, *, seconds_per_cell: float = 60) -> None:
    """Rerun the saved notebook from the top in a fresh kernel, and say how it stands.

    Save first. Give the notebook's file name if the report is about the wrong one.
    """
    folder = _session.folder if _session else Path.cwd()
    if is_unattended(folder):
        return
    from course.rerun.report import print_report
    from course.rerun.saved import NoNotebook, choose

    try:
        saved, others = choose(folder, _session.lesson.name if _session else None, notebook)
    except NoNotebook as problem:
        print(problem)
        return
    print_report(saved, others, seconds_per_cell)


def _current() -> _Session:
    if _session is None:
        raise UsageError("Run the first code cell of the notebook, the one with `start(...)`.")
    return _session


def _name(exercise: Any, known: Collection[str]) -> str:
    """An exercise is named by a string, or by the function itself."""
    name = getattr(exercise, "__name__", exercise)
    if isinstance(name, str) and name in known:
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


def _worked_answers(lesson: str) -> dict[str, dict[str, str]]:
    # Only the student's own answers count in a grader's run, and so in its rehearsal.
    if is_rerun():
        return {}
    try:
        from course.answers import worked_answers
    except ImportError:  # A handout has neither that module nor the solutions that it reads.
        return {}
    return worked_answers(lesson)


def _raise_unless_passed(name: str, verdict: Verdict) -> None:
    if verdict.passed:
        return
    if verdict.status == "unattempted":
        raise CheckFailed(f"○ {name}: {verdict.message}")
    message = textwrap.fill(verdict.message, 88) if verdict.mistake else verdict.message
    advice = f'For a hint, run hint("{name}") in a new cell.'
    raise CheckFailed(f"✗ {name} is not right yet.\n{message}\n{advice}")
