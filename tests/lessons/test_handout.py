"""The handout works without bayeslab, and gives nothing away."""

import json
import re
import zipfile

import numpy as np
import pytest

from autograder.authoring.walkthrough import mistaken_answer, reference_answers
from autograder.model.course import BUNDLED
from tests.courses import bayeslab
from tests.learner import play


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    bayeslab("handout", "--course", BUNDLED, "-o", folder / "handout.zip")
    zipfile.ZipFile(folder / "handout.zip").extractall(folder / "unzipped")
    return folder / "unzipped"


def test_checks_hints_and_progress_work(handout, lesson):
    name = list(lesson.exercises)[1]
    mistake, known = next(iter(lesson.exercises[name].mistakes.items()))
    cells = json.loads((handout / f"{lesson.name}.ipynb").read_bytes())["cells"]
    first = "".join(next(cell["source"] for cell in cells if cell["cell_type"] == "code"))
    stub = "".join(next(cell["source"] for cell in cells if cell["id"] == f"{name}_answer"))
    right = [reference_answers(lesson)[f"{each}_answer"] for each in lesson.exercises]
    needs = "\n".join(
        reference_answers(lesson)[f"{n}_answer"] for n in lesson.exercises[name].needs
    )
    check = f"check({name!r})"
    wrong = needs + "\n" + mistaken_answer(lesson, name, mistake)
    everything = "\n".join([*right, *(f"check({each!r})" for each in lesson.exercises)])
    said = play(
        handout,
        [
            first,
            stub,
            check,
            wrong,
            check,
            f"hint({name!r})",
            f"reveal({name!r})",
            everything,
            "progress()",
        ],
    )
    assert said[0] == ""
    assert "Not attempted yet" in said[2] and len(said[2]) < 200
    assert (
        " ".join(known.sentence.split()) in said[4].replace("- ", "-")
        or known.sentence[:30] in said[4]
    )
    assert "Hint 1 of" in said[5]
    assert "answers are not included" in said[6]
    assert f"{len(right)} of {len(right)} solved" in said[8]


def test_no_answer_is_in_the_handout_or_the_release(handout, lesson):
    files = [*handout.rglob("*"), *(BUNDLED / "release").rglob("*")]
    assert not [f for f in files if f.name in ("checks.py", "answers.py", "seed", "right_answers")]
    texts = [
        f.read_text(encoding="utf-8")
        for f in files
        if f.suffix in (".py", ".ipynb", ".json", ".md")
    ]
    everything = re.sub(r"\s|\\n|\",", "", "".join(texts)).replace("\\", "").replace('"', "")
    assert "BEGINSOLUTION" not in everything and "HIDDENTESTS" not in everything
    assert "**Rubric**" not in everything
    for cell, answer in reference_answers(lesson).items():
        ending = re.sub(r"\s", "", answer).replace("\\", "").replace('"', "")[-70:]
        assert ending not in everything, cell
    for exercise in lesson.exercises.values():
        if exercise.is_fixed:
            digits = [f"{value:.5f}"[:6] for value in np.ravel(exercise.reference)[:2]]
            assert not re.search(r"\d*,".join(map(re.escape, digits)), everything)
