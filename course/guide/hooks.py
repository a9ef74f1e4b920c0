"""The guide's hooks into IPython: before a cell, on its error, and after it."""

import contextlib
import sys
from types import TracebackType
from typing import Any

from IPython import get_ipython
from IPython.core.error import UsageError as MagicError

from course.guide import browser
from course.guide.errors import Explanation, explain, explain_stub, is_blank_answer, is_stub
from course.guide.history import HISTORY, names_in
from course.messages import CheckFailed, Waiting, say
from course.mode import is_graded, is_rerun
from course.session import Session


def install(session: Session | None = None) -> None:
    """Guide this kernel's learner. With no session yet, only point to the cells above."""
    if not (shell := get_ipython()):
        return
    if is_graded():  # Nobody is watching, but stock nbgrader's feedback shows each error.
        shell.set_custom_exc((NotImplementedError,), _show_stub)
        return
    if earlier := getattr(shell, "bayeslab_guide", None):
        shell.events.unregister("pre_run_cell", earlier.before_cell)
        shell.events.unregister("post_run_cell", earlier.after_cell)
    guide = shell.bayeslab_guide = Guide(session)
    shell.events.register("pre_run_cell", guide.before_cell)
    shell.events.register("post_run_cell", guide.after_cell)
    errors = (Exception, KeyboardInterrupt)
    shell.set_custom_exc(errors, lambda shell, *error, **_: guide.on_error(shell, *error))


class Guide:
    def __init__(self, session: Session | None) -> None:
        self.session = session
        self.cell = ""
        self.waits_on: list[str] = []

    def before_cell(self, info: Any) -> None:
        self.cell, self.waits_on = info.raw_cell, []
        HISTORY.note(self.cell)

    def on_error(self, shell: Any, kind: type, error: BaseException, trace: TracebackType) -> None:
        explanation = self._explanation(shell, error)
        if explanation:
            self.waits_on = explanation.exercises
            _show(shell, error, explanation)
        elif isinstance(error, SyntaxError):
            shell.showsyntaxerror()
        else:
            shell.showtraceback((kind, error, trace))

    def after_cell(self, result: Any) -> None:
        error = result and (result.error_before_exec or result.error_in_exec)
        if not isinstance(error, Exception) or self.session is None:
            return
        goes_on = self._goes_on(self.session, error)
        if isinstance(error, CheckFailed) and error.exercise and not is_rerun():
            _say_diagnosis(error)
            _say_next_steps(self.session, error.exercise)
        if goes_on:
            # The error stays on show, but the kernel reports success, so Run All continues.
            result.error_before_exec = result.error_in_exec = None
        else:
            browser.show_this_cell()

    def _explanation(self, shell: Any, error: BaseException) -> Explanation | None:
        """None where IPython's own account is the better one."""
        speaks_for_itself = isinstance(error, SyntaxError | MagicError)
        if speaks_for_itself or hasattr(error, "_render_traceback_") or shell.call_pdb:
            return None
        try:
            explanation = explain(error, self.cell, shell.user_global_ns, self.session)
        except KeyboardInterrupt:  # It tries the learner's answers, which may never end.
            return None
        return explanation if self.session or explanation.is_waiting else None

    def _goes_on(self, session: Session, error: Exception) -> bool:
        """A run stops where the learner has got to, and not at what they have left behind."""
        if isinstance(error, CheckFailed):
            return error.is_skipped
        if is_blank_answer(error):
            return True  # The check below it decides, as it does for a function's stub.
        if self.waits_on:
            return all(map(session.is_skipped, self.waits_on))
        answered = names_in(self.cell).sets.keys() & session.lesson.checks.keys()
        return any(session.carries_on_with_worked(n) or session.is_skipped(n) for n in answered)


def _say_diagnosis(failure: CheckFailed) -> None:
    with contextlib.suppress(KeyboardInterrupt):  # The learner need not wait for it.
        if failure.diagnose and (diagnosis := failure.diagnose()):
            say(diagnosis)


def _say_next_steps(session: Session, name: str) -> None:
    """Each hint is folded inside the one before, so they open one at a time."""
    lesson = session.lesson
    hints = session.hints_for(name)
    folded = ""
    if name in session.worked_answers():
        folded = f'Still stuck? `reveal("{name}")` in a new cell shows a worked answer.'
    for number, hint in reversed(list(enumerate(hints, 1))):
        label = f'<summary style="cursor: pointer"><b>Hint {number} of {len(hints)}</b></summary>'
        folded = f"<details>{label}\n\n{hint}\n\n{folded}\n\n</details>"
    place = f"Exercise {list(lesson.checks).index(name) + 1} of {len(lesson.checks)}."
    advice = "Work on it in the cell above, run that cell, then run this check again."
    plain = place + f' For a hint, run hint("{name}").' * bool(hints)
    say(f"{folded}\n\n{place} {advice}", plain)


def _show(shell: Any, error: BaseException, explanation: Explanation) -> None:
    # `%tb` and `%debug` look here.
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, error.__traceback__
    shown = Waiting(explanation.text) if explanation.exercises or is_stub(error) else error
    shell._showtraceback(type(shown), shown, [explanation.text])


def _show_stub(shell: Any, kind: type, error: Exception, trace: TracebackType, **_: Any) -> None:
    if is_stub(error):
        _show(shell, error, explain_stub(error))
    else:
        shell.showtraceback((kind, error, trace))
