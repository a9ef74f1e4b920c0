"""A small graded class with a rubric, for the tests of marking."""

import base64
import io

from PIL import Image

from tests.courses import (
    answered,
    bayeslab,
    cell,
    hand_in,
    index_of,
    plain_course,
    plain_master,
    released,
    write,
)

WHY, SQUARE = "ps1/why", "ps1/square"
RUBRIC = "\n\n**Rubric**\n\n- 2 points: names the rule\n  of signs.\n- 1 point: covers $x = 0$."
FOR_LEARNERS = "\n\n*For `reveal`, this question is called `why`.*"
WRITTEN = {
    "s1": "Like signs multiply to plus.",
    "s2": "It is an area, so it is not negative.",
    "s3": "Like signs multiply to plus, and zero gives zero.",
}
DOUBLED = "def square(x):\n    return 2 * x"


def picture(kind="png"):
    content = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(content, kind)
    return content.getvalue()


def shown_picture():
    data = {"image/png": base64.b64encode(picture()).decode(), "text/plain": "A figure"}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def master(rubric=RUBRIC):
    notebook = plain_master()
    notebook.cells[index_of(notebook, "why")].source += rubric
    notebook.cells[index_of(notebook, "why") - 1].source += FOR_LEARNERS
    shown = cell("print('The square of 3 is', square(3))", "shown", locked=True)
    notebook.cells.insert(index_of(notebook, "why") - 1, shown)
    return notebook


def submission(**answers):
    right = answered()
    given = {
        name: right.cells[index_of(right, name)].source
        for name in ("square_answer", "total_answer", "credit_answer")
    }
    return answered(released(master()), **given | answers)


def graded_class(folder):
    """s1 and s2 have the same wrong `square`, s4 wrote no answer, and s5's file is cut short."""
    course = plain_course(folder, master=master())
    for student, why in WRITTEN.items():
        wrong = {"square_answer": DOUBLED} if student != "s3" else {}
        hand_in(course, student, submission(why=why, **wrong))
    hand_in(course, "s4", submission())
    write(course / "submitted" / "s5" / "ps1" / "ps1.ipynb", '{"cells": [')
    bayeslab("grade", "ps1", cwd=course)
    return course
