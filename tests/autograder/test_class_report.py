"""The class report, on a class of model-written solutions, five of them disguised copies."""

import json
import random
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, strategies as st

from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.reports.similarity.fingerprints import fingerprints, shaded
from autograder.reports.similarity.leads import find_leads
from course.answers import worked_answers
from tests.courses import bayeslab, hand_in, lesson_answered, table

pytestmark = pytest.mark.xdist_group("class report")
SET = json.loads(Path(__file__).with_name("independent_solutions.json").read_bytes())
LESSON = SET["lesson"]


def report(course):
    return BeautifulSoup((course / "grades" / f"{LESSON}.html").read_bytes(), "html.parser")


def leads(course):
    return [
        {a.text for a in lead.select("a")} for lead in report(course).select(".alike > summary")
    ]


def hand_in_answers(course, student, answers):
    questions = LessonSource(course, LESSON).questions
    named = {f"q{number}": name for number, name in enumerate(questions, 1)}
    cells = {named.get(name, f"{name}_answer"): text for name, text in answers.items()}
    hand_in(course.root, student, lesson_answered(course.root, LESSON, **cells), LESSON)


def test_copies_are_the_top_pairs_and_nobody_else_is_flagged(tmp_path):
    course = init_course(tmp_path, [LESSON])
    for student in SET["solutions"].keys() - SET["copies"].keys():
        hand_in_answers(course, student, SET["solutions"][student])
    bayeslab("grade", LESSON, cwd=tmp_path)
    before = table(tmp_path, LESSON)
    assert leads(tmp_path) == []

    for student in SET["copies"]:
        hand_in_answers(course, student, SET["solutions"][student])
    published = {name: a["code"] for name, a in worked_answers(LESSON).items() if "code" in a}
    hand_in_answers(
        course, "revealed", SET["solutions"]["s01"] | published | {"q1": "?", "q2": "?"}
    )
    bayeslab("grade", LESSON, cwd=tmp_path)
    *pairs, last = leads(tmp_path)
    assert sorted(map(sorted, pairs)) == sorted(map(sorted, SET["copies"].items()))
    assert last == {"revealed"} and report(tmp_path).select(".alike .pair mark")
    assert before.items() <= table(tmp_path, LESSON).items()


def texts(student):
    return {(name, name[1:] not in "123"): text for name, text in SET["solutions"][student].items()}


def test_what_many_wrote_and_what_was_given_count_for_nothing():
    own = {f"s{n:02}": texts(f"s{n:02}") for n in range(1, 31)}
    assert len(find_leads(own | {"twin": own["s01"]}, [], []).pairs) == 1
    assert not find_leads(own | dict.fromkeys("abcdefgh", own["s01"]), [], []).pairs
    starter = [(text, is_code) for (_, is_code), text in own["s01"].items()]
    assert not find_leads(own | {"twin": own["s01"]}, starter, []).pairs


@given(st.integers())
def test_names_comments_and_layout_hide_nothing(seed):
    code = "def f(rows, w):\n    total = np.sum(rows * w, axis=0)\n    return total / len(rows) + w"
    draw = random.Random(seed)
    names = dict(zip(["rows", "w", "total"], draw.sample(["a", "data", "Ω", "x1", "res_"], 3)))
    disguised = re.sub(r"\b(rows|w|total)\b", lambda found: names[found[0]], code)
    disguised = re.sub(", ", lambda _: draw.choice([",", ",  # mine\n  ", " , "]), disguised)
    disguised = disguised.replace(":\n", ':\n    """A "new" # docstring."""\n')
    assert fingerprints(disguised, True) == fingerprints(code, True) != frozenset()


@given(st.text("ab \n#'\".1(=", max_size=60), st.booleans())
def test_shading_loses_no_text(text, is_code):
    pieces = shaded(text, is_code, set(sorted(fingerprints(text, is_code))[::2]))
    assert "".join(piece for piece, _ in pieces) == text
