"""Notebooks damaged at random: the grader never fails, and a wrong answer never earns marks."""

import copy
import json
import random

import pytest

from autograder.authoring.sample_class import sample_class
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from tests.courses import FULL, answered, bayeslab, hand_in, plain_course, table

WRONG = {
    "square": "def square(x):\n    return 2 * x",
    "total": "def total(path):\n    return 5",
    "credit": "def credit():\n    return 0",
}
HARMLESS = ["copy", "strip", "strip all", "drop test", "move test"]
ANY = [*HARMLESS, "move", "drop", "retype", "cut", "scramble"]


def damaged(notebook, rng, kinds):
    cells = notebook["cells"]
    for kind in rng.choices(kinds, k=rng.randint(1, 5)):
        tests = [
            i
            for i, c in enumerate(cells)
            if c.get("metadata", {}).get("nbgrader", {}).get("locked")
        ]
        at = rng.choice(tests) if "test" in kind and tests else rng.randrange(len(cells))
        if "test" in kind and not tests:
            continue
        if kind == "copy":
            cells.insert(at + 1, copy.deepcopy(cells[at]))
        elif kind.startswith("move"):
            cells.insert(rng.randrange(len(cells)), cells.pop(at))
        elif kind.startswith("drop"):
            del cells[at]
        elif kind.startswith("strip"):
            for each in cells if kind == "strip all" else [cells[at]]:
                each["metadata"] = {}
                each.pop("id", None)
        elif kind == "retype":
            cells[at]["cell_type"] = rng.choice(["code", "markdown", "raw"])
        elif kind == "scramble":
            cells[at][rng.choice(["id", "outputs", "attachments", "source"])] = rng.choice(
                [None, 7, [], {}, [1]]
            )
        elif kind == "cut":
            text = json.dumps(notebook)
            start = rng.randrange(len(text))
            return text[:start] + text[start + rng.choice([1, 5, 50, len(text)]) :]
    return notebook


def plain_class(folder, rng):
    for _ in range(150):
        wrong = set(rng.sample(sorted(WRONG), rng.randint(0, 2)))
        yield answered(**{f"{name}_answer": WRONG[name] for name in wrong}), wrong


def lesson_class(folder, rng):
    for sample in sample_class(LessonSource(init_course(folder, ["01_fish"]), "01_fish"), 70):
        # A mistake in the second can undo one in the first, and its results are then right.
        if not {"normal_pdf", "class_likelihoods"} <= set(sample.wrong):
            yield json.loads(sample.notebook), set(sample.wrong)


@pytest.mark.parametrize(("lesson", "make"), [("ps1", plain_class), ("01_fish", lesson_class)])
def test_random_damage(tmp_path, lesson, make):
    rng, expected = random.Random(7), {}
    if lesson == "ps1":
        plain_course(tmp_path)
    for number, (notebook, wrong) in enumerate(make(tmp_path, rng)):
        kinds = ANY if number % 2 else HARMLESS
        hand_in(tmp_path, f"s{number}", damaged(notebook, rng, kinds), lesson)
        expected[f"s{number}"] = (wrong, kinds is HARMLESS)
    bayeslab("grade", lesson, cwd=tmp_path)
    rows = table(tmp_path, lesson)
    exercises = (
        FULL
        if lesson == "ps1"
        else ["hand_priors", "hand_means", "normal_pdf", "bayes_posterior", "log_joint"]
    )
    for student, (wrong, is_harmless) in expected.items():
        row = rows[student]
        assert "grader failed" not in row["note"]
        assert (row["score"] == "") == (row["status"] == "held")
        assert all(row[name] in ("0", "") for name in wrong), student
        if is_harmless:
            assert all(float(row[name]) > 0 for name in set(exercises) - wrong), (
                student,
                row["note"],
            )
