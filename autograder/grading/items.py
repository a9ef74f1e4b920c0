"""Turn a notebook's run into marks, each with what its feedback shows."""

import re
from collections import defaultdict
from dataclasses import replace

from autograder.grading.outputs import CellRun, score_test
from autograder.grading.runs import NotebookRun
from autograder.grading.writing import SENTENCE, Writing, Writings, is_question
from autograder.model.assignment import Assignment
from autograder.model.result import Answer, Item, Review
from course.repair.arrange import Step
from course.repair.cells import Master, MasterCell, normalise

MAX_SHOWN = 50_000
Groups = dict[Step, list[Step]]


def items_of(
    assignment: Assignment, master: Master, steps: list[Step], run: NotebookRun
) -> list[Item]:
    """One item for each graded cell, in the master's order."""
    placed = {id(step.master): step for step in steps if step.master}
    above, below = _added_cells(steps)
    writings = Writings(master, steps)
    items: list[Item] = []
    own: list[Step] = []
    prompt = ""
    for cell in master.cells:
        step = placed.get(id(cell))
        if step and (cell.is_answer or cell.is_graded):
            own += [*above[step], *[step] * cell.is_answer, *below[step]]
        if step and cell.is_graded:
            item = (
                _test(assignment, master, step, run)
                if cell.is_test
                else _manual(master, cell, step)
            )
            item.prompt = _last_section(cell.released if cell.is_task else prompt)
            item.answers = [_answer(each, run, assignment) for each in own]
            if not cell.is_test:
                _add_writing(item, step, own, writings)
            items.append(_with_cause(item))
            own, prompt = [], ""
        elif cell.kind == "markdown":
            prompt = cell.released
    # Answers below the last graded cell can still have a marker's comment.
    answers = [_answer(each, run, assignment) for each in own]
    return items + [Item(master.name, "", 0, None, answers=answers)] * bool(answers)


def _added_cells(steps: list[Step]) -> tuple[Groups, Groups]:
    """The student's own cells: those that lead up to each answer or test, and those that go on.

    Work on a task is written anywhere below it. An answer goes on until the instructor's next cell.
    """
    above: Groups = defaultdict(list)
    below: Groups = defaultdict(list)
    added: list[Step] = []
    task: Step | None = None
    question: Step | None = None
    for step in steps:
        if step.is_added and step.source.strip():
            if goes_on := task or question:
                below[goes_on].append(step)
            # Code below a written answer may as well be a helper for the next exercise.
            if not task and (not question or step.kind == "code"):
                added.append(step)
        elif step.master and (step.master.is_answer or step.master.is_graded):
            above[step], added = added, []
            task = step if step.master.is_task else None
            question = step if is_question(step) else None
        elif step.source.strip():
            question = None
    return above, below


def _add_writing(item: Item, step: Step, shown: list[Step], writings: Writings) -> None:
    """A few words in the answer's cell may only point to where the answer is."""
    if not is_question(step):
        found = [Writing(step, step.written, "in the task's cell")] * bool(step.written)
    elif item.score == 0 or len(step.source.split()) < (SENTENCE if step.kind != "code" else 1):
        found = writings.anywhere(step)
    else:
        found = writings.in_prompt(step)
    for each in found:
        if each.step.is_added and each.step in shown:
            item.answers[shown.index(each.step)].found = each.where
        else:
            pictures, text = each.step.attachments, each.text[:MAX_SHOWN]
            item.answers.append(
                Answer("", "markdown", text, attachments=pictures, found=each.where)
            )
    if found and item.has_lost_marks:
        item.is_attempted = True
        message = f"{item.grade_id} is blank, but there is writing {found[0].where}."
        item.reviews.append(Review("There is writing outside a blank answer's cell", message))


def _answer(step: Step, run: NotebookRun, assignment: Assignment) -> Answer:
    master, ran = step.master, run.cells.get(step, CellRun())
    is_blank = master is not None and normalise(step.source) == master.text
    # A lesson's exercise is judged by its check, whatever its cell shows.
    shows_outputs = not assignment.setup.is_lesson or bool(master and master.is_graded)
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
