"""Seeded edits of a finished notebook, of the kinds that honest students make."""

import copy
import random
import re
import textwrap

from nbformat import v4

SCRATCH = [
    "x = 3\ni = [1, 2]\nresult = None",
    "data = {'length': [0.3, 0.8]}",
    "max, sum = 10, 0\ndel max, sum",
    "list_ = list(range(3))\nprint(list_[5])",
    "prior = labels = grid = scores = 0.5",
    "np = 'no problem'",
    "plots = widgets = hint = []",
    "def broken(:",
    "%time y = 2\n%autosave 60\n!echo hello",
    "%load_ext autoreload\n%autoreload 2",
    "%matplotlib inline\n%precision 3",
    "%%capture\nprint('quiet')",
    "%%writefile notes.txt\nsome notes",
    "len?",
    "import asyncio\nawait asyncio.sleep(0)",
    "import warnings\nwarnings.warn('careful')",
    "from math import *",
]
IMPORTS = [("import math", "math.pi"), ("from functools import reduce", "reduce")]


def role(cell):
    return cell.metadata.get("nbgrader", {})


class Student:
    """`files` lie beside the notebook, and those named in `forgotten` are not handed in."""

    def __init__(self, notebook, blank, seed):
        self.random, self.notebook = random.Random(seed), copy.deepcopy(notebook)
        self.cells, self.files, self.forgotten = self.notebook.cells, {}, set()
        self.needs_witness = False
        self.stubs = {cell.id: cell.source for cell in blank.cells}
        self.answers = [c for c in self.code() if role(c).get("solution")]
        self.edits = self.random.choices(EDITS, k=self.random.randint(2, 6))
        for edit in self.edits:
            edit(self)
        if self.random.random() < 0.2:
            self.lose_metadata()

    def code(self):
        return [cell for cell in self.cells if cell.cell_type == "code"]

    def at(self, cell):
        return next(index for index, each in enumerate(self.cells) if each is cell)

    def add(self, source, index):
        self.cells.insert(index, cell := v4.new_code_cell(source))
        return cell

    def an_answer(self):
        """Each is edited once at most. There is a spare for when all have been."""
        present = [a for a in self.answers if any(a is cell for cell in self.cells)]
        if not present:
            return self.add("def spare():\n    return 1", len(self.cells))
        answer = self.random.choice(present)
        self.answers = [each for each in self.answers if each is not answer]
        return answer

    def put_above(self, source, answer):
        """In a new cell, or at either end of one that is there, locked or not."""
        above = [cell for cell in self.code() if self.at(cell) < self.at(answer)]
        if not above or self.random.random() < 0.3:
            self.add(source, self.random.randint(0, self.at(answer)))
        else:
            cell = self.random.choice([above[0], *above[-2:], self.random.choice(above)])
            cell.source = "\n".join(self.random.sample([cell.source, source], 2))

    def use(self, answer, expression):
        """Make the answer depend on an expression, when it is called if it is a function."""
        head = r'(?m)^def .*:\n(?:    """(?s:.*?)"""\n)?(?=    \S)'
        changed, count = re.subn(head, rf"\g<0>    {expression}\n", answer.source)
        answer.source = changed if count else f"{expression}\n{answer.source}"

    def scratch_work(self):
        self.add(self.random.choice(SCRATCH), self.random.randint(0, len(self.cells)))

    def import_elsewhere(self):
        answer, (line, expression) = self.an_answer(), self.random.choice(IMPORTS)
        self.put_above(line, answer)
        self.use(answer, expression)

    def reuse_a_name(self):
        answer, name = self.an_answer(), self.random.choice(["data", "x", "plots", "hint", "mine"])
        self.add(f"{name} = {{'mine': 1}}", self.at(answer))
        self.use(answer, f"globals()['{name}']['mine']")

    def helper_function(self):
        answer, name = self.an_answer(), f"helper_{self.random.randrange(1000)}"
        self.put_above(f"def {name}():\n    return 1", answer)
        self.use(answer, f"{name}()")

    def helper_reads_a_given_name(self):
        answer, name = self.an_answer(), f"reader_{self.random.randrange(1000)}"
        given = [
            c.source for c in self.code() if role(c).get("locked") and self.at(c) < self.at(answer)
        ]
        names = re.findall(r"(?m)^(\w+) = ", "\n".join(given)) or ["len"]
        self.add(f"def {name}():\n    return {self.random.choice(names)}", 1)
        self.use(answer, f"{name}()")

    def helper_module(self):
        answer, name = self.an_answer(), f"mine_{self.random.randrange(1000)}"
        self.files[f"{name}.py"] = f"{name}_value = 1"
        line = self.random.choice(
            [f"from {name} import *", f"%run {name}.py", f"from {name} import {name}_value"]
        )
        self.put_above(line, answer)
        self.use(answer, f"{name}_value")
        if self.random.random() < 0.4:
            self.forgotten.add(f"{name}.py")

    def answer_elsewhere(self):
        answer = self.an_answer()
        source, index = answer.source, self.at(answer)
        answer.source = self.random.choice([self.stubs.get(answer.id, ""), "", "# see below"])
        below = self.cells[min(index + 1, len(self.cells) - 1)]
        if below.cell_type == "code" and self.random.random() < 0.5:
            below.source = f"{source}\n{below.source}"
        else:
            self.add(source, index + 1)
        if self.random.random() < 0.3:
            del self.cells[index]

    def first_try_left_above(self):
        answer = self.an_answer()
        first = copy.deepcopy(answer) | {"id": f"copy-{self.random.randrange(10**6)}"}
        first["source"] = re.sub(r"\breturn\b", "return None,", answer.source)
        self.cells.insert(self.at(answer), v4.new_code_cell(**first))

    def cell_magic(self):
        answer = self.an_answer()
        answer.source = (
            f"{self.random.choice(['%%time', '%%capture', '%%prun -q'])}\n{answer.source}"
        )

    def wrap_in_a_block(self):
        answer = self.an_answer()
        answer.source = f"if True:\n{textwrap.indent(answer.source, '    ')}"

    def skipped_spoiler(self):
        spoiler = self.add("%reset -f", self.random.randint(0, len(self.cells)))
        spoiler.metadata["tags"] = ["skip-execution"]

    def move(self):
        index = self.at(self.random.choice(self.code()))
        self.cells.insert(max(0, index + self.random.randint(-4, 4)), self.cells.pop(index))

    def move_given_code_up(self):
        """To use what it sets in an earlier answer."""
        answer = self.an_answer()
        later = [cell for cell in self.setters() if self.at(cell) > self.at(answer)]
        if later:
            given = self.cells.pop(self.at(self.random.choice(later)))
            self.cells.insert(self.at(answer), given)
            self.use(answer, given.source.partition(" = ")[0])

    def rename_in_given_code(self):
        """Only the saved outputs can tell this from a cheat."""
        answer = self.an_answer()
        if earlier := [cell for cell in self.setters() if self.at(cell) < self.at(answer)]:
            given = self.random.choice(earlier)
            given.source = f"also = {given.source}"
            self.use(answer, "also")
            self.needs_witness = True

    def setters(self):
        given = [cell for cell in self.code() if role(cell).get("locked")]
        return [
            cell for cell in given if not role(cell)["grade"] and re.match(r"\w+ = ", cell.source)
        ]

    def move_an_exercise(self):
        index = self.at(self.an_answer())
        both = [self.cells.pop(index) for _ in self.cells[index : index + 2]]
        place = self.random.randint(2, len(self.cells))
        self.cells[place:place] = both

    def split(self):
        """Both parts keep the metadata, as in JupyterLab."""
        cell = self.random.choice(self.code())
        if cuts := [found.start() for found in re.finditer(r"\n(?=\w)", cell.source)]:
            twin, cut = copy.deepcopy(cell), self.random.choice(cuts)
            cell.source, twin.source = cell.source[:cut], cell.source[cut + 1 :]
            twin.id = f"part-{self.random.randrange(10**6)}"
            self.cells.insert(self.at(cell) + 1, twin)

    def copy_a_cell(self):
        cell = self.random.choice(self.code())
        twin = copy.deepcopy(cell)
        twin.id = f"copy-{self.random.randrange(10**6)}"
        self.cells.insert(self.random.randint(self.at(cell), len(self.cells)), twin)

    def merge_with_the_next(self):
        pairs = [p for p in zip(self.cells, self.cells[1:]) if p[0].cell_type == p[1].cell_type]
        first, second = self.random.choice(pairs)
        first.source += f"\n\n{second.source}"
        del self.cells[self.at(second)]

    def delete(self):
        del self.cells[self.random.randrange(len(self.cells))]

    def lose_metadata(self):
        for number, cell in enumerate(self.cells):
            cell.metadata.pop("nbgrader", None)
            cell.id = f"renumbered-{number}"


EDITS = [
    *[Student.scratch_work] * 3,
    Student.import_elsewhere,
    Student.reuse_a_name,
    Student.helper_function,
    Student.helper_reads_a_given_name,
    Student.helper_module,
    Student.answer_elsewhere,
    Student.first_try_left_above,
    Student.cell_magic,
    Student.wrap_in_a_block,
    Student.skipped_spoiler,
    Student.move,
    Student.move_given_code_up,
    Student.rename_in_given_code,
    Student.move_an_exercise,
    Student.split,
    Student.copy_a_cell,
    Student.merge_with_the_next,
    Student.delete,
]
