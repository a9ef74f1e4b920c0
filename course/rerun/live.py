"""What `final_check` can tell from the running kernel alone."""

from collections.abc import Iterator
from typing import Any

from course.guide.history import HISTORY
from course.session import Session

MARKS = {"passed": "✓", "failed": "✗: not right yet", "unattempted": "○: not attempted, or not run"}
NOT_CHECKED = """\
Not checked, so please see to these yourself:
  - that the notebook runs from the top: restart the kernel (in Colab, the session), run all the
    cells, and read this report again;
  - that every written question has an answer;
  - that the .ipynb file you hand in has your latest work (in Colab: File, Download)."""


def print_live_report(session: Session, namespace: dict[str, Any]) -> None:
    """For a notebook that cannot be rerun. It is never called fit to hand in."""
    print("\nChecking the answers that are in memory instead ...", flush=True)
    marks = {name: _mark(session, name, namespace) for name in session.lesson.checks}
    judged = [mark for name, mark in marks.items() if session.lesson.checks[name].is_judged]
    print(f"\nPublic checks: {judged.count('✓')} of {len(judged)} pass.")
    print(*(f"  {mark[0]} {name}{mark[1:]}" for name, mark in marks.items()), sep="\n")
    print(f"\n{NOT_CHECKED}")


def _mark(session: Session, name: str, namespace: dict[str, Any]) -> str:
    if HISTORY.is_worked(name, namespace):
        return "◐: the worked answer, which earns nothing"
    verdict = session.verdict(name, namespace)
    if verdict.passed and not session.lesson.checks[name].is_judged:
        return "•: answered, and left to the grader"
    return f"✗: {verdict.message}" if verdict.builds_on else MARKS[verdict.status]


def unsaved_answers(
    session: Session, saved_code: list[str], namespace: dict[str, Any]
) -> Iterator[str]:
    """The exercises whose answers were last run with code that the saved file does not have."""
    worked = {HISTORY.cells[n] for n in HISTORY.worked if HISTORY.is_worked(n, namespace)}
    known = {source.strip() for source in [*saved_code, *worked]}
    for name in session.lesson.checks:
        cells = [HISTORY.cells[n] for n in HISTORY.needed_by([name]) if n in HISTORY.cells]
        # An answer that builds on an unsaved one is not named as well.
        others = {HISTORY.cells.get(n) for n in session.lesson.checks} - {HISTORY.cells.get(name)}
        if any(cell.strip() not in known for cell in cells if cell not in others):
            yield name
