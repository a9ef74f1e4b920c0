"""What the page shows of a question, whoever's answer is beside it."""

import re
from functools import cache

from msgspec import Struct

from autograder.authoring.source import LessonSource
from autograder.gradebook.directory import of_kind
from autograder.gradebook.lesson import LessonRecord
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.facts import RubricCopy
from autograder.model.markup import instructors_markdown, task_text
from autograder.model.result import Answer, Key, label
from autograder.model.rubric import guide_of
from autograder.reports.pages import work_macros
from course.repair.cells import MasterCell

HEADING = re.compile(r"#{1,6} (.*)\n*")


class Question(Struct):
    """`prompt`, `model` and `scheme` are HTML. `order` has the refs, alike answers together."""

    cell: Key
    name: str
    title: str
    points: float
    is_manual: bool
    prompt: str
    model: str
    scheme: str
    order: list[str] = []


def questions_of(lesson: LessonRecord, prompts: dict[str, str]) -> dict[str, Question]:
    """Every graded cell, by its label."""
    copies = {copy.cell: copy.items for copy in of_kind(RubricCopy, lesson.facts)}
    questions, has_several = {}, len(lesson.version.masters) > 1
    worked = _worked_answers(lesson.course, lesson.name, lesson.version.fingerprint)
    for master in lesson.version.masters:
        solutions: list[MasterCell] = []
        for cell in master.cells:
            if cell.is_answer and not cell.is_graded:
                solutions.append(cell)
            if not cell.is_graded:
                continue
            key, guide = (master.name, cell.grade_id), guide_of(cell)
            prompt = task_text(prompts.get(label(key), ""))
            title = name = label(key) if has_several else cell.grade_id
            if heading := HEADING.match(prompt):
                prompt, words = prompt[heading.end() :], heading[1].replace("`", "")
                title = words if "$" not in words else title
            scheme = "" if cell.is_test else guide.scheme
            if not cell.is_test and copies.get(key, guide.items) != guide.items:
                scheme += "\n\nThe master's rubric has changed since marking began. It now reads:\n"
                scheme += "".join(f"\n- {item.points:g}: {item.text}" for item in guide.items)
            model = "".join(map(_model, solutions if cell.is_test else [cell]))
            if code := worked.get(cell.grade_id):
                model = _code(code)
            questions[label(key)] = Question(
                key,
                name,
                title,
                cell.points,
                not cell.is_test,
                instructors_markdown(prompt),
                model,
                instructors_markdown(scheme),
            )
            solutions = []
    return questions


def _model(cell: MasterCell) -> str:
    text = guide_of(cell).model
    return _code(text) if cell.kind == "code" else instructors_markdown(text)


def _code(source: str) -> str:
    return str(work_macros().written(Answer("", "code", source)))


@cache
def _worked_answers(course: Course, name: str, fingerprint: str) -> dict[str, str]:
    """A lesson's master may only call its references. These are written out in full."""
    try:
        exercises = LessonSource(course, name).exercises if course.is_lesson(name) else {}
    except Refusal:  # Marking goes on while the lesson is being edited.
        return {}
    return {name: exercise.code for name, exercise in exercises.items()}
