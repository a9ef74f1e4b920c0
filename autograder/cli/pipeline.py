"""`bayeslab grade`: collect, repair, run, judge, record, publish."""

import contextlib
import os
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.cli.terminal import progress_bar
from autograder.grading.prepare import master_paths, prepare, read_json, sources_of
from autograder.grading.settings import run_setup
from autograder.grading.supported import require_supported
from autograder.grading.workers import Cluster, Local, Workers
from autograder.model.course import Course
from autograder.sandbox.environment import ONE_THREAD

if TYPE_CHECKING:
    from autograder.cli.intake import Handled, Intake
    from autograder.gradebook.marks import Marks
    from autograder.reports.publish import Published

# Each commit waits for the disk, so results are gathered for this long.
BATCH_SECONDS = 1.0


@dataclass(frozen=True)
class Options:
    inbox: Path | None = None
    confined: bool = True
    jobs: int | None = None
    force: bool = False
    roster: Path | None = None
    due: str | None = None
    extensions: list[str] = field(default_factory=list)
    scheduler: str | None = None


@dataclass
class Summary:
    """`changes` has the student, the cell, the old and the new automatic mark, and why."""

    kind: str
    graded: int = 0
    unchanged: int = 0
    changes: list[list[Any]] = field(default_factory=list)
    published: "Published | None" = None


def grade(course: Course, lesson: str, options: Options) -> Summary:
    os.environ.update(ONE_THREAD | {"MPLBACKEND": "agg"} | dict(os.environ))
    require_supported(course)
    code = [s for path in master_paths(course, lesson) for s in sources_of(read_json(path), "code")]
    setup = run_setup(course, lesson, code, options.confined, options.inbox or course.root)
    # First of all, so that the warm parent imports its libraries while we import nbgrader.
    workers = Cluster(options.scheduler) if options.scheduler else Local(setup, options.jobs)

    from autograder.cli.intake import Intake
    from autograder.gradebook.database import open_gradebook, register
    from autograder.gradebook.marks import Marks
    from autograder.gradebook.store import Store, course_lock
    from autograder.lms.inbox import open_inbox, open_submitted
    from autograder.reports.publish import publish
    from autograder.reports.table import write_csv

    with contextlib.closing(workers), course_lock(course):
        store, assignment = Store(course, lesson), prepare(course, lesson, setup)
        notebooks = [master.name for master in assignment.masters]
        if options.inbox:
            inbox = open_inbox(course, lesson, options.inbox, notebooks)
        else:
            inbox = open_submitted(course, lesson)
        intake = Intake(store, assignment, inbox, workers, bool(options.inbox), options.force)
        with open_gradebook(course) as db:
            register(db, lesson, assignment.masters)
            marks = Marks(db, lesson)
            _update_class(intake, marks, options)
            summary = _grade_all(intake, marks, workers)
            if options.inbox or inbox.students:
                store.remember("aside", inbox.aside)
            if summary.changes:
                heading = ["student", "cell", "before", "after", "because"]
                write_csv(
                    course.root / "grades" / f"{lesson}.changes.csv", [heading, *summary.changes]
                )
            summary.published = publish(store, marks)
    return summary


def _update_class(intake: "Intake", marks: "Marks", options: Options) -> None:
    from autograder.cli.roster import enrol
    from autograder.gradebook.late import LateWork, grant_extension, set_due

    LateWork.of(intake.store.course)  # A bad setting is refused now, not after the grading.
    enrol(intake.store, marks, intake.names(), options.roster)
    if options.due:
        set_due(marks, intake.store, options.due)
    for extension in options.extensions:
        grant_extension(marks, extension)


def _grade_all(intake: "Intake", marks: "Marks", workers: Workers) -> Summary:
    summary, batch, committed = Summary(intake.inbox.kind), [], time.monotonic()
    intake.expect(marks)
    with progress_bar("Grading", len(intake.students)) as advance:
        for handled in _in_parallel(intake, workers):
            advance()
            if handled is None:
                summary.unchanged += 1
                continue
            summary.graded += 1
            summary.changes += handled.changes()
            batch.append(handled)
            if time.monotonic() - committed > BATCH_SECONDS:
                intake.keep(marks, batch)
                batch, committed = [], time.monotonic()
    intake.keep(marks, batch)
    summary.changes.sort(key=lambda change: change[0])
    return summary


def _in_parallel(intake: "Intake", workers: Workers) -> Iterator["Handled | None"]:
    """Only a few students are in hand at a time, so memory does not grow with the class."""
    students, pool = iter(intake.students), ThreadPoolExecutor(workers.width)
    running: set[Future[Handled | None]] = set()
    try:
        while running := running | {
            pool.submit(intake.handle, student)
            for student in islice(students, 4 * workers.width - len(running))
        }:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    finally:
        # After Ctrl-C, the threads end as soon as the workers are closed.
        pool.shutdown(wait=False, cancel_futures=True)
