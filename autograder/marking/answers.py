"""One answer as HTML, with what the marker needs beside it. Nothing in it can run or load."""

from msgspec import Struct

from autograder.grading.outputs import is_undrawn
from autograder.marking.desk import Desk
from autograder.marking.figures import Figures, Redrawn, tidied
from autograder.model.grade import Grade
from autograder.model.result import Item
from autograder.reports.pages import work_macros


class Figure(Struct):
    html: str
    is_near: bool
    is_saved: bool


class Body(Struct, omit_defaults=True):
    """`earlier` is the answer that was marked, if this one has replaced it."""

    html: str
    figures: list[Figure] = []
    earlier: str = ""


def body_of(desk: Desk, ref: str, question: str, redrawn: Redrawn | None = None) -> Body:
    grade, cell = desk.grade(ref), desk.questions[question].cell
    item = next((item for item in grade.items if item.key == cell), None)
    if item is None:
        return Body("")
    shown = Figures(desk.lesson, grade, redrawn).above(cell) if item.is_manual else []
    outputs = work_macros().outputs
    figures = [Figure(str(outputs(s.outputs)).strip(), s.is_near, s.is_saved) for s in shown]
    if redrawn is not None:
        for answer in item.answers:
            if any(map(is_undrawn, answer.outputs)):
                answer.outputs = tidied(redrawn.get(item.notebook, {}).get(answer.source, []))
    elif any(is_undrawn(output) for answer in item.answers for output in answer.outputs):
        figures.append(Figure("", True, False))
    return Body(_written(item), figures, _earlier(desk, grade, item))


def _written(item: Item) -> str:
    macros = work_macros()
    html = "".join([*map(macros.written, item.answers), macros.verdict(item)])
    return html.encode(errors="replace").decode().strip()


def _earlier(desk: Desk, grade: Grade, item: Item) -> str:
    for concern in grade.concerns:
        mark = concern.mark
        if concern.cell == item.key and mark and mark.answer != item.digest:
            result = desk.lesson.record.result(desk.lesson.name, mark.work)
            for old in result.items if result and mark.work != grade.work else []:
                if old.key == item.key:
                    return _written(old)
    return ""
