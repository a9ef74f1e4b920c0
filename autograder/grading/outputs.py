"""A cell's outputs as they come from the student's process: vetted, described and scored."""

import re
from dataclasses import dataclass, field
from typing import Any

from autograder.model.assignment import MasterCell

Output = dict[str, Any]
NUMPY_SCALAR = re.compile(r"np\.(?:float|u?int)\d+\((.*)\)|array\(([-+.\de]+)\)")


@dataclass(frozen=True)
class CellRun:
    """`stopped` says why the cell did not run to its end, if the grader had to step in."""

    outputs: list[Output] = field(default_factory=list)
    stopped: str = ""

    @property
    def errors(self) -> list[Output]:
        return [output for output in self.outputs if output["output_type"] == "error"]

    @property
    def problem(self) -> str:
        return self.stopped or "".join(describe_error(error) for error in self.errors[:1])


def vetted(items: list[Output]) -> list[Output]:
    """Only outputs of the forms that the shell makes, so that later steps can rely on them."""
    return [output for item in items if (output := _vet(item))]


def _vet(item: Output) -> Output | None:
    match item:
        case {"output_type": "stream", "name": "stdout" | "stderr" | "warning", "text": str()}:
            return item
        case {"output_type": "display_data" | "execute_result", "data": {"text/plain": str()}}:
            forms = {mime: form for mime, form in item["data"].items() if isinstance(form, str)}
            return {"output_type": item["output_type"], "data": forms}
        case {"output_type": "error", "ename": str(), "evalue": str(), "steps": list(steps)}:
            return item | {"steps": [s for s in steps if isinstance(s, list) and len(s) == 3]}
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
    has_hidden = cell.source != cell.released
    if run.errors:
        return Score(0, _failure(cell, run.errors[0]))
    for output in run.outputs:
        if output.get("name") == "stderr":
            if not (ignored_stderr and re.search(ignored_stderr, output["text"])):
                shown = "" if has_hidden else f"\n{output['text'][:2000]}"
                return Score(0, f"The test wrote to stderr, which counts as failing.{shown}")
        elif output["output_type"] == "execute_result":
            return _partial_credit(cell, output["data"]["text/plain"])
    return Score(cell.points)


def _partial_credit(cell: MasterCell, text: str) -> Score:
    wrapped = NUMPY_SCALAR.fullmatch(text)
    try:
        value = float((wrapped[1] or wrapped[2]) if wrapped else text)
    except ValueError:
        return Score(cell.points)
    if value > cell.points:
        return Score(None, review=f"{cell.grade_id} gave {value:g} of {cell.points:g} points.")
    return Score(value if value >= 0 else cell.points)


def _failure(cell: MasterCell, error: Output) -> str:
    """An error in a hidden test may quote its code or expected value, so only its kind shows."""
    pairs = enumerate(zip(cell.source.split("\n"), cell.released.split("\n")))
    shared = next(
        (i for i, (ours, theirs) in pairs if ours != theirs), cell.released.count("\n") + 1
    )
    lines = [step[1] for step in error["steps"] if step[0] == "<module>"]
    in_the_open = bool(lines) and isinstance(lines[0], int) and lines[0] <= shared
    if cell.source == cell.released or (in_the_open and cell.released.strip()):
        return describe_error(error)
    return f"A hidden test failed, with {error['ename'][:40]}."
