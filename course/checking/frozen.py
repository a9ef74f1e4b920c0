"""A check as plain data: inputs with the outputs of the reference and of each known mistake.

The public ones are stored for students, so that checks work with no solutions installed.
"""

import base64
import json
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from course.checking.comparisons.base import Comparison, restore, store
from course.checking.comparisons.unjudged import Unjudged
from course.checking.plain import decode

FORMAT = 2
BUNDLED = Path(__file__).parent.parent / "lessons"


@dataclass(frozen=True)
class Example:
    """One call. All values are encoded. A mistake that raises an error has no output."""

    label: str
    inputs: Any
    output: Any
    mistake_outputs: dict[str, Any]

    @cached_property
    def expected(self) -> Any:
        return decode(self.output)

    @cached_property
    def mistaken(self) -> dict[str, Any]:
        return {name: decode(output) for name, output in self.mistake_outputs.items()}


@dataclass(frozen=True)
class Check:
    name: str
    call: str
    same: Comparison
    hints: list[str]
    needs: list[str]
    sentences: dict[str, str]
    examples: list[Example]
    ruled_out: list[str] = field(default_factory=list)
    # The numbers that right answers reach on the way. See course/diagnosis/steps.py.
    steps: str = ""
    # False in an exam, where a failure is shown but not explained.
    diagnoses: bool = True

    @property
    def is_fixed(self) -> bool:
        """Whether the answer is one value, which no message may give away."""
        return self.call == self.name

    @property
    def is_judged(self) -> bool:
        """In an exam, a pencil answer is only noted."""
        return not isinstance(self.same, Unjudged)


@dataclass(frozen=True)
class FrozenLesson:
    name: str
    title: str
    checks: dict[str, Check]
    questions: list[str] = field(default_factory=list)
    fingerprint: str = ""
    # The notebook's cells as they were handed out, packed. See `pack_cells`.
    handed_out: str = ""

    def dumps(self) -> str:
        checks = [
            vars(check) | {"same": store(check.same), "examples": _obscure(check.examples)}
            for check in self.checks.values()
        ]
        return json.dumps({"format": FORMAT, **vars(self), "checks": checks}, indent=1) + "\n"

    @classmethod
    def read(cls, path: Path) -> "FrozenLesson":
        return cls.loads(path.read_bytes(), path.name)

    @classmethod
    def loads(cls, content: bytes, file: str) -> "FrozenLesson":
        stored = json.loads(content)
        if stored.pop("format") > FORMAT:
            raise ValueError(f"{file} was built by a newer bayeslab. Please upgrade.")
        checks = [
            Check(**each | {"same": restore(each["same"]), "examples": _uncover(each["examples"])})
            for each in stored["checks"]
        ]
        return cls(**stored | {"checks": {check.name: check for check in checks}})


def file_name(lesson: str) -> str:
    return f"{lesson}.checks.json"


def locate(lesson: str) -> Path:
    """An instructor's own build sits beside the notebook, and comes before the bundled one."""
    for folder in (Path.cwd(), BUNDLED):
        if (path := folder / file_name(lesson)).is_file():
            return path
    raise FileNotFoundError(f"{file_name(lesson)} is neither beside the notebook nor in course/.")


def _obscure(examples: list[Example]) -> str:
    """Keeps a fixed answer from being read by accident. It is no secret from someone who digs."""
    rows = [[e.label, e.inputs, e.output, e.mistake_outputs] for e in examples]
    return base64.b64encode(zlib.compress(json.dumps(rows).encode())).decode()


def _uncover(text: str) -> list[Example]:
    return [Example(*row) for row in json.loads(zlib.decompress(base64.b64decode(text)))]
