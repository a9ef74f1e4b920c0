"""How the course talks to a student in a notebook: a few lines, never a wall of traceback."""

from collections.abc import Callable

RUN_ABOVE = "Run the cells above first."


class _PlainError(Exception):
    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [str(self)]


class CheckFailed(_PlainError, AssertionError):
    """An answer is wrong or missing. nbgrader gives a cell that raises no points."""

    exercise = ""
    # Whether the learner has moved on, so that Run All should too.
    is_skipped = False
    # Gives Markdown to show below the verdict. It may be slow, so only a learner's kernel calls it.
    diagnose: Callable[[], str] | None = None


class NotRunYet(CheckFailed):
    """An answer that was there before cannot be judged until its cells have been run."""


class UsageError(_PlainError):
    """A command of the course was called in a way that cannot work."""


class Waiting(_PlainError):
    """Shown in place of the error of a cell that needs an unsolved exercise."""


def say(markdown: str, plain: str | None = None) -> None:
    """`plain` is for where Markdown cannot be shown."""
    # Only here, so that the grader can have the errors above without IPython.
    from IPython import get_ipython
    from IPython.display import display

    plain = markdown if plain is None else plain
    if get_ipython() is None:
        print(plain)
    else:
        display({"text/markdown": markdown, "text/plain": plain}, raw=True)


def listed(names: list[str]) -> str:
    """As in "`a`, `b` and `c`", or "`a`, `b` and 3 more"."""
    shown = [f"`{name}`" for name in names]
    if len(shown) > 3:
        shown[2:] = [f"{len(shown) - 2} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
