"""What `final_check` prints."""

import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode, v4

from course.progress_file import Progress
from course.rerun.run import Outcome, rerun
from course.rerun.saved import Saved

PLACEHOLDER = "YOUR ANSWER HERE"
MOST_LISTED = 5


def print_report(
    saved: Saved, others: list[Path], unsaved: list[str], seconds_per_cell: float
) -> None:
    """`unsaved` are the exercises that the kernel has in another form than the file."""
    when = time.strftime("%H:%M:%S on %d %b", time.localtime(saved.path.stat().st_mtime))
    print(f"Rerunning {saved.path.name} as it was saved at {when} ...", flush=True)
    if others:
        print(f'If you meant another copy, name it, as in final_check("{others[0].name}").')
    saved = saved.as_graded()
    if saved.repairs:
        print(
            textwrap.fill(f"It is mended as the grader will mend it. {' '.join(saved.repairs)}", 88)
        )
    cells, checks = _with_every_check(saved)
    outcomes = rerun(cells, saved.path.parent, seconds_per_cell)
    results = {name: outcomes.get(index) for name, index in checks.items()}
    judged = [_passed(results[n]) for n, check in saved.lesson.checks.items() if check.is_judged]
    rest = {index: outcome for index, outcome in outcomes.items() if index not in checks.values()}
    stale = [
        saved.describe(index)
        for index, outcome in outcomes.items()
        if index not in saved.made and _is_stale(cells[index], outcome)
    ]
    problems = [
        *_section(
            "Not saved as you last ran them (save, or run their cells again)",
            unsaved,
        ),
        *_stop(saved, outcomes),
        *_section("Written questions still blank", list(_blank_questions(saved))),
        *_section("Cells that raise an error", list(_errors(saved, rest))),
        *_section("Saved outputs that are out of date (run them again, then save)", stale),
    ]
    print(f"\nPublic checks: {sum(judged)} of {len(judged)} pass.")
    print(*_exercises(saved, results), *problems, sep="\n")
    if not problems:
        print("\nEvery written question has an answer, and the saved outputs are up to date.")
    if all(map(_passed, results.values())) and not problems:
        print("✓ Ready to hand in.")
    else:
        print("\nYou can hand it in as it is, or mend it, save, and run this cell again.")


def _with_every_check(saved: Saved) -> tuple[list[NotebookNode], dict[str, int]]:
    """The cells, and where each check is. As in grading, losing a check's cell loses no points."""
    cells, checks = list(saved.cells), {}
    for name in saved.lesson.checks:
        index = saved.find(name)
        is_code = index is not None and cells[index].cell_type == "code"
        if index is None or not is_code or cells[index].source.strip() != f'check("{name}")':
            index = len(cells)
            cells.append(v4.new_code_cell(f'__import__("course").check("{name}")'))
        checks[name] = index
    return cells, checks


def _is_stale(cell: NotebookNode, outcome: Outcome) -> bool:
    """A failure's words depend on the learner's progress, so only the fact of it is compared."""
    if outcome.error == "CheckFailed":
        return any(output.get("text", "").startswith("✓") for output in cell.outputs)
    return outcome.stale and outcome.error != "Waiting"


def _passed(outcome: Outcome | None) -> bool:
    return outcome is not None and not (outcome.error or outcome.stopped)


def _exercises(saved: Saved, results: dict[str, Outcome | None]) -> Iterator[str]:
    progress = Progress.open(saved.lesson.name, saved.path.parent)
    groups: dict[str, list[str]] = {"✓": [], "○ not attempted:": [], "? not reached:": []}
    right, unattempted, unreached = groups.values()
    noted = groups["• answered, and left to the grader:"] = []
    wrong, surprises = [], []
    for name, outcome in results.items():
        if outcome is None or outcome.stopped:
            unreached.append(name)
            continue
        if _passed(outcome):
            (right if saved.lesson.checks[name].is_judged else noted).append(name)
            continue
        if outcome.message.startswith("○"):
            unattempted.append(name)
        else:
            wrong.append(_item(f"✗ {name}: {_diagnosis(outcome)}"))
        if progress.checked.get(name) == "passed":
            surprises.append(name)
    yield from (_item(f"{mark} {', '.join(names)}") for mark, names in groups.items() if names)
    yield from wrong
    if borrowed := [name for name in progress.using if name not in right]:
        yield _item(f"! {', '.join(borrowed)}: a revealed answer does not count, only your own.")
    if surprises:
        yield _item(
            f"! {', '.join(surprises)} passed when you last checked. Either you have not saved "
            "since, or that relied on `reveal`, or on a cell that has changed, moved or gone."
        )


def _diagnosis(outcome: Outcome) -> str:
    """A failed check's own words, without its heading and its example."""
    if outcome.error != "CheckFailed":
        return _cause(outcome)
    words = "\n".join(outcome.message.splitlines()[1:]).partition("\nExample (")[0]
    return textwrap.shorten(words, 240, placeholder=" …")


def _cause(outcome: Outcome) -> str:
    cause = f"{outcome.error}: {outcome.message}".removesuffix(": ")
    return textwrap.shorten(cause, 160, placeholder=" …")


def _stop(saved: Saved, outcomes: dict[int, Outcome]) -> Iterator[str]:
    for index, outcome in outcomes.items():
        if outcome.stopped:
            yield from _section(
                "The rerun stopped", [f"{saved.describe(index)}\n{outcome.stopped}"]
            )


def _blank_questions(saved: Saved) -> Iterator[str]:
    for name in saved.lesson.questions:
        index = saved.find(name)
        if index is None:
            yield f"{name}, whose cell is missing"
        elif not saved.cells[index].source.replace(PLACEHOLDER, "").strip():
            yield saved.heading(index)


def _errors(saved: Saved, outcomes: dict[int, Outcome]) -> Iterator[str]:
    for index, outcome in outcomes.items():
        # An exercise that is unwritten or wrong has been reported once already.
        if outcome.error not in ("", "CheckFailed", "Waiting"):
            yield f"{saved.describe(index)}\n{_cause(outcome)}"


def _section(title: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield f"\n{title}:"
    for entry in entries[:MOST_LISTED]:
        yield "  - " + entry.replace("\n", "\n    ")
    if len(entries) > MOST_LISTED:
        yield f"  ... and {len(entries) - MOST_LISTED} more."


def _item(text: str) -> str:
    return textwrap.fill(text, 88, initial_indent="  ", subsequent_indent="    ")
