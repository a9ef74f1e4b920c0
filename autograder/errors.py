"""The ways in which a command stops short."""


class Refusal(Exception):
    """The job cannot be done as asked. The message tells the user why, and what to do."""


class Unreadable(Exception):
    """One student's work cannot be graded. It is held for a person, and the others go on."""
