"""Writing to the terminal: progress on long work, and text that came from students."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator


def printable(text: str, width: int = 300) -> str:
    """Students' text, with nothing in it that a terminal would obey."""
    shown = "".join(c if c.isprintable() else " " for c in text)
    return shown if len(shown) <= width else shown[: width - 1] + "…"


def has_graphical_browser() -> bool:
    """One that runs in the terminal would hide what was printed."""
    shown = {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ)
    return sys.platform != "linux" or bool(shown)


@contextlib.contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Yields the function to call after each step. In a log, it prints a line every tenth."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=total)

        def advance() -> None:
            bar.advance(task)
            done = int(bar.tasks[0].completed)
            if not console.is_terminal and done % max(10, total // 10) == 0:
                console.print(f"{label}: {done} of {total}", highlight=False)

        yield advance
