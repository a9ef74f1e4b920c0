"""The words in which a lesson's checks.py declares its exercises."""

import importlib.util
import sys
import textwrap
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from course.checking.comparisons import Close, Comparison
from course.checking.frozen import Check, Example
from course.checking.plain import decode, encode
from course.checking.probe import Outcome, probe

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
    sentence: str
    answer: Any


@dataclass
class Exercise:
    name: str
    reference: Any
    cases: Callable[[np.random.Generator], Cases]
    same: Comparison
    hints: list[str]
    explanation: str
    call: str = ""
    needs: list[str] = field(default_factory=list)
    ruled_out: list[str] = field(default_factory=list)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    harmless_mutants: dict[str, str] = field(default_factory=dict)

    def mistake(self, sentence: str) -> Callable[[Answer], Answer]:
        """Decorate a wrong function or class. Whoever matches its output is told `sentence`."""

        def register(answer: Any) -> Any:
            self.wrong_value(answer.__name__, sentence, answer)
            return answer

        return register

    def wrong_value(self, name: str, sentence: str, value: Any) -> None:
        """A known mistake of an exercise whose answer is a value."""
        if name in self.mistakes:
            raise ValueError(f"{self.name} has two mistakes called {name}")
        self.mistakes[name] = Mistake(sentence, value)

    def harmless(self, reason: str, *mutants: str) -> None:
        """Tell `bayeslab audit` that these mutants, written as it shows them, are right answers."""
        self.harmless_mutants |= dict.fromkeys(mutants, reason)

    @property
    def is_fixed(self) -> bool:
        return self.call == self.name

    def draw(self, seed: int) -> Check:
        """The check on the inputs that `seed` gives. Other exercises do not affect them."""
        cases = list(self.cases(np.random.default_rng([seed, zlib.crc32(self.name.encode())])))
        call = self.call or f"{self.name}({', '.join(cases[0].inputs)})"
        inputs = [encode(case.inputs) for case in cases]

        def outcomes(answer: Any) -> list[Outcome]:
            return probe({self.name: answer}, self.name, call, inputs)

        wrong = {name: outcomes(mistake.answer) for name, mistake in self.mistakes.items()}
        examples = []
        for i, (case, right) in enumerate(zip(cases, outcomes(self.reference))):
            if "value" not in right:
                problem = f"{right['error']}: {right['message']}"
                raise ValueError(f"The reference of {self.name} fails on {case.label!r}: {problem}")
            outputs = {name: self._keep(o[i]) for name, o in wrong.items() if "value" in o[i]}
            expected = self._keep(right) if case.expected is None else encode(case.expected)
            examples.append(Example(case.label, inputs[i], expected, outputs))
        sentences = {name: mistake.sentence for name, mistake in self.mistakes.items()}
        return Check(
            self.name, call, self.same, self.hints, self.needs, sentences, examples, self.ruled_out
        )

    def _keep(self, outcome: Outcome) -> Any:
        return encode(self.same.keep(decode(outcome["value"])))


class Lesson:
    """A checks.py makes one, called `lesson`, and declares its exercises on it in order."""

    def __init__(self) -> None:
        self.exercises: dict[str, Exercise] = {}

    def exercise(
        self,
        reference: Callable[..., Any],
        *,
        hints: list[str],
        explanation: str,
        same: Comparison | None = None,
        call: str = "",
        needs: Sequence[str] = (),
        rules_out: Sequence[str] = (),
    ) -> Callable[[Callable[[np.random.Generator], Cases]], Exercise]:
        """Decorate a generator of cases, to declare the exercise named after `reference`.

        `call` is the code that is run on a case: by default, the function on the case's inputs.
        `needs` names the earlier exercises that an answer may call.
        """

        def register(cases: Callable[[np.random.Generator], Cases]) -> Exercise:
            name, code = reference.__name__, textwrap.dedent(call).strip()
            judged = same or Close()
            return self._add(
                Exercise(
                    name,
                    reference,
                    cases,
                    judged,
                    hints,
                    explanation,
                    code,
                    list(needs),
                    list(rules_out),
                )
            )

        return register

    def value(
        self, name: str, value: Any, *, hints: list[str], explanation: str, same: Comparison
    ) -> Exercise:
        """Declare an exercise in which the student sets the variable `name` to a fixed value."""
        return self._add(
            Exercise(name, value, lambda rng: iter([Case("")]), same, hints, explanation, name)
        )

    def _add(self, exercise: Exercise) -> Exercise:
        if exercise.name in self.exercises:
            raise ValueError(f"Two exercises are called {exercise.name}")
        if unknown := set(exercise.needs) - set(self.exercises):
            raise ValueError(f"{exercise.name} needs {min(unknown)}, which is no earlier exercise")
        self.exercises[exercise.name] = exercise
        return exercise


def load(path: Path) -> Lesson:
    """Run a checks.py as it stands on disk, and leave no bytecode beside it."""
    name = f"checks_of_{path.parent.name}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module.lesson
