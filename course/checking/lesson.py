"""The words in which a lesson's checks.py declares its exercises."""

import dataclasses
import importlib.util
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from course.checking.comparisons import Close, Comparison
from course.checking.comparisons.default import default_for
from course.checking.exercise import (
    PUBLIC_SEED as PUBLIC_SEED,
    Case as Case,
    Cases as Cases,
    Exercise as Exercise,
    Mistake,
)
from course.checking.notes import Note, read_notes
from course.references.edits import edited
from course.references.inline import is_published, standalone

Reference = TypeVar("Reference", bound=Callable[..., Any])
THREE_DIGITS = Close(rtol=5e-3)


class Lesson:
    """A checks.py makes one, called `lesson`, and declares its exercises on it in order."""

    def __init__(self) -> None:
        self.exercises: dict[str, Exercise] = {}
        # The top-level names of checks.py.
        self.names: dict[str, Any] = {}
        self.replacements: dict[str, dict[str, Any]] = {}

    def exercise(
        self,
        reference: Callable[..., Any],
        *,
        hints: Sequence[str] = (),
        explanation: str = "",
        same: Comparison | None = None,
        call: str = "",
        needs: Sequence[str] = (),
        rules_out: Sequence[str] = (),
    ) -> Callable[[Callable[[np.random.Generator], Cases]], Exercise]:
        """Decorate a generator of cases, to declare the exercise named after `reference`.

        `call` is the code that is run on a case: by default, the function on the case's inputs.
        `needs` names the earlier exercises that an answer may call. The generator's docstring may
        add hints, the explanation, mistakes and harmless mutants.
        """

        def register(cases: Callable[[np.random.Generator], Cases]) -> Exercise:
            exercise = Exercise(
                name=reference.__name__,
                written=reference,
                cases=cases,
                same=same,
                hints=list(hints),
                explanation=explanation,
                call=textwrap.dedent(call).strip(),
                needs=list(needs),
                ruled_out=list(rules_out),
            )
            for note in read_notes(cases.__doc__ or ""):
                _take(note, exercise)
            return self._add(exercise)

        return register

    def value(
        self,
        name: str,
        value: Any,
        *,
        hints: Sequence[str] = (),
        explanation: str = "",
        same: Comparison | None = None,
    ) -> Exercise:
        """Declare an exercise in which the student sets the variable `name` to a fixed value."""
        entries = np.asarray(value, object).flat
        are_counts = all(isinstance(entry, int | np.integer) for entry in entries)
        same = same or default_for([value], Close() if are_counts else THREE_DIGITS)
        return self._add(
            Exercise(name, value, lambda rng: iter([Case("")]), same, [*hints], explanation, name)
        )

    def pencil(self, same: Comparison | None = None) -> Callable[[Callable[[], Any]], Exercise]:
        """Decorate a function that works a `value` out. Its docstring is as an exercise's."""

        def register(work_out: Callable[[], Any]) -> Exercise:
            name, known = work_out.__name__, work_out.__globals__
            exercise = self.value(name, work_out(), same=same)
            for note in read_notes(work_out.__doc__ or ""):
                _take(note, exercise)
            for wrong, mistake in exercise.listed.items():
                scope = dict(known)
                exec(edited(standalone(work_out, name, known), mistake.edits), scope)
                exercise.listed[wrong] = Mistake(mistake.sentence, scope[name]())
            return exercise

        return register

    def replace(
        self, reference: Reference, *, hints: Sequence[str] = (), explanation: str = ""
    ) -> Reference:
        """Give the exercise of the same name this reference. It keeps its cases.

        Its hints, explanation and mistakes were about the old reference, and go with it.
        """
        self.replacements[reference.__name__] = {
            "written": reference,
            "is_replaced": True,
            "hints": list(hints),
            "explanation": explanation,
            "listed": {},
            "harmless_mutants": {},
        }
        return reference

    def complete(self, borrowed: Iterable[Exercise] = ()) -> None:
        """Once checks.py has run: add other lessons' exercises, and make the replacements."""
        own, borrowed = dict(self.exercises), list(borrowed)
        self.exercises.clear()
        for exercise in borrowed:
            self._add(dataclasses.replace(exercise))
        for exercise in borrowed:
            self._add_needs(exercise, own)
        for name, exercise in own.items():
            if unknown := set(exercise.needs) - set(self.exercises):
                raise ValueError(f"{name} needs {min(unknown)}, which is no earlier exercise")
            self._add(exercise)
        for name, changes in self.replacements.items():
            if name not in self.exercises or self.exercises[name].is_fixed:
                raise ValueError(f"No exercise has a function called {name} to replace")
            self.exercises[name] = dataclasses.replace(self.exercises[name], **changes)
        for name, exercise in self.exercises.items():
            self._require_in_use(self.names.get(name), exercise)

    def _require_in_use(self, namesake: Any, exercise: Exercise) -> None:
        """Marks would go by the old reference while its author believes in the new one."""
        is_new = getattr(namesake, "__module__", None) == self.names.get("__name__", "")
        is_mistake = any(exercise.name in each.listed for each in self.exercises.values())
        if is_new and not is_mistake and is_published(exercise.written):
            raise ValueError(
                f"{exercise.name} is defined here, but its exercise has another reference. "
                "Put `@lesson.replace` on the line above its `def`"
            )

    def defines(self, exercise: Exercise) -> bool:
        """Whether its reference is in this checks.py, or imported there from the author's code."""
        return exercise.written is self.names.get(exercise.name) and not is_published(
            exercise.written
        )

    def keeping(self, names: Sequence[str]) -> dict[str, Exercise]:
        """These exercises, in this order. What they need of the rest is given to students."""
        kept = {}
        for name in names:
            called = self._called_by(self.exercises[name], names)
            if late := [need for need in called if need in names and need not in kept]:
                raise ValueError(f"{name} needs {late[0]}, which must come before it in the master")
            kept[name] = dataclasses.replace(
                self.exercises[name],
                needs=[need for need in called if need in names],
                given=[need for need in called if need not in names],
            )
        return kept

    def _called_by(self, exercise: Exercise, kept: Sequence[str]) -> list[str]:
        """Its needs, and what those that are given need in turn."""
        called = []
        for name in exercise.needs:
            called += [] if name in kept else self._called_by(self.exercises[name], kept)
            called.append(name)
        return list(dict.fromkeys(called))

    def _add_needs(self, borrowed: Exercise, own: dict[str, Exercise]) -> None:
        for name, need in borrowed.may_call.items():
            if name not in self.exercises and name not in own:
                self._add(dataclasses.replace(need))
                self._add_needs(need, own)

    def _add(self, exercise: Exercise) -> Exercise:
        if exercise.name in self.exercises:
            raise ValueError(f"Two exercises are called {exercise.name}")
        exercise.others = self.exercises
        self.exercises[exercise.name] = exercise
        return exercise


def _take(note: Note, exercise: Exercise) -> None:
    match note:
        case Note(kind="Hint"):
            exercise.hints.append(note.text)
        case Note(kind="Explanation"):
            exercise.explanation = note.text
        case Note(kind="Harmless") if note.edits and note.sentence:
            exercise.harmless(note.sentence, *note.edits)
        case Note(kind="Mistake") if note.name and note.edits and note.sentence:
            exercise.add_mistake(note.name, Mistake(note.sentence, edits=tuple(note.edits)))
        case _:
            raise ValueError(
                f"{note.kind} {note.name or note.text[:40]} of {exercise.name} needs an edit, such "
                "as `old -> new`, and under it a sentence. A mistake needs a name as well"
            )


def load(path: Path, borrowed: Iterable[Exercise] = ()) -> Lesson:
    """Run a checks.py as it stands on disk, and leave no bytecode beside it."""
    name = f"checks_of_{path.parent.name}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    module.lesson.names = vars(module)
    module.lesson.complete(borrowed)
    return module.lesson
