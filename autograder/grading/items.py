"""Turn a notebook's run into marks, each with what its feedback shows."""

import re
from dataclasses import replace

from autograder.grading.outputs import CellRun, score_test
from autograder.grading.repair.arrange import Step
from autograder.grading.runs import NotebookRun
from autograder.model.assignment import Assignment, Master, MasterCell, normalise
from autograder.model.result import Answer, Item, Review

MAX_SHOWN = 50_000


def items_of(
    assignment: Assignment, master: Master, steps: list[Step], run: NotebookRun
) -> list[Item]:
    """One item for each graded cell, in the master's order."""
    placed = {id(step.master): step for step in steps if step.master}
    helpers = _added_cells(steps)
    items: list[Item] = []
    answers: list[Answer] = []
    prompt = ""
    for cell in master.cells:
        step = placed.get(id(cell))
        if step and (cell.is_answer or cell.is_graded):
            answers += [_answer(helper, run, assignment) for helper in helpers.get(step, [])]
        if step and cell.is_answer:
            answers.append(_answer(step, run, assignment))
        if step and cell.is_graded:
            item = (
                _manual(master, cell, step)
                if not cell.is_test
                else _test(assignment, master, step, run)
            )
            item.prompt, item.answers = (
                _last_section(cell.released if cell.is_task else prompt),
                answers,
            )
            items.append(_with_cause(item))
            answers, prompt = [], ""
        elif cell.kind == "markdown":
            prompt = cell.released
    # Answers below the last graded cell can still have a marker's comment.
    return items + [Item(master.name, "", 0, None, answers=answers)] * bool(answers)


def _added_cells(steps: list[Step]) -> dict[Step, list[Step]]:
    """The student's own cells, each with the answer or graded cell that it leads up to."""
    groups: dict[Step, list[Step]] = {}
    added: list[Step] = []
    task = None
    for step in steps:
        if step.is_added and step.source.strip():
            # Work on a task is written below it.
            (groups[task] if task else added).append(step)
        elif step.master and (step.master.is_answer or step.master.is_graded):
            groups[step], added = added, []
            task = step if step.master.is_task else None
    return groups


def _answer(step: Step, run: NotebookRun, assignment: Assignment) -> Answer:
    master, ran = step.master, run.cells.get(step, CellRun())
    is_blank = master is not None and normalise(step.source) == master.text
    # A lesson's exercise is judged by its check, whatever its cell shows.
    shows_outputs = not assignment.checks or bool(master and master.is_graded)
    return Answer(
        grade_id=master.grade_id if master else "",
        kind=step.kind,
        source=step.source[:MAX_SHOWN],
        is_blank=is_blank,
        error="" if is_blank else ran.problem,
        outputs=[o for o in ran.outputs if shows_outputs and o["output_type"] != "error"],
        attachments=step.attachments,
    )


def _manual(master: Master, cell: MasterCell, step: Step) -> Item:
    is_blank = cell.is_answer and normalise(step.source) == cell.text
    score = 0 if is_blank else None
    return Item(
        master.name, cell.grade_id, cell.points, score, is_manual=True, is_attempted=not is_blank
    )


def _test(assignment: Assignment, master: Master, step: Step, run: NotebookRun) -> Item:
    cell = step.master
    assert cell is not None
    item = Item(master.name, cell.grade_id, cell.points, 0)
    if verdict := run.verdicts.get(cell.grade_id):
        item.score = cell.points if verdict.passed else 0
        item.is_attempted = verdict.status != "unattempted"
        item.outputs, item.builds_on = verdict.outputs, verdict.builds_on
        return replace(item, message=verdict.message, mistake=verdict.mistake)
    ran = run.cells.get(step, CellRun())
    score = score_test(cell, ran, assignment.ignored_stderr)
    item.is_attempted = not any(error["ename"] == "NotImplementedError" for error in ran.errors)
    if score.review:
        item.reviews.append(Review("A test gave more than its points", score.review))
    return replace(item, score=score.points, message=score.message, test=cell.released)


def _with_cause(item: Item) -> Item:
    """A check cannot tell an answer that was never written from one whose cell failed."""
    own = [answer for answer in item.answers if answer.grade_id]
    if not item.is_attempted and any(answer.error for answer in own) and not item.test:
        return replace(item, is_attempted=True, message="Your cell did not run to its end.")
    if not item.is_attempted and own and all(answer.is_blank for answer in own):
        return replace(item, message="")
    return item


def _last_section(prose: str) -> str:
    """The task itself: the text from the last heading on."""
    headings = list(re.finditer(r"^#{1,6} ", prose, re.MULTILINE))
    return prose[headings[-1].start() :] if headings else prose
