"""The interface of a comparison, and how one is stored with a lesson's public examples."""

import dataclasses
import importlib
from abc import ABC, abstractmethod
from typing import Any


class Mismatch(Exception):
    """Why an answer differs. `wanted` is kept apart because a fixed answer must not show it."""

    def __init__(self, problem: str, wanted: str = "") -> None:
        super().__init__(problem)
        self.problem, self.wanted = problem, wanted

    def within(self, part: str) -> "Mismatch":
        return Mismatch(f"in {part}, {self.problem}", self.wanted)


@dataclasses.dataclass(frozen=True)
class Comparison(ABC):
    """Subclasses are frozen dataclasses of JSON values and other comparisons."""

    # The cases are drawn this many times over, and an answer need pass only one of the draws.
    tries = 1

    @abstractmethod
    def require(self, got: Any, expected: Any) -> None:
        """Raise Mismatch unless `got`, which may be any plain value, means `expected`.

        `expected` comes from the reference or from a known mistake, so it may hold NaN.
        """

    def keep(self, expected: Any) -> Any:
        """What to store of an expected value. Override it to summarise a large one."""
        return expected

    def for_hidden_cases(self) -> "Comparison":
        """Override it where an answer that passes the public cases can miss others by chance."""
        return self

    def mismatch(self, got: Any, expected: Any) -> Mismatch | None:
        try:
            self.require(got, expected)
        except Mismatch as found:
            return found
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            return Mismatch("it does not have the form that the exercise asks for")
        return None


def store(value: Any) -> Any:
    if isinstance(value, Comparison):
        module = type(value).__module__.rpartition(".")[2]
        if type(value).__module__ != f"{__package__}.{module}":
            raise ValueError(f"{type(value).__name__} is not a comparison that students have")
        fields = {f.name: store(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return {"comparison": f"{module}.{type(value).__name__}", **fields}
    if isinstance(value, dict):
        return {key: store(item) for key, item in value.items()}
    return value


def restore(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    fields = {key: restore(item) for key, item in stored.items()}
    if "comparison" not in fields:
        return fields
    module, _, name = fields.pop("comparison").partition(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), name)(**fields)
