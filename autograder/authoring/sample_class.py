"""Submissions that all differ, mixed from right answers, known mistakes and blanks."""

import json
import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import mistaken_answer, reference_answers, right_answers

SENTENCES = Path(__file__).with_name("sample_answers.toml")
LABEL = "*A model-written sample answer.*"


@dataclass(frozen=True)
class Sample:
    """`wrong` has each exercise that was not answered rightly, with its mistake, or "" if blank."""

    student: str
    notebook: bytes
    wrong: dict[str, str]


def sample_class(source: LessonSource, size: int, seed: int = 0) -> Iterator[Sample]:
    rng, reference = random.Random(seed), reference_answers(source)
    others = list(right_answers(source).values())
    sentences = tomllib.loads(SENTENCES.read_text(encoding="utf-8")).get(source.name, {})
    release = source.release_path.read_bytes()
    for number in range(1, size + 1):
        student, skill = f"sample-{number:0{len(str(size))}}", rng.uniform(0.55, 1.05)
        answers, wrong = {}, {}
        for name, exercise in source.exercises.items():
            luck, cell = rng.random(), f"{name}_answer"
            if luck < skill or not exercise.mistakes:
                answers[cell] = rng.choice(
                    [reference[cell], *(o[name] for o in others if name in o)]
                )
            elif luck < 0.94:
                # Some mistakes are commoner than others, as in a real class.
                weights = [1 / rank**2 for rank in range(1, len(exercise.mistakes) + 1)]
                (wrong[name],) = rng.choices(list(exercise.mistakes), weights)
                answers[cell] = mistaken_answer(source, name, wrong[name])
            else:
                wrong[name] = ""
        answers = {cell: f"# Written for {student}\n{code}" for cell, code in answers.items()}
        for name in source.questions:
            if (luck := rng.random()) < 0.9:
                parts = sentences.get(name) or _parts_of(reference[name])
                answers[name] = _written(parts, skill, random.Random(luck))
        notebook = json.loads(release)
        for cell_ in notebook["cells"]:
            cell_["source"] = answers.get(cell_["id"], cell_["source"])
        notebook["cells"][0]["source"] = f"*{student}, a sample.*\n\n" + "".join(
            notebook["cells"][0]["source"]
        )
        yield Sample(student, json.dumps(notebook, indent=1).encode(), wrong)


def _parts_of(model_answer: str) -> list[dict[str, list[str]]]:
    """Where no sentences were written for the question, a weak answer leaves some out."""
    return [{"right": [each], "weak": [""]} for each in re.split(r"(?<=\.)\s+", model_answer)]


def _written(parts: list[dict[str, list[str]]], skill: float, rng: random.Random) -> str:
    chosen = [rng.choice(part["right" if rng.random() < skill - 0.2 else "weak"]) for part in parts]
    return f"{' '.join(filter(None, chosen))}\n\n{LABEL}"
