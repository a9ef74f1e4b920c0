"""One version of an answer, with what is seen when it runs on the examples."""

import time
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from course.checking.comparisons import Drawing
from course.checking.numbers import is_telling, numbers_in
from course.checking.relations import parts_of
from course.diagnosis.flow import Flow
from course.diagnosis.program import Program
from course.diagnosis.runner import Run, Runner
from course.diagnosis.steps import Known, thaw_steps
from course.diagnosis.trace import Trace, Tracer

# Tracing stops at the example that takes it past this many CPU seconds.
TRACING_SECONDS = 0.15


class Bench:
    """What all versions share: the examples, and what is known of the right answer to them."""

    def __init__(self, runner: Runner) -> None:
        self.runner, self.check = runner, runner.check
        self.examples = range(len(self.check.examples))
        self.expected = [example.expected for example in self.check.examples]
        self.steps = thaw_steps(self.check)
        self.known = {
            i: Known(arrays, numbers_in(runner.inputs[i]))
            for i in self.examples
            if (arrays := [step[i] for step in self.steps if i in step])
        }
        self.seconds = [0.0] * len(self.examples)

    @cached_property
    def words(self) -> list[str]:
        right = self.expected[0]
        return [str(name) for name in right.columns] if isinstance(right, pd.DataFrame) else []

    def run_all(self, program: Program) -> list[Run]:
        self.runner.load(program.text)
        return [self.runner.run(i) for i in self.examples]

    def first_run(self, program: Program) -> list[Run]:
        """Also times each example, and from then on stops a version that takes far longer."""
        runs = []
        self.runner.load(program.text)
        for i in self.examples:
            start = time.process_time()
            runs.append(self.runner.run(i))
            self.seconds[i] = time.process_time() - start
        self.runner.allowed = [min(0.05 + 5 * each, 0.5) for each in self.seconds]
        return runs

    def has_right_curves(self, run: Run, example: int) -> bool:
        """Whether this is a plot in which nothing is wrong but, perhaps, the labels."""
        if run.error or not isinstance(self.check.same, Drawing):
            return False
        expected = self.expected[example]
        labels = {"xlabel": expected["xlabel"], "ylabel": expected["ylabel"], "legend": []}
        return self.runner.agrees(Run(run.value | labels), expected | labels)

    def right_parts(self, runs: list[Run]) -> set[str]:
        """The names of the parts of the result that are right on every example."""
        found = [parts_of(self.check.same, r.value, x) for r, x in zip(runs, self.expected)]
        wrong = {p.name for parts in found for p in parts if not p.is_right}
        return {part.name for part in found[0]} - wrong if all(found) else set()


class Study:
    def __init__(self, bench: Bench, program: Program, runs: list[Run]) -> None:
        self.bench, self.program, self.runs = bench, program, runs
        self.failing = [i for i in bench.examples if not bench.runner.is_right(runs[i], i)]

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.program)

    @cached_property
    def pivot(self) -> int:
        """The failing example on which to try things first: informative, and quick."""
        bench = self.bench

        def rank(i: int) -> tuple[Any, ...]:
            is_slow = bench.seconds[i] > 0.002 + 4 * min(bench.seconds[j] for j in self.failing)
            return is_slow, i not in bench.known, not is_telling(bench.expected[i]), i

        return min(self.failing, key=rank) if self.failing else 0

    @cached_property
    def tracer(self) -> Tracer:
        return Tracer(self.program, self.bench.runner)

    @cached_property
    def trace(self) -> Trace:
        return self.tracer.trace(self.pivot)

    @cached_property
    def traces(self) -> dict[int, Trace]:
        """On the pivot, and on as many others with known steps as is quick."""
        found, start = {self.pivot: self.trace}, time.process_time()
        for i in sorted(self.bench.known, key=lambda i: i not in self.failing):
            if i not in found and time.process_time() < start + TRACING_SECONDS:
                found[i] = self.tracer.trace(i)
        return found

    @cached_property
    def reached(self) -> set[float]:
        """The numbers of right steps that occur anywhere in the run on the pivot."""
        known = self.bench.known.get(self.pivot)
        numbers = [np.empty(0), *(values.flat() for values in self.trace.values.values())]
        return known.computed_among(np.concatenate(numbers)) if known else set()
