"""What to show for a cell's error: the exercise that it waits on, or the learner's own line."""

import linecache
import traceback
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course.guide.history import HISTORY, names_in
from course.guide.outline import STUB, Outline
from course.messages import RUN_ABOVE, listed
from course.session import Session

MOST_STEPS = 4
MOST_CHARACTERS = 1500


@dataclass(frozen=True)
class Explanation:
    """A cell `is_waiting` when the fault is not in it, but in `exercises` or a cell not yet run."""

    text: str
    is_waiting: bool = False
    exercises: list[str] = field(default_factory=list)


def is_stub(error: BaseException) -> bool:
    """The stubs raise it bare. One with a message comes from a library."""
    return type(error) is NotImplementedError and not error.args


def is_blank_answer(error: BaseException) -> bool:
    """Whether the cell is itself a stub, as in a pencil exercise."""
    return is_stub(error) and _innermost(error) == "<module>"


def explain_stub(error: BaseException) -> Explanation:
    if is_blank_answer(error):
        return Explanation(f"○ Not attempted yet. Put your answer in place of `{STUB}`.", True)
    return _waiting({_innermost(error).partition(".")[0]: "unattempted"})


def explain(
    error: BaseException, cell: str, namespace: dict[str, Any], session: Session | None
) -> Explanation:
    outline = session.outline() if session else Outline.find(Path.cwd(), None)
    own_steps, reads = _steps(error, namespace, outline), names_in(cell).reads
    if isinstance(error, KeyboardInterrupt):  # The answers are not tried, as one may never end.
        return Explanation(f"■ You stopped this cell.\n{_details(error, own_steps)}")
    in_own_function = any(step.name != "<module>" for step in own_steps) and bool(outline.given)
    missing = _set_elsewhere(error, cell, outline, session)
    if missing and missing not in HISTORY.cells:
        return _not_run(missing, _details(error, own_steps) if in_own_function else "")
    if is_blank_answer(error):
        return explain_stub(error)

    # The learner's own cell has its own faults, unless it met a stub or a name that is not set.
    is_own = bool(outline.given) and not outline.is_given(cell) and not (missing or is_stub(error))
    needs = [missing] if missing else reads
    unsolved = {} if is_own or session is None else session.unsolved(needs, namespace)
    if unsolved:
        # A right function that fails on what a wrong one gave it is not the place to look.
        is_inside = HISTORY.needed_by(unsolved) & _functions_running(error, namespace)
        is_telling = is_inside and not (missing or is_stub(error))
        return _waiting(unsolved, _details(error, own_steps) if is_telling else "")
    if is_stub(error):
        return explain_stub(error)
    if missing and not in_own_function:
        return _not_run(missing)

    text = _details(error, own_steps or _steps(error, namespace, Outline())[-1:])
    if not is_own and (replaced := _replaced(reads, outline)):
        text += f"\nA cell of yours has replaced the lesson's {listed(replaced)}. Use another name."
    return Explanation(f"✗ {text}\nFor the whole traceback, run %tb in a new cell.")


def _waiting(unsolved: dict[str, str], details: str = "") -> Explanation:
    states = set(unsolved.values())
    state = "not attempted" if states == {"unattempted"} else "not right"
    if len(states) > 1:
        state = "not solved"
    mark = "✗" if "failed" in states else "○"
    verb = "is" if len(unsolved) == 1 else "are"
    line = f"{mark} This cell needs {listed(list(unsolved))}, which {verb} {state} yet."
    return Explanation(f"{line}\n{details}".strip(), True, list(unsolved))


def _not_run(name: str, details: str = "") -> Explanation:
    line = f"○ This cell needs `{name}`, whose cell has not been run yet. {RUN_ABOVE}"
    return Explanation(f"{line}\n{details}".strip(), True)


def _set_elsewhere(
    error: BaseException, cell: str, outline: Outline, session: Session | None
) -> str:
    """The name that a NameError is about, if another cell of the notebook sets it."""
    name = error.name if type(error) is NameError else None
    if not name or name in names_in(cell).sets:
        return ""
    is_exercise = session is not None and name in session.lesson.checks
    return name if name in HISTORY.cells or is_exercise or outline.sets(name) else ""


def _replaced(reads: frozenset[str], outline: Outline) -> list[str]:
    """The given names that a cell needs, and that the learner has since used for other things."""
    return [
        name
        for name in sorted(HISTORY.needed_by(reads) & HISTORY.cells.keys())
        if not outline.is_given(HISTORY.cells[name]) and outline.sets(name, only_given=True)
    ]


def _steps(
    error: BaseException, namespace: dict[str, Any], outline: Outline
) -> list[traceback.FrameSummary]:
    """The lines of the notebook on the way to the error, less those that the outline gives."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
        and not outline.is_given("".join(linecache.getlines(frame.f_code.co_filename)))
    ]
    steps = traceback.StackSummary.extract(iter(frames))
    # A function that calls itself would fill the screen with one line.
    distinct = {(step.filename, step.lineno): step for step in steps if step.line}
    return list(distinct.values())[-MOST_STEPS:]


def _functions_running(error: BaseException, namespace: dict[str, Any]) -> set[str]:
    """The notebook's functions on the way to the error. A method goes by its class."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return {f.f_code.co_qualname.partition(".")[0] for f in frames if f.f_globals is namespace}


def _details(error: BaseException, steps: list[traceback.FrameSummary]) -> str:
    lines = []
    for step in steps:
        place = "" if step.name.startswith("<") else f"in `{step.name}`, "
        lines += [f"{place}line {step.lineno} of its cell:" if place else f"line {step.lineno}:"]
        lines += [f"    {step.line}"]
    cause = "".join(traceback.format_exception_only(error)).strip()[:MOST_CHARACTERS]
    where = "\n".join(lines)
    return f"Python stopped {'at ' * where.startswith('line')}{where}\n{cause}" if steps else cause


def _innermost(error: BaseException) -> str:
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return frame.f_code.co_qualname
