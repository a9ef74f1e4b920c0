"""`bayeslab grade`: take in the news, grade what has changed, and publish."""

import contextlib
import importlib
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

from autograder.cli.options import Options
from autograder.cli.terminal import progress_bar
from autograder.grading.prepare import (
    master_paths,
    read_json,
    sources_of,
    with_checks,
    without_checks,
)
from autograder.grading.settings import run_setup
from autograder.grading.supported import require_supported
from autograder.grading.workers import Cluster, Local, Workers
from autograder.model.course import Course
from autograder.model.limits import Setup
from autograder.model.student import PLAIN
from autograder.sandbox.environment import ONE_THREAD

if TYPE_CHECKING:
    from autograder.gradebook.folders import Folders
    from autograder.gradebook.lesson import LessonRecord
    from autograder.gradebook.record import Record
    from autograder.model.assignment import Assignment
    from autograder.model.result import Graded, Result
    from autograder.reports.publish import Published

# Each commit waits for the disk, so results are gathered for this long.
BATCH_SECONDS = 1.0


@dataclass
class Summary:
    """`changes` has the student, the cell, the old and the new automatic mark, and why."""

    kind: str
    lines: list[str]
    graded: int = 0
    unchanged: int = 0
    changes: list[list[Any]] = field(default_factory=list)
    published: "Published | None" = None


def setup_for(course: Course, lesson: str, options: Options) -> Setup:
    os.environ.update(ONE_THREAD | {"MPLBACKEND": "agg"} | dict(os.environ))
    require_supported(course)
    code = [s for path in master_paths(course, lesson) for s in sources_of(read_json(path), "code")]
    return run_setup(course, lesson, code, options.confined, options.inbox or course.root)


def grade(course: Course, lesson: str, options: Options) -> Summary:
    setup = setup_for(course, lesson, options)
    # First of all, so that the warm parent imports its libraries while we import ours.
    workers = Cluster(options.scheduler) if options.scheduler else Local(setup, options.jobs)

    from autograder.authoring.unbuilt import require_built
    from autograder.cli.course_record import opened, refresh
    from autograder.gradebook.lesson import LessonRecord, version_of
    from autograder.reports.table import write_csv

    with contextlib.closing(workers), opened(course, options.start_over) as record:
        require_built(course, lesson)
        assignment = without_checks(course, lesson, setup)
        if assignment.fingerprint != version_of(record, lesson).fingerprint:
            assignment = with_checks(course, assignment)  # So that a fault in them changes nothing.
        summary = _record_news(record, assignment, options)
        _grade_all(LessonRecord(record, lesson), assignment, workers, options.force, summary)
        if summary.changes:
            heading = ["student", "cell", "before", "after", "because"]
            write_csv(course.root / "grades" / f"{lesson}.changes.csv", [heading, *summary.changes])
        summary.published = refresh(record, lesson)
    return summary


def _record_news(record: "Record", assignment: "Assignment", options: Options) -> Summary:
    """In one transaction, so that a refusal changes nothing."""
    from autograder.cli.intake import take_in
    from autograder.gradebook.late import LateWork
    from autograder.gradebook.sources import note_sources
    from autograder.gradebook.sync import mirror_before_change, set_version, up_to_date
    from autograder.reports.history import steps_since

    LateWork.of(record.course, []).require_valid()
    mirror_before_change(up_to_date(record, assignment.name), assignment)
    before = record.last_step
    with record.transaction():
        kind, lines = take_in(record, assignment, options) if options.scan else (PLAIN, [])
        set_version(record, assignment)
        note_sources(record, assignment.name)
    return Summary(kind, [*steps_since(record, before), *lines])


def _grade_all(
    lesson: "LessonRecord",
    assignment: "Assignment",
    workers: Workers,
    force: bool,
    summary: Summary,
) -> None:
    from autograder.gradebook.folders import Folders

    folders, teams = Folders(lesson), defaultdict(list)
    for student in lesson.works if force else folders.to_grade():
        teams[lesson.works[student].digest].append(student)
    summary.graded = sum(map(len, teams.values()))
    summary.unchanged = len(lesson.works) - summary.graded
    if not teams:
        return
    assignment = with_checks(lesson.course, assignment)
    batch, committed = [], time.monotonic()
    with progress_bar("Grading", len(teams)) as advance:
        for students, graded in _in_parallel(lesson, assignment, list(teams.values()), workers):
            advance()
            # It is needed afterwards, and loading it then would leave the other cores idle.
            importlib.import_module("autograder.gradebook.mirror")
            summary.changes += [c for s in students for c in _changes(folders, s, graded.result)]
            batch.append((students, graded))
            if time.monotonic() - committed > BATCH_SECONDS:
                folders.keep(batch)
                batch, committed = [], time.monotonic()
    folders.keep(batch)
    summary.changes.sort(key=lambda change: change[0])


def _changes(folders: "Folders", student: str, new: "Result") -> list[list[Any]]:
    lesson, work = folders.lesson, folders.made_from.get(student, [""])[0]
    old = lesson.record.result(lesson.name, work)
    if old is None or old.held:
        return []
    was = {item.key: item.score for item in old.items}
    cause = "the assignment changed" if work == lesson.works[student].digest else "new work"
    moved = [item for item in new.items if item.score != was.get(item.key)]
    return [[student, item.grade_id, was.get(item.key), item.score, cause] for item in moved]


def _in_parallel(
    lesson: "LessonRecord", assignment: "Assignment", teams: list[list[str]], workers: Workers
) -> Iterator[tuple[list[str], "Graded"]]:
    """Only a few students' files are in hand at a time, so memory does not grow with the class."""
    waiting, pool = iter(teams), ThreadPoolExecutor(workers.width)
    running: dict[Future[Graded], list[str]] = {}
    try:
        while True:
            for students in islice(waiting, 4 * workers.width - len(running)):
                files = lesson.record.files(lesson.works[students[0]].counted)
                running[pool.submit(workers.grade, assignment, files)] = students
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        # After Ctrl-C, the threads end as soon as the workers are closed.
        pool.shutdown(wait=False, cancel_futures=True)
