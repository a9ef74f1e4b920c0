"""The ways in which a command stops short."""


class Refusal(Exception):
    """The job cannot be done as asked. The message tells the user why, and what to do."""


class Unreadable(Exception):
    """One student's work cannot be graded. It is held for a person, and the others go on."""


class CannotConfine(Refusal):
    """This system cannot keep student code away from the instructor's files."""

    def __str__(self) -> str:
        return (
            f"Student code cannot be confined on this system: {self.args[0]}. To run it anyway, "
            "with all of your own rights, add --unconfined."
        )
