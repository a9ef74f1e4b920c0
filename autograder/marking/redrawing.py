"""Draw the figures that a student did not save, in the background, one student at a time."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from autograder.marking.desk import Desk
from autograder.marking.figures import Redrawn
from autograder.model.attempt import File
from autograder.model.errors import Unreadable

KEPT = 100
# Runs a student's files for this lesson, confined.
Draw = Callable[[str, list[File]], Redrawn]


class Redrawer:
    def __init__(self, draw: Draw) -> None:
        self._draw, self._thread = draw, ThreadPoolExecutor(1)
        self._is_closed = False
        self._drawings: dict[tuple[str, str], Future[Redrawn | None]] = {}

    def start(self, desk: Desk, ref: str) -> Future[Redrawn | None]:
        """The result is None if the work cannot be run here."""
        if (key := _key(desk, ref)) not in self._drawings:
            lesson = desk.lesson
            work = lesson.works.get(desk.owners[ref].students[-1].id)
            files = lesson.record.files(work.counted if work else [])
            self._drawings[key] = self._thread.submit(self._drawn, lesson.name, files)
            if len(self._drawings) > KEPT:
                del self._drawings[next(iter(self._drawings))]
        return self._drawings[key]

    def known(self, desk: Desk, ref: str) -> Redrawn | None:
        drawing = self._drawings.get(_key(desk, ref))
        return drawing.result() if drawing and drawing.done() else None

    def close(self) -> None:
        self._is_closed = True
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _drawn(self, lesson: str, files: list[File]) -> Redrawn | None:
        try:
            return self._draw(lesson, files)
        except Unreadable:
            return None
        except Exception as error:  # The answer can be marked without its figure.
            if not self._is_closed:
                print(f"A figure could not be drawn: {str(error)[:300]!r}", file=sys.stderr)
            return None


def _key(desk: Desk, ref: str) -> tuple[str, str]:
    return desk.lesson.version.fingerprint, desk.works[ref].digest
