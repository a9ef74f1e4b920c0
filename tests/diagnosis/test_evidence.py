"""The parts of a diagnosis that need no worker: relations, frozen steps and edits."""

import ast
import base64
import contextlib
import json
import zlib

import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra import numpy as arrays

from autograder.authoring.walkthrough import right_answers
from course.checking import Close, Labels, Parts
from course.checking.frozen import FrozenLesson
from course.checking.relations import relate
from course.diagnosis.edits import edits_on
from course.diagnosis.program import Program
from course.diagnosis.runner import Runner
from course.diagnosis.standing import Standing
from course.diagnosis.steps import Known, thaw_steps
from course.diagnosis.study import Bench, Study

RNG = np.random.default_rng(0)
TABLES = [RNG.uniform(1, 5, shape) for shape in [(3, 4), (5, 3)]]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (np.transpose, "rows and columns the wrong way round"),
        (np.square, "the square of"),
        (np.log, "the logarithm of"),
        (np.ravel, "in the shape (12,) and not (3, 4)"),
        (lambda right: right / 2, "always 1/2 times"),
        (lambda right: right - 0.25, "too small by 0.25"),
        (lambda right: right * len(right), "one factor, which is the same in all"),
        (lambda right: right * right[:, :1], "one factor in each row"),
        (lambda right: right.astype(int), "cut down to whole numbers"),
        (lambda right: np.vstack([right[:-1], 0 * right[-1]]), "but for its last row"),
    ],
)
def test_how_a_result_relates_to_the_right_one(change, said):
    assert said in relate(Close(), [(change(right), right) for right in TABLES])


def test_the_parts_that_are_right_are_named():
    same = Parts({"mus": Close(), "sigmas": Close()})
    a, b = TABLES
    said = "On these examples `mus` is right. `sigmas` is the square of what it should be."
    assert relate(same, [((a, b**2), (a, b))]) == said
    assert relate(same, [((b, a), (a, b))]) == "`sigmas` stands where `mus` should."


@given(st.integers(0, 10**6))
def test_unrelated_numbers_have_no_relation(seed):
    rng = np.random.default_rng([1, seed])
    assert relate(Close(), [(rng.uniform(1, 5, right.shape), right) for right in TABLES]) == ""


def test_simple_fractions_prove_nothing():
    assert relate(Close(), [(0.25, 0.75), (0.4, 0.6)]) == ""


SMALL = arrays.arrays(float, arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
ANYTHING = st.recursive(
    SMALL | st.none() | st.text(max_size=2) | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner),
)


@pytest.mark.parametrize("same", [Close(), Labels(), Parts({"a": Close(), "b": Labels()})])
@given(results=st.lists(st.tuples(ANYTHING, SMALL | st.tuples(SMALL, SMALL)), max_size=3))
def test_any_result_can_be_related_without_an_error(same, results):
    assert isinstance(relate(same, results), str)


def test_a_step_is_known_in_any_order_that_a_loop_could_give_and_no_other():
    table = TABLES[0]
    known = Known([table.astype(np.float32).astype(float)], np.array([7.0]))
    assert known.is_step(table.T.ravel()) and known.is_step(table.repeat(2))
    assert not any(map(known.is_step, [table[::-1], table[0], -table, table * 1.0001]))


def test_frozen_steps_hold_only_shapes_and_numbers(lesson):
    checks = FrozenLesson.read(lesson.frozen_path).checks.values()
    assert sum(bool(check.steps) for check in checks) >= len(checks) - 1
    for check in [check for check in checks if check.steps]:
        layout, _, numbers = zlib.decompress(base64.b64decode(check.steps)).partition(b"\n")
        assert json.loads(layout) and set(layout.decode()) <= set("[], 0123456789")
        assert len(numbers) == 4 * sum(a.size for step in thaw_steps(check) for a in step.values())


def test_edits_are_proposed_for_any_style_and_nearly_all_are_valid_python(lesson):
    checks, valid, count = FrozenLesson.read(lesson.frozen_path).checks, 0, 0
    for name, cell in [item for style in right_answers(lesson).values() for item in style.items()]:
        with Runner(checks[name], lesson.exercises[name].right_namespace(), False) as runner:
            bench, program = Bench(runner), Program.parse(cell)
            study = Study(bench, program, bench.run_all(program))
            assert not study.failing
            edits = edits_on(Standing(study).ran, study.flow, study.trace, bench.words)
        for edit in edits[::40]:
            assert edit.says
            count += 1
            with contextlib.suppress(SyntaxError):
                valid += bool(ast.parse(program.edited(edit.splices).text))
    assert valid > 0.97 * count
