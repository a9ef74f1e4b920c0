"""The release with answers filled in: the reference's, or a known mistake's."""

import copy
from collections.abc import Mapping
from typing import Any

import nbformat
import numpy as np
from nbformat import NotebookNode

from autograder.authoring.source import LessonSource
from autograder.model.rubric import RUBRIC
from course.references.inline import cell_from, definitions, standalone


def reference_answers(source: LessonSource) -> dict[str, str]:
    """The right answer for each cell that a student fills in, by its grade id."""
    answers = {name: text.partition(RUBRIC)[0].strip() for name, text in source.questions.items()}
    return answers | {f"{name}_answer": reference_answer(source, name) for name in source.exercises}


def reference_answer(source: LessonSource, name: str) -> str:
    if not source.exercises[name].is_fixed:
        return source.exercises[name].code
    cell = next(cell for cell in source.master.cells if cell.id == f"{name}_answer")
    return "\n".join(line for line in cell.source.splitlines() if not line.endswith(" SOLUTION"))


def mistaken_answer(source: LessonSource, name: str, mistake: str) -> str:
    """The cell of a student who makes this known mistake."""
    exercise = source.exercises[name]
    answer, edits = exercise.mistakes[mistake].answer, exercise.mistakes[mistake].edits
    if edits:
        return exercise.edited_code(edits)
    if exercise.is_fixed:
        return f"{name} = {np.asarray(answer).tolist()!r}"
    return standalone(answer, name, exercise.may_call)


def right_answers(source: LessonSource) -> dict[str, dict[str, str]]:
    """Other right answers: for each file in right_answers/, the cell for each of its exercises."""
    answers = {}
    for path in sorted((source.folder / "right_answers").glob("*.py")):
        unchanged = [n for n, e in source.exercises.items() if not (e.is_replaced or e.follows)]
        names = [name for name in unchanged if name in definitions(path)]
        needs = {name: source.exercises[name].may_call for name in names}
        answers[path.stem] = {name: cell_from(path, name, name, needs[name]) for name in names}
    return answers


def filled(release: NotebookNode, answers: Mapping[str, str]) -> NotebookNode:
    notebook = copy.deepcopy(release)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return notebook


def release(source: LessonSource) -> NotebookNode:
    return nbformat.read(source.release_path, 4)


def walkthrough(source: LessonSource) -> NotebookNode:
    return filled(release(source), reference_answers(source))


def worked_answers(source: LessonSource) -> dict[str, Any]:
    """What `reveal` shows."""
    answers = reference_answers(source)
    worked = {
        name: {"explanation": exercise.explanation, "code": answers[f"{name}_answer"]}
        for name, exercise in source.exercises.items()
    }
    return worked | {name: {"explanation": answers[name]} for name in source.questions}
