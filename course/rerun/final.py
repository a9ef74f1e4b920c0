"""`final_check`: rerun the saved notebook or, failing that, check what is in memory."""

import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from course.guide import browser
from course.guide.outline import notebooks_of
from course.rerun.live import print_live_report, unsaved_answers
from course.session import Session

# After Run All, the page may be well behind the kernel.
SECONDS_TO_SAVE = 10


def check_finally(
    session: Session | None,
    folder: Path,
    named: str | Path | None,
    namespace: dict[str, Any],
    seconds_per_cell: float,
) -> None:
    lesson = session.lesson.name if session else None
    _save_if_possible(folder, lesson)
    if session and named is None and not any(notebooks_of(lesson, folder)):
        print(f"No saved notebook of this lesson is in {folder}, so it cannot be rerun.")
        print('If it is elsewhere on this computer, run final_check("its/path.ipynb").')
    elif not find_spec("nbval"):
        print("Rerunning the saved notebook needs nbval, which `%pip install nbval` installs.")
    elif _rerun(session, folder, named, namespace, seconds_per_cell):
        return
    if session:
        print_live_report(session, namespace)


def _rerun(
    session: Session | None,
    folder: Path,
    named: str | Path | None,
    namespace: dict[str, Any],
    seconds_per_cell: float,
) -> bool:
    """Whether it could be done."""
    from course.rerun.report import print_report
    from course.rerun.run import CannotRerun
    from course.rerun.saved import NoNotebook, choose

    try:
        saved, others = choose(folder, session.lesson.name if session else None, named)
        unsaved = []
        if session and session.lesson.name == saved.lesson.name:
            code = [cell.source for cell in saved.cells]
            unsaved = list(unsaved_answers(session, code, namespace))
        print_report(saved, others, unsaved, seconds_per_cell)
    except NoNotebook as problem:
        print(problem)
    except CannotRerun as problem:
        print(f"\nThe rerun could not start. {problem}")
    else:
        return True
    return False


def _save_if_possible(folder: Path, lesson: str | None) -> None:
    """An edit that was never run is known only to the page, so have the page save it."""

    def stamps() -> list[int]:
        return [path.stat().st_mtime_ns for path in notebooks]

    notebooks = list(notebooks_of(lesson, folder))
    before, deadline = stamps(), time.monotonic() + SECONDS_TO_SAVE
    if notebooks and browser.ask_to_save():
        while time.monotonic() < deadline:
            time.sleep(0.1)
            # Jupyter writes the file in place, so it may be only half there.
            if stamps() != before and list(notebooks_of(lesson, folder)) == notebooks:
                return
