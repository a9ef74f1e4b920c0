"""One exercise as its author declares it, and the check that is drawn from it."""

import ast
import inspect
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from course.checking.comparisons import Close, Comparison, Drawing
from course.checking.comparisons.default import default_for
from course.checking.frozen import Check, Example
from course.checking.plain import decode, encode
from course.checking.probe import Outcome, probe
from course.references.edits import DoesNotFit, edited
from course.references.inline import is_published, standalone, with_helpers

PUBLIC_SEED = 0
Answer = TypeVar("Answer")


class Case:
    """One set of inputs, in the order of the arguments. The label says what is special about it."""

    def __init__(self, label: str, /, **inputs: Any) -> None:
        self.label, self.inputs = label, inputs
        self.expected: Any = None

    def judged_against(self, expected: Any) -> "Case":
        """Give the comparison this, such as the true labels, in place of the reference's output."""
        self.expected = expected
        return self


Cases = Iterator[Case]


@dataclass(frozen=True)
class Mistake:
    """The wrong `answer` is written out, or else is made by `edits` of the worked answer."""

    sentence: str
    answer: Any = None
    edits: tuple[str, ...] = ()


@dataclass
class Exercise:
    """`written` is the reference as its author wrote it, and `reference` the one that counts.

    An answer may call the exercises in `needs`, which the student writes, and those in `given`,
    which the lesson has left out. `others` has them all.
    """

    name: str
    written: Any
    cases: Callable[[np.random.Generator], Cases]
    same: Comparison | None
    hints: list[str]
    explanation: str
    call: str = ""
    needs: list[str] = field(default_factory=list)
    ruled_out: list[str] = field(default_factory=list)
    given: list[str] = field(default_factory=list)
    listed: dict[str, Mistake] = field(default_factory=dict)
    harmless_mutants: dict[str, str] = field(default_factory=dict)
    is_replaced: bool = False
    others: dict[str, "Exercise"] = field(default_factory=dict, repr=False, compare=False)

    def mistake(self, sentence: str) -> Callable[[Answer], Answer]:
        """Decorate a wrong function or class. Whoever matches its output is told `sentence`."""

        def register(answer: Any) -> Any:
            self.add_mistake(answer.__name__, Mistake(sentence, answer))
            return answer

        return register

    def wrong_value(self, name: str, sentence: str, value: Any) -> None:
        """A known mistake of an exercise whose answer is a value."""
        self.add_mistake(name, Mistake(sentence, value))

    def add_mistake(self, name: str, mistake: Mistake) -> None:
        if name in self.listed:
            raise ValueError(f"{self.name} has two mistakes called {name}")
        self.listed[name] = mistake

    def harmless(self, reason: str, *mutants: str) -> None:
        """Tell `bayeslab audit` that these mutants, written as it shows them, are right answers."""
        self.harmless_mutants |= dict.fromkeys(mutants, reason)

    @property
    def is_fixed(self) -> bool:
        return self.call == self.name

    @property
    def may_call(self) -> dict[str, "Exercise"]:
        return {name: self.others[name] for name in [*self.needs, *self.given]}

    @cached_property
    def code(self) -> str:
        """The worked answer: the reference as a cell, in a notebook that has what it may call."""
        return standalone(self.written, self.name, self.may_call)

    @cached_property
    def follows(self) -> bool:
        """Whether what is written calls an earlier reference that this lesson has changed."""
        return any(
            need.is_replaced
            or need.follows
            or (is_published(self.written) and not is_published(need.written))
            for need in self.may_call.values()
        )

    @cached_property
    def reference(self) -> Any:
        return self.run(self.code) if self.follows else self.written

    def edited_code(self, edits: Sequence[str]) -> str:
        """The worked answer after these edits, which may bring in names from checks.py."""
        declared_in = Path(inspect.getfile(self.cases))
        return with_helpers(edited(self.code, edits), declared_in, self.may_call)

    def run(self, code: str) -> Any:
        """What a cell defines as the answer, where all that it may call is right."""
        namespace = self.right_namespace()
        exec(compile(code, f"<{self.name}>", "exec"), namespace)
        return namespace[self.name]

    def right_namespace(self) -> dict[str, Any]:
        return {"np": np, "pd": pd} | {n: need.reference for n, need in self.may_call.items()}

    @property
    def mistakes(self) -> dict[str, Mistake]:
        """Those that are listed, each with its answer, less the `unfit` ones."""
        return {name: m for name, m in self._made.items() if isinstance(m, Mistake)}

    @property
    def unfit(self) -> dict[str, DoesNotFit]:
        """Mistakes that edit another reference. They change no mark, so they stop no grading."""
        return {name: m for name, m in self._made.items() if isinstance(m, DoesNotFit)}

    @cached_property
    def _made(self) -> dict[str, Mistake | DoesNotFit]:
        made: dict[str, Mistake | DoesNotFit] = dict(self.listed)
        for name, mistake in self.listed.items():
            try:
                if mistake.edits:
                    answer = self.run(self.edited_code(mistake.edits))
                    made[name] = Mistake(mistake.sentence, answer, mistake.edits)
            except DoesNotFit as reason:
                made[name] = reason
            except (SyntaxError, ValueError) as error:
                raise ValueError(f"The mistake {name} of {self.name}: {error}") from error
        return made

    def draw(self, seed: int) -> Check:
        """The check on the inputs that `seed` gives. Other exercises do not affect them."""
        rng = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        same = self.same.for_hidden_cases() if self.same and seed != PUBLIC_SEED else self.same
        cases = [case for _ in range(same.tries if same else 1) for case in self.cases(rng)]
        call, mistakes = self._call_on(cases), self.mistakes
        inputs = [encode(case.inputs) for case in cases]

        def outcomes(answer: Any) -> list[Outcome]:
            return probe({self.name: answer}, self.name, call, inputs)

        right = [self._output(*pair) for pair in zip(cases, outcomes(self.reference))]
        same = same or default_for(right, Close())
        wrong = {name: outcomes(mistake.answer) for name, mistake in mistakes.items()}
        examples = []
        for i, case in enumerate(cases):
            gave = {name: decode(o[i]["value"]) for name, o in wrong.items() if "value" in o[i]}
            outputs = {name: encode(same.keep(value)) for name, value in gave.items()}
            expected = same.keep(right[i]) if case.expected is None else case.expected
            examples.append(Example(case.label, inputs[i], encode(expected), outputs))
        sentences = {name: mistake.sentence for name, mistake in mistakes.items()}
        return Check(
            self.name, call, same, self.hints, self.needs, sentences, examples, self.ruled_out
        )

    def _call_on(self, cases: list[Case]) -> str:
        if not cases:
            raise ValueError(f"{self.name} has no cases. Its function must `yield Case(...)`")
        form = "{}(ax, {})\ndrawing(ax)" if isinstance(self.same, Drawing) else "{}({})"
        call = self.call or form.format(self.name, ", ".join(cases[0].inputs))
        used = {node.id for node in ast.walk(ast.parse(call)) if isinstance(node, ast.Name)}
        for case in cases:
            if extra := set(case.inputs) - used - set(cases[0].inputs):
                raise ValueError(
                    f"The case {case.label!r} of {self.name} has the input {min(extra)}, which "
                    f"the first case lacks, so `{call}` would not use it"
                )
        return call

    def _output(self, case: Case, outcome: Outcome) -> Any:
        if "value" not in outcome:
            problem = f"{outcome['error']}: {outcome['message']}"
            raise ValueError(f"The reference of {self.name} fails on {case.label!r}: {problem}")
        return decode(outcome["value"])
