"""Errors that come from where a notebook is graded, and the tests that each may have cost."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.grading.control import Control
from autograder.grading.outputs import Output
from autograder.grading.runs import NotebookRun
from autograder.model.result import Review
from autograder.sandbox.readable import PRIVATE_PACKAGES
from course.repair.arrange import Step
from course.repair.names import defined_names, global_names, needed_by, parse

DENIED = re.compile(r"PermissionError|URLError|gaierror|Connect\w*Error|MaxRetryError|ProxyError")
MODULE = re.compile(r"(?:named|from|dependency|Import) ['`]?([A-Za-z_]\w{0,60})")
FILE = re.compile(
    r"""(?:directory: |File `|^)['"]?([^'"`\n]+?)(?:['"`]+|(?= not found))(?: not found\.?)?$"""
)
# As a lesson's verdict quotes an error.
QUOTED_ERROR = re.compile(r"(?:^|describes\. )(\w+[Ee]rror): (.*)", re.MULTILINE)
EVERYTHING = "*"


@dataclass(frozen=True)
class Obstacle:
    """`unset` are the names that its cell would have gone on to set."""

    step: Step
    review: Review
    unset: frozenset[str]


def obstacles_in(steps: list[Step], run: NotebookRun, control: Control) -> Iterator[Obstacle]:
    """Those that cut a cell short, other than a test."""
    ready: set[str] = set()
    for step in filter(run.cells.__contains__, steps):
        ran = run.cells[step]
        if not ran.problem:
            ready |= defined_names(step.source) - {EVERYTHING}
        elif not (step.master and step.master.is_test):
            error = next(iter(ran.errors), None)
            review = error and _of_cell(step, error)
            if number := control.failing.get(step.source):
                message = f"Cell {number} of the master fails in the grader."
                review = review or Review(f"The master's cell {number} fails", message)
            if review:
                yield Obstacle(step, review, _unset(step, error, ready))


def obstacle_to(
    test: Step, steps: list[Step], run: NotebookRun, found: list[Obstacle]
) -> Review | None:
    """The one that this test met itself, or else one that left out something that it needs."""
    assert test.master is not None
    name = test.master.grade_id
    if name in run.verdicts:
        said = [each[name].message for each in (run.public, run.verdicts) if name in each]
        errors, needs = QUOTED_ERROR.findall("\n".join(said)), {name}
    else:
        raised = run.cells[test].errors if test in run.cells else []
        errors = [(e["ename"], e["evalue"]) for e in raised if not _also_when_saved(test, e)]
        needs = set(global_names(test.source))
    if review := next(filter(None, (_review(*error) for error in errors)), None):
        return review
    if not (found := [obstacle for obstacle in found if obstacle.step.position <= test.position]):
        return None
    needs = needed_by(
        needs, (step.source for step in steps[: steps.index(test)] if step.is_runnable)
    )
    for obstacle in reversed(found):
        # The rest of an answer's cell may have changed a value without setting its name.
        is_answer = obstacle.step.master and obstacle.step.master.is_answer
        names = (
            obstacle.unset | defined_names(obstacle.step.source) if is_answer else obstacle.unset
        )
        if names & needs or EVERYTHING in obstacle.unset:
            return obstacle.review
    return None


def missing_module(kind: str, message: str) -> str:
    found = MODULE.search(message) if kind in ("ModuleNotFoundError", "ImportError") else None
    return found[1] if found else ""


def _review(kind: str, message: str) -> Review | None:
    if DENIED.fullmatch(kind):
        return Review(
            "An operation was denied", f"The grader denied it a file or the network ({kind})."
        )
    if kind not in ("ModuleNotFoundError", "ImportError") or message.startswith(PRIVATE_PACKAGES):
        return None
    module = missing_module(kind, message)
    if not module:
        return Review("An import failed", "An import failed in the grader.")
    if message.startswith("cannot import name"):
        cause = f"The module {module} lacks a name"
        return Review(cause, f"It imports a name that the grader's {module} does not have.")
    cause = f"The module {module} is missing"
    return Review(cause, f"It imports {module}, which is neither installed nor handed in.")


def _of_cell(step: Step, error: Output) -> Review | None:
    """In a test, a wrong path or a call of `input` is an ordinary mistake. Here it may not be."""
    kind, message = error["ename"], error["evalue"]
    if _also_when_saved(step, error):
        return None
    if kind == "StdinNotImplementedError":
        return Review("An operation was denied", "It asks for input, which no grader can give.")
    if kind == "FileNotFoundError" or message.startswith("File `"):
        found = FILE.search(message[:500])
        name = re.split(r"[/\\]", found[1])[-1][:60] if found else ""
        cause = f"The file {name} is missing" if name else "A file is missing"
        return Review(cause, f"It reads {name or 'a file'}, which the grader cannot find.")
    return _review(kind, message)


def _also_when_saved(step: Step, error: Output) -> bool:
    """Then it failed for the student too."""
    saved = [output for output in step.saved if isinstance(output, dict)]
    return any(
        (o.get("ename"), o.get("evalue")) == (error["ename"], error["evalue"]) for o in saved
    )


def _unset(step: Step, error: Output | None, ready: set[str]) -> frozenset[str]:
    """`ready` are the names set before, which lose nothing by not being imported again."""
    tree, lines = parse(step.source), step.source.split("\n")
    if tree is None:
        return frozenset([EVERYTHING])
    match error and error["steps"]:
        case [["<module>", int(failed_at), _], *_]:
            pass
        case _:
            failed_at = 0
    unset: set[str] = set()
    for node in (node for node in tree.body if (node.end_lineno or 0) >= failed_at):
        text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        is_import = isinstance(node, ast.Import | ast.ImportFrom)
        unset |= defined_names(text) - ready if is_import else defined_names(text)
        if text.startswith("%run"):
            unset.add(EVERYTHING)
    return frozenset(unset)
