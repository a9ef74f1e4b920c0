"""A notebook may be played many times, and must not be waited for in full each time."""

from types import SimpleNamespace

from autograder.grading.player import Player
from autograder.model.limits import Limits
from autograder.sandbox.session import Reply
from course.repair.arrange import Step


def test_a_cell_that_ran_out_of_time_is_not_waited_for_as_long_again():
    waits, session = [], SimpleNamespace(limits=Limits(cell_seconds=30), shared=[], charged=0)

    def hang(request):
        waits.append(session.limits.cell_seconds)
        return Reply([], f"Stopped after {waits[-1]:g} s.")

    session.ask, step, replies = hang, Step("code", "while True: pass", 0), {}
    player = Player(None, None, None)
    for _ in range(3):
        assert player._has_played(session, {step: {}}, replies)
    assert waits == [30, 3, 3] and replies[step].stopped == "Stopped after 30 s."
    assert session.limits.cell_seconds == 30
