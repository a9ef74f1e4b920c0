"""The notebook that the formgrader shows. It escapes nothing, so markup is made harmless here."""

import html
import json
import re
from typing import TYPE_CHECKING, Any

from autograder.grading.outputs import CellRun, Output, describe_error
from autograder.grading.runs import NotebookRun
from autograder.model.markup import image_address, output_html, students_markdown
from course.repair.arrange import Step
from course.repair.cells import Master

if TYPE_CHECKING:
    from course.checking.judge import Verdict

SAVED = "Its figures are as the student saved them, and were not drawn again.\n"
MAY_HOLD_MARKUP = re.compile(r"[<\]]|href")


def autograded_notebook(master: Master, steps: list[Step], run: NotebookRun) -> bytes:
    given = {cell.released for cell in master.cells}
    cells = [_cell(step, run, given) | {"id": f"cell-{i}"} for i, step in enumerate(steps)]
    metadata = {"kernelspec": master.kernelspec} if master.kernelspec else {}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False).encode(errors="replace")


def _cell(step: Step, run: NotebookRun, given: set[str]) -> dict[str, Any]:
    master = step.master
    metadata: dict[str, Any] = {"nbgrader": master.role} if master else {}
    if step.kind == "code":
        verdict = run.verdicts.get(master.grade_id) if master else None
        outputs = [_verdict(verdict)] if verdict else _outputs(run.cells.get(step, CellRun()))
        shape = {"cell_type": "code", "execution_count": None, "outputs": outputs}
        return shape | {"metadata": metadata, "source": step.source}
    source = step.source
    if master and master.is_locked:
        source = master.released
    elif step.kind == "raw":
        source = one_block(f"<pre>{html.escape(source)}</pre>")
    elif source not in given and MAY_HOLD_MARKUP.search(source):
        source = one_block(students_markdown(source, step.attachments))
    return {"cell_type": "markdown", "metadata": metadata, "source": source}


def one_block(markup: str) -> str:
    """On one line, so that no Markdown reader finds anything in it to interpret afresh."""
    return "<div>" + re.sub(r"[\r\n]", "&#10;", markup) + "</div>"


def _verdict(verdict: "Verdict") -> Output:
    if verdict.passed:
        return {"output_type": "stream", "name": "stdout", "text": "Passed.\n"}
    return _error("CheckFailed", verdict.message, verdict.message)


def _outputs(ran: CellRun) -> list[Output]:
    stopped = [_error("Stopped", ran.stopped, ran.stopped)] if ran.stopped else []
    is_saved = any(output.get("saved") for output in ran.outputs)
    label = [{"output_type": "stream", "name": "stdout", "text": SAVED}] * is_saved
    return [*label, *map(_output, ran.outputs), *stopped]


def _output(output: Output) -> Output:
    kind = output["output_type"]
    if kind == "error":
        return _error(output["ename"], output["evalue"], describe_error(output))
    if kind == "stream":
        name = "stderr" if output["name"] == "stderr" else "stdout"
        return {"output_type": kind, "name": name, "text": output["text"]}
    forms = {"text/plain": output["data"]["text/plain"]}
    if address := image_address(output["data"]):
        mime, _, data = address.removeprefix("data:").partition(";base64,")
        forms[mime] = data
    elif markup := output_html(output["data"]):
        forms["text/html"] = markup
    count = {"execution_count": None} if kind == "execute_result" else {}
    return {"output_type": kind, "data": forms, "metadata": {}, **count}


def _error(name: str, value: str, shown: str) -> Output:
    return {"output_type": "error", "ename": name, "evalue": value, "traceback": shown.split("\n")}
