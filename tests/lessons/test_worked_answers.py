"""What `reveal` shows is short, and is all mathematics."""

import ast
import re

from course.answers import worked_answers
from course.references.inline import cell_from


def shown(lesson):
    worked = worked_answers(lesson.name)
    return {name: worked[name]["code"] for name in lesson.exercises}


def test_an_answer_with_its_helpers_fits_on_a_screen(lesson):
    for name, code in shown(lesson).items():
        assert len(code.splitlines()) <= (45 if name == "LDAModel" else 25), name


def test_an_answer_shows_no_guards_and_no_annotations(lesson):
    for name, code in shown(lesson).items():
        assert not re.search(r"\b(raise|require_\w+|try|errstate|shapes)\b|^\s*@", code, re.M), name
        arguments = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.arg)]
        assert not any(each.annotation for each in arguments), name


def test_an_explanation_names_only_variables_that_its_answer_has(lesson):
    for name, code in shown(lesson).items():
        variables = re.findall(r"`([A-Za-z]+_\w+|[A-Z]\w?)`", lesson.exercises[name].explanation)
        known = {*re.findall(r"\w+", code), *lesson.exercises, "value_counts"}
        assert set(variables) <= known, name


def test_a_raise_in_an_instructors_own_reference_stays(tmp_path):
    own = "def f(x: int = 2) -> int:\n    if x < 0:\n        raise ValueError\n    return x"
    (tmp_path / "checks.py").write_text(own)
    expected = "def f(x=2):\n    if x < 0:\n        raise ValueError\n    return x"
    assert cell_from(tmp_path / "checks.py", "f", "f", []) == expected
