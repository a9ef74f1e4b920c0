"""Run a plain nbgrader assignment, whose tests run beside the student's code.

The marks come from a run with the hidden tests in their places. From the first of those on, that
run is sealed. What the student is shown of later cells comes from another, without hidden tests.
"""

import builtins
import itertools
from dataclasses import replace

from autograder.grading.outputs import (
    UNDRAWN_FIGURE,
    CellRun,
    Output,
    is_undrawn,
    score_test,
)
from autograder.grading.player import Player, Script, cell_runs, set_up_of
from autograder.grading.runs import NotebookRun, runnable
from autograder.grading.saved import saved_figures, with_saved_figures
from autograder.model.assignment import Assignment
from course.repair.arrange import Step
from course.repair.names import defined_names, global_names

Cells = dict[Step, CellRun]


def run_plain(player: Player, notebooks: list[list[Step]]) -> list[NotebookRun]:
    assignment, notebooks = player.assignment, list(map(runnable, notebooks))
    steps = list(itertools.chain(*notebooks))
    # A later notebook is sealed too, since it can read what an earlier one wrote.
    sealed = list(itertools.dropwhile(lambda step: not _has_hidden_tests(step), steps))
    shown = {step for step in steps if _needs_drawing(step, assignment)}

    def play(cells: list[Step], draw: set[Step], as_released: bool = False) -> Cells:
        chosen = set(cells)
        parts = [[step for step in notebook if step in chosen] for notebook in notebooks]
        return cell_runs(player.play([_script(part, draw, as_released) for part in parts]))

    marked = play(steps, shown - {*sealed})
    own = {*steps} - {step for notebook in notebooks for step in set_up_of(notebook, assignment)}
    if _may_need_figures(marked, own, assignment):
        marked = play(steps, own)
    cells = dict(marked)
    if sealed:
        telling = [step for step in sealed if _has_more_to_tell(step, marked[step], assignment)]
        upto = steps[: steps.index(telling[-1]) + 1] if telling else []
        needed = [step for step in upto if step in telling or not _only_plots(step, marked[step])]
        again = play(needed, shown, as_released=True) if needed else {}
        cells |= {step: _unsealed(step, marked[step], again.get(step)) for step in sealed}
    return [_run_of(notebook, cells) for notebook in notebooks]


def _script(steps: list[Step], draw: set[Step], as_released: bool) -> Script:
    def source(step: Step) -> str:
        is_cut = as_released and _has_hidden_tests(step)
        return step.master.released if step.master and is_cut else step.source

    return {step: {"source": source(step), "draw": step in draw} for step in steps}


def _run_of(steps: list[Step], cells: Cells) -> NotebookRun:
    stopped = {step: cells[step].stopped for step in steps if cells[step].stopped}
    return NotebookRun(with_saved_figures({step: cells[step] for step in steps}), stopped=stopped)


def _has_hidden_tests(step: Step) -> bool:
    return bool(step.master and step.master.has_hidden_tests)


def _is_students(step: Step, assignment: Assignment) -> bool:
    return step.master.is_answer if step.master else step.source not in assignment.given_code


def _needs_drawing(step: Step, assignment: Assignment) -> bool:
    """Feedback shows the student's own cells, and this one was saved with no figure."""
    return _is_students(step, assignment) and not saved_figures(step)


def _may_need_figures(cells: Cells, own: set[Step], assignment: Assignment) -> bool:
    """Drawing settles a figure's ticks and colours, which a failed test may have looked at."""
    near_a_figure: set[str] = set()
    for step, ran in cells.items():
        if ran.has_undrawn and step in own:
            near_a_figure |= defined_names(step.source)
        if step.master and step.master.is_test and not ran.stopped:
            could_see = ran.has_undrawn or near_a_figure & global_names(step.source)
            if could_see and not _passes(step, ran, assignment):
                return True
    return False


def _passes(test: Step, ran: CellRun, assignment: Assignment) -> bool:
    assert test.master is not None
    return score_test(test.master, ran, assignment.ignored_stderr).points == test.master.points


def _has_more_to_tell(step: Step, ran: CellRun, assignment: Assignment) -> bool:
    """Whether the student would be shown more of this cell than `_unsealed` can say alone."""
    if ran.errors:
        line = _failing_line(step, ran.errors[0])
        is_hidden = step.master and line and line[1] not in step.master.released
        return not (is_hidden and _has_hidden_tests(step))
    if step.master and step.master.is_test:
        return any(output.get("name") == "stderr" for output in ran.outputs)
    is_saved = saved_figures(step) and all(map(is_undrawn, ran.outputs))
    return _is_students(step, assignment) and bool(ran.outputs) and not is_saved


def _only_plots(step: Step, ran: CellRun) -> bool:
    return ran.has_undrawn and not defined_names(step.source)


def _unsealed(step: Step, marked: CellRun, again: CellRun | None) -> CellRun:
    """The cell as the student may see it. It has an error if, and only if, `marked` has."""
    outputs = again.outputs if again else [UNDRAWN_FIGURE] * marked.has_undrawn
    if not marked.errors:
        outputs = [output for output in outputs if output["output_type"] != "error"]
    elif not (again and again.errors):
        outputs = [*outputs, _withheld(step, marked.errors[0])]
    return replace(marked, outputs=outputs, sealed=marked)


def _withheld(step: Step, error: Output) -> Output:
    """An error in the grader's own words. Even the name of a class can be made up."""
    kind = getattr(builtins, error["ename"], None)
    name = kind.__name__ if isinstance(kind, type) and issubclass(kind, BaseException) else "Error"
    steps = [["<module>", *line]] if (line := _failing_line(step, error)) else []
    return {"output_type": "error", "ename": name, "evalue": "", "steps": steps, "withheld": True}


def _failing_line(step: Step, error: Output) -> tuple[int, str] | None:
    """Its number, and its text as the grader has it."""
    lines = step.source.split("\n")
    match error["steps"]:
        case [["<module>", int(number), _], *_] if 0 < number <= len(lines):
            return number, lines[number - 1].strip()
    return None
