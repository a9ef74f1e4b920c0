"""Every lesson, untouched and with each exercise wrong in turn: no given cell shows a traceback."""

import os
import re
import shutil

import nbformat
import pytest

from autograder.authoring.walkthrough import mistaken_answer, release, walkthrough
from course.guide.history import HISTORY, names_in
from course.guide.outline import Outline
from tests.learner import code_cells, kernel_in

WAITING = re.compile(r"[○✗] This cell needs `\w+`.*, which (is|are) not \w+ yet\.")
# Each exercise is wrong in one way or, with this set, in all four, which takes many minutes.
EVERY_KIND = "EVERY_KIND" in os.environ
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def needs_of(cell):
    """The names that a cell, or a function in it, takes from other cells."""
    names = names_in(cell.source)
    return names.reads.union(*names.sets.values())


class Replay:
    """The walkthrough is run once. A replay then runs only the cells that a change can reach."""

    def __init__(self, lesson, kernel):
        self.kernel, self.cells = kernel, code_cells(walkthrough(lesson))[:-1]  # Less final_check.
        self.results = {}
        for place, cell in enumerate(self.cells):
            later = {name for each in self.cells[place + 1 :] for name in needs_of(each)}
            if cell.id.endswith("_answer") or names_in(cell.source).sets.keys() & later:
                assert not kernel.run(cell.source).error
            names = names_in(cell.source).sets.keys() & kernel.names.keys()
            self.results[cell.id] = {name: kernel.names[name] for name in names}

    def given_cells(self, answers):
        """What each given cell that needs one of `answers` shows, with those in their cells."""
        self.kernel.restart()
        for cell in self.cells:
            HISTORY.note(cell.source)
            needs = HISTORY.needed_by(names_in(cell.source).reads) & answers.keys()
            if (name := cell.id.removesuffix("_answer")) in answers and name != cell.id:
                self.kernel.run(answers[name])
            elif needs:
                yield cell, self.kernel.run(cell.source)
            else:
                self.kernel.names.update(self.results[cell.id])


@pytest.fixture(scope="module")
def replay(lesson, tmp_path_factory):
    folder = tmp_path_factory.mktemp("path")
    shutil.copy(lesson.release_path, folder)
    with kernel_in(folder) as kernel:
        yield Replay(lesson, kernel)


def stubs(lesson):
    cells = {cell.id: cell.source for cell in release(lesson).cells}
    return {name: cells[f"{name}_answer"] for name in lesson.exercises}


def test_each_exercise_wrong_in_turn(lesson, replay):
    stopped = 0
    for number, (name, stub) in enumerate(stubs(lesson).items()):
        exercise = lesson.exercises[name]
        wrong = {
            "skipped": stub,
            "returns nothing": stub.replace("raise NotImplementedError()", "pass"),
            "raises": stub.replace("raise NotImplementedError()", "np.ones(2) + np.ones(3)"),
            "mistaken": mistaken_answer(lesson, name, next(iter(exercise.mistakes))),
        }
        for kind in wrong if EVERY_KIND else [list(wrong)[number % 3]]:
            for cell, ran in replay.given_cells({name: wrong[kind]}):
                if not ran.error:
                    continue
                stopped += 1
                first, *rest = ran.error.splitlines()
                where = f"{name} {kind}, {cell.id}:\n{ran.error}"
                assert WAITING.fullmatch(first) and re.findall("`(.*?)`", first) == [name], where
                assert "course/" not in ran.error and len(rest) < 12, where
                assert not rest or kind != "skipped", where
                assert not rest or kind != "raises" or "np.ones(2) + np.ones(3)" in rest[-2], where
    assert stopped >= len(lesson.exercises) // 2


def test_untouched(lesson, replay):
    replay.kernel.restart()
    waiting = 0
    for cell in code_cells(release(lesson))[:-1]:
        ran = replay.kernel.run(cell.source)
        if ran.error and cell.id.startswith("code-after"):
            waiting += 1
            assert WAITING.fullmatch(ran.error) and ran.error_name == "Waiting", ran.error
        elif ran.error:
            assert ran.error.startswith("○") and "\n" not in ran.error, ran.error
    assert waiting


def test_the_core_path_needs_nothing_optional(lesson, replay):
    optional = Outline.of([lesson.release_path]).optional
    skipped = {name: stub for name, stub in stubs(lesson).items() if name in optional}
    assert len(skipped) == {"02_activity": 2, "05_fisher": 4}.get(lesson.name, 0)
    assert all(cell.id in optional for cell, _ in replay.given_cells(skipped))
    for name, exercise in lesson.exercises.items():
        assert name in optional or not optional & set(exercise.needs)


def test_the_core_path_takes_ninety_minutes(lesson):
    prose = "\n".join(c.source for c in release(lesson).cells if c.cell_type == "markdown")
    timed = re.findall(r"^#+ (.*)\n\n\*(\d+) minutes", prose, re.MULTILINE)
    assert sum(int(minutes) for title, minutes in timed if "optional" not in title.lower()) <= 90


def test_each_written_question_shows_its_name(lesson):
    cells = nbformat.read(lesson.release_path, 4).cells
    for prompt, cell in zip(cells, cells[1:]):
        assert cell.id not in lesson.questions or f"`{cell.id}`" in prompt.source
