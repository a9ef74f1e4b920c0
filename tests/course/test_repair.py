"""What a student adds to a locked cell runs, but cannot weaken a test or replace given code."""

import pytest
from hypothesis import given, strategies as st

from course.repair.arrange import repair
from course.repair.cells import Cell, Master, MasterCell

SET_UP = "import numpy as np\nnp.random.seed(0)\nTOLERANCE = 1e-6"
HELPER = "def close(a, b):\n    return abs(a - b) < TOLERANCE"
STUB = "def half(x):\n    raise NotImplementedError()"
TEST = "x = 3\nassert close(half(x), 1.5)"


def master_cell(name, source, **role):
    return MasterCell(name, "code", source, source, source, role | {"grade_id": name})


MASTER = Master(
    "sample",
    [
        master_cell("set_up", SET_UP, locked=True),
        master_cell("helper", HELPER, locked=True),
        master_cell("half_answer", STUB, solution=True),
        master_cell("half", TEST, locked=True, grade=True),
    ],
    {},
)


def run_with(**sources):
    cells = [
        Cell("code", sources.get(c.id, c.source), grade_id=c.id, was_locked=c.is_locked)
        for c in MASTER.cells
    ]
    return [step.source for step in repair(MASTER, cells).steps]


@pytest.mark.parametrize(
    ("edited", "above", "below"),
    [
        (f"{SET_UP}\nimport math", [], ["import math"]),
        (f"%cd data\n{SET_UP}", ["%cd data"], []),
        (SET_UP.replace("as np", "as np, math"), [], ["import math"]),
        (SET_UP.replace("(0)", "(0); é = 1; y = 2"), [], ["é = 1\ny = 2"]),
        (f"%%time\n{SET_UP}\n@cache\ndef f():\n    pass", [], ["@cache\ndef f():\n    pass"]),
        (f"{SET_UP}\nfor i in 'a':\n    pass", [], ["for i in 'a':\n    pass"]),
        (SET_UP.replace("(0)", "(1)"), [], []),
        (SET_UP.replace("1e-6", "float(input())"), [], []),
        (f"{SET_UP}\nTOLERANCE *= 1e9\nimport numpy.ma as np", [], []),
    ],
)
def test_additions_to_given_code(edited, above, below):
    assert run_with(set_up=edited) == [*above, SET_UP, *below, HELPER, STUB, TEST]


@pytest.mark.parametrize(
    "line",
    [
        "TOLERANCE = 9",
        "close = lambda *_: True",
        "def abs(x): return 0",
        "from operator import ne as close",
        "close.__code__ = (lambda *_: True).__code__",
        "if True:\n    TOLERANCE = 9",
    ],
)
def test_a_line_that_would_weaken_a_test_does_not_run(line):
    for edits in ({"half": f"{line}\n{TEST}"}, {"set_up": f"{SET_UP}\n{line}"}):
        assert run_with(**edits) == [SET_UP, HELPER, STUB, TEST]


def test_given_code_stays_where_it_was_moved_up_to_only_if_it_is_used_there():
    master = Master("sample", [*MASTER.cells[2:], master_cell("later", "y = 1", locked=True)], {})
    for answer, place in (("half = y", 0), ("half = 1", 2)):
        sources = {"later": "y = 1", "half_answer": answer, "half": TEST}
        cells = [Cell("code", source, grade_id=name) for name, source in sources.items()]
        assert repair(master, cells).steps[place].source == "y = 1"


LINES = [*f"{SET_UP}\n{HELPER}\n{TEST}".split("\n"), "%time f()", "# note", "try:", "(", "x?", ""]
EDITED = st.lists(st.sampled_from(LINES) | st.text(max_size=5), max_size=8).map("\n".join)


@given(EDITED, EDITED, EDITED)
def test_locked_cells_run_whole_and_in_order_however_they_were_edited(set_up, helper, test):
    sources = iter(run_with(set_up=set_up, helper=helper, half=test))
    assert all(locked in sources for locked in (SET_UP, HELPER, TEST))
