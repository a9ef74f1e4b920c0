"""The public examples of an exercise, with the hidden ones that a grader draws."""

from dataclasses import dataclass

from course.checking.frozen import Check
from course.checking.lesson import PUBLIC_SEED, Exercise


@dataclass(frozen=True)
class FullCheck:
    """`spare` cases decide no mark. They supply a failing input that is safe to show."""

    public: Check
    hidden: Check
    spare: Check

    @classmethod
    def draw(cls, exercise: Exercise, seed: int) -> "FullCheck":
        return cls(exercise.draw(PUBLIC_SEED), exercise.draw(seed), exercise.draw(seed + 1))
