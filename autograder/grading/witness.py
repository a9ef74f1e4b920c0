"""The saved notebook is a witness. Outputs can be forged, so they earn a review, never a mark."""

from typing import Any

from autograder.grading.outputs import CellRun, Output, score_test
from autograder.grading.runs import NotebookRun
from course.repair.arrange import Step
from course.repair.cells import MasterCell


def passed_only_when_saved(test: Step, steps: list[Step], run: NotebookRun, stderr: str) -> bool:
    """Whether the student saw this check or visible test do better than it does in the grader.

    `stderr` is the pattern of what a test may write there.
    """
    cell = test.master
    assert cell is not None
    if public := run.public.get(cell.grade_id):
        # A check may have been run from any cell, but its own has the last word.
        shown = [test] if _text(test).strip() or _raised(test) else steps
        return not public.passed and any(f"✓ {cell.grade_id} is right" in _text(s) for s in shown)
    ran = run.cells.get(test)
    if not ran or not test.was_run or _raised(test) or not _fails_in_sight(cell, ran):
        return False
    # Saved with the tests is any warning, which fails nothing here.
    quiet = bool(ran.errors or ran.stopped)
    saved = [o for o in map(_as_run, test.saved) if o and not (quiet and o.get("name"))]
    before, now = (score_test(cell, each, stderr).points for each in (CellRun(saved), ran))
    return before is not None and now is not None and before > now


def _fails_in_sight(cell: MasterCell, ran: CellRun) -> bool:
    """Whether it fails in the part that the student was given."""
    if not cell.has_hidden_tests:
        return True
    if not ran.errors:
        return not ran.stopped and any(output.get("name") == "stderr" for output in ran.outputs)
    error = ran.errors[0]
    lines = [code for _, _, code in error["steps"]]
    return not error.get("withheld") or bool(ran.stopped and lines and lines[0] in cell.released)


def _outputs(step: Step) -> list[dict[str, Any]]:
    return [output for output in step.saved if isinstance(output, dict)]


def _raised(step: Step) -> bool:
    return any(output.get("output_type") == "error" for output in _outputs(step))


def _text(step: Step) -> str:
    return "".join(_joined(output.get("text")) for output in _outputs(step))


def _as_run(output: Any) -> Output | None:
    """Those that decide a test's mark, in the form that the grader has them."""
    match output:
        case {"output_type": "stream", "name": "stderr", "text": text}:
            return {"output_type": "stream", "name": "stderr", "text": _joined(text)}
        case {"output_type": "execute_result", "data": {"text/plain": text}}:
            return {"output_type": "execute_result", "data": {"text/plain": _joined(text)}}
    return None


def _joined(text: Any) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")
