"""A cell's outputs as they come from the student's process: vetted, described and scored."""

import re
from dataclasses import dataclass, field
from typing import Any

from autograder.model.limits import UNDRAWN
from course.repair.cells import MasterCell

Output = dict[str, Any]
NOT_DRAWN = "(A figure, which was not drawn.)"
UNDRAWN_FIGURE = {
    "output_type": "display_data",
    "data": {"text/plain": NOT_DRAWN, UNDRAWN: ""},
}
NUMPY_SCALAR = re.compile(r"np\.(?:float|u?int)\d+\((.*)\)|array\(([-+.\de]+)\)")


@dataclass(frozen=True)
class CellRun:
    """`stopped` says why the cell did not run to its end, if the grader had to step in.

    If the marks came from a process that had seen hidden tests, `sealed` is what that one gave.
    None of its text may reach the student.
    """

    outputs: list[Output] = field(default_factory=list)
    stopped: str = ""
    sealed: "CellRun | None" = field(default=None, repr=False)

    @property
    def has_undrawn(self) -> bool:
        return any(map(is_undrawn, self.outputs))

    @property
    def errors(self) -> list[Output]:
        return [output for output in self.outputs if output["output_type"] == "error"]

    @property
    def problem(self) -> str:
        return self.stopped or "".join(map(_failure, self.errors[:1]))


def is_undrawn(output: Output) -> bool:
    return UNDRAWN in output.get("data", ())


def vetted(items: list[Output]) -> list[Output]:
    """Only outputs of the forms that the shell makes, so that later steps can rely on them."""
    return [output for item in items if (output := _vet(item))]


def _vet(item: Output) -> Output | None:
    match item:
        case {"output_type": "stream", "name": "stdout" | "stderr" | "warning", "text": str()}:
            return {key: item[key] for key in ("output_type", "name", "text")}
        case {"output_type": "display_data", "data": dict(forms)} if UNDRAWN in forms:
            return UNDRAWN_FIGURE
        case {"output_type": "display_data" | "execute_result", "data": {"text/plain": str()}}:
            forms = {mime: form for mime, form in item["data"].items() if isinstance(form, str)}
            return {"output_type": item["output_type"], "data": forms}
        case {"output_type": "error", "ename": str(), "evalue": str(), "steps": list(steps)}:
            named = {key: item[key] for key in ("output_type", "ename", "evalue")}
            return named | {"steps": [s for s in steps if isinstance(s, list) and len(s) == 3]}
    return None


def describe_error(error: Output) -> str:
    lines = []
    for function, line, code in error["steps"][-2:]:
        place = f"Line {line}" + (
            "" if function == "<module>" else f" of the cell with `{function}`"
        )
        lines += [f"{place}:", f"    {code}"]
    return "\n".join([*lines, f"{error['ename']}: {error['evalue']}".removesuffix(": ")])


@dataclass(frozen=True)
class Score:
    points: float | None
    message: str = ""
    review: str = ""


def score_test(cell: MasterCell, run: CellRun, ignored_stderr: str) -> Score:
    """nbgrader's rule, but a warning fails nothing and a numpy number is a number."""
    if run.stopped:
        return Score(0, run.stopped)
    if run.errors:
        return Score(0, _failure(run.errors[0]))
    for output in (run.sealed or run).outputs:
        if output.get("name") == "stderr":
            if not (ignored_stderr and re.search(ignored_stderr, output["text"])):
                text = "".join(each["text"] for each in run.outputs if each.get("name") == "stderr")
                message = f"The test wrote to stderr, which counts as failing.\n{text[:2000]}"
                return Score(0, message.strip())
        elif output["output_type"] == "execute_result":
            return _partial_credit(cell, output["data"]["text/plain"], bool(run.sealed))
    return Score(cell.points)


def _partial_credit(cell: MasterCell, text: str, is_sealed: bool) -> Score:
    wrapped = NUMPY_SCALAR.fullmatch(text)
    try:
        value = float((wrapped[1] or wrapped[2]) if wrapped else text)
    except ValueError:
        return Score(cell.points)
    if value > cell.points:
        gave = "more than its" if is_sealed else f"{value:g} of"
        return Score(None, review=f"{cell.grade_id} gave {gave} {cell.points:g} points.")
    return Score(value if value >= 0 else cell.points)


def _failure(error: Output) -> str:
    """The line of a withheld error is a hidden test's, and is for the marker."""
    if error.get("withheld"):
        return f"A hidden test failed, with {error['ename']}."
    return describe_error(error)
