"""Put the references into a master: in its answer cells, and as given code for what it lacks."""

import inspect
import re
import textwrap
from collections.abc import Iterator

from nbformat import NotebookNode, v4

import solutions_pkg
from autograder.authoring.written import Cells, name_of
from course.checking.lesson import Exercise, Lesson
from course.references.inline import is_published, standalone
from course.repair.names import defined_names, global_names

GIVEN = "# `{}` is written for you."
SOLUTION = """\
### BEGIN SOLUTION
import checks
return checks.{name}({arguments})
### END SOLUTION"""


def answer_cell(source: str, exercise: Exercise, lesson: Lesson) -> str:
    """Its solution runs the exercise's reference, even if that is borrowed or has changed."""
    if exercise.is_fixed:
        if not source.strip():
            raise ValueError(f"set {exercise.name} between ### BEGIN SOLUTION and ### END SOLUTION")
        return source
    source, name = source if source.strip() else _stub(exercise), exercise.name
    for module, names in [("solutions_pkg", vars(solutions_pkg)), ("checks", lesson.names)]:
        if (
            re.search(rf"\b{module}\.{name}\b", source)
            and names.get(name) is not exercise.reference
        ):
            source = re.sub(rf"\b{module}\.{name}\b", name, source)
            keep = f"import {module}\n\n" if re.search(rf"\b{module}\.", source) else ""
            if line := re.search(rf"^([ \t]+)import {module}$", source, re.MULTILINE):
                code = textwrap.indent(f"{keep}{exercise.code}\n", line[1])
                return source[: line.start()] + code + source[line.end() :]
            raise ValueError(f"put `import {module}` on a line of its own, inside the solution")
    return source


def _stub(exercise: Exercise) -> str:
    """The reference's own first line and docstring."""
    if inspect.isclass(exercise.written):
        raise ValueError("write a class's cell out, with a solution in each of its methods")
    parameters = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(exercise.written).parameters.values()
    ]
    arguments = [
        f"{each.name}={each.name}"
        if each.kind is each.KEYWORD_ONLY
        else str(each.replace(default=each.empty))
        for each in parameters
    ]
    body = [SOLUTION.format(name=exercise.name, arguments=", ".join(arguments))]
    if docstring := inspect.getdoc(exercise.written):
        raw = "r" * ("\\" in docstring)
        body.insert(0, f'{raw}"""{docstring}' + "\n" * ("\n" in docstring) + '"""')
    header = f"def {exercise.name}{inspect.Signature(parameters)}:\n"
    return header + textwrap.indent("\n".join(body), "    ")


class GivenCode:
    """An exercise that is left out, yet still called, is given to students before its first use."""

    def __init__(self, lesson: Lesson, kept: dict[str, Exercise]) -> None:
        self.lesson, self.kept = lesson, kept
        self._defined = set(kept)

    def before(self, cell: NotebookNode) -> Cells:
        """Call it on each cell of the master in turn."""
        if cell.cell_type != "code":
            return []
        own, answered = defined_names(cell.source), self.kept.get(name_of(cell) or "")
        called = answered.given if answered else sorted(global_names(cell.source) - own)
        cells = [given for name in called for given in self._give(name)]
        self._defined |= own
        return cells

    def _give(self, name: str) -> Iterator[NotebookNode]:
        exercise = self.lesson.exercises.get(name)
        if not exercise or exercise.is_fixed or name in self._defined:
            return
        if not (self.lesson.defines(exercise) or is_published(exercise.written)):
            raise ValueError(
                f"it needs {name}, whose answer is another lesson's secret. Borrow that exercise "
                "too, or define the function in a cell above"
            )
        self._defined.add(name)
        for need in exercise.needs:
            yield from self._give(need)
        # Never with a helper that is the answer to an exercise here.
        code = standalone(exercise.written, name, [*self.kept, *exercise.needs])
        yield v4.new_code_cell(f"{GIVEN.format(name)}\n{code}")
