"""`bayeslab feedback`: the final feedback, packed for the LMS that the work came from."""

import io
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.cli.course_record import graded_lesson, opened, refresh
from autograder.cli.terminal import printable
from autograder.gradebook.directory import of_kind
from autograder.gradebook.lesson import LessonRecord
from autograder.lms.returns import BY_HAND, UPLOADS, NoPlace
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.facts import Attempt, Inbox
from autograder.model.grade import Grade
from autograder.model.student import PLAIN
from autograder.reports.feedback import as_notebook, feedback_pages


def pack_feedback(course: Course, name: str, output: Path) -> Iterator[str]:
    """Writes the zip, and yields the lines that say what was done."""
    with opened(course) as record:
        lesson = graded_lesson(record, name)
        if str(output.resolve()) in {inbox.path for inbox in of_kind(Inbox, record.all_facts())}:
            raise Refusal(f"{output} is a download of yours. Give the feedback another name.")
        refresh(record, name)
        latest = {student: _from_lms(work.attempts) for student, work in lesson.works.items()}
        sources = Counter(attempt.who[0].lms for attempt in latest.values())
        lms = max(sources, key=lambda source: (source in UPLOADS, sources[source]), default=PLAIN)
        left: dict[str, str] = {}
        with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
            with zipfile.ZipFile(
                draft := Path(scratch, "draft"), "w", zipfile.ZIP_DEFLATED
            ) as zipped:
                for place, students in _places(lesson, lms, latest, left).items():
                    try:
                        _add(zipped, place, feedback_pages(lesson, _shared(lesson, students)))
                    except NoPlace as why:
                        left |= dict.fromkeys(students, str(why))
            reasons = [
                f"  {printable(student)}: {printable(why)}" for student, why in sorted(left.items())
            ]
            if len(left) == len(latest):
                raise Refusal(
                    "\n".join([f"No feedback on {name} can be returned yet.", *reasons[:40]])
                )
            draft.replace(output)
    yield f"Packed the feedback of {len(latest) - len(left)} students in {output}."
    if left:
        pages = course.path("feedback", name, "<student>")
        yield f"\nLeft out ({len(left)}), with their pages in {pages}:"
        yield from reasons
    yield f"\n{UPLOADS.get(lms, BY_HAND).advice}"


def _from_lms(attempts: list[Attempt]) -> Attempt:
    """The last attempt that the LMS knows of, whichever was graded."""
    return next((each for each in reversed(attempts) if each.source != PLAIN), attempts[-1])


def _places(
    lesson: LessonRecord, lms: str, latest: dict[str, Attempt], left: dict[str, str]
) -> dict[str, list[str]]:
    """Each place in the zip, with the students who would be given what is there."""
    if lms not in UPLOADS:
        return {f"{student}/": [student] for student in latest}
    places: dict[str, list[str]] = defaultdict(list)
    teams = defaultdict(list)
    for student, attempt in latest.items():
        teams[attempt.who[0]].append(student)
    owners = {
        account.id: key
        for key, own in lesson.directory.people.items()
        for account in own
        if account.scope == f"{lms}: {lesson.name}"
    }
    for who, students in teams.items():
        members = {lesson.enrolment.students[student].key for student in students}
        others = [who.id] if owners.get(who.id, min(members)) not in members else []
        try:
            if who.lms != lms:
                raise NoPlace(f"their work did not come from {lms}")
            places[UPLOADS[lms].place(latest[students[0]], others)] += students
        except NoPlace as why:
            left |= dict.fromkeys(students, str(why))
    return places


def _shared(lesson: LessonRecord, students: list[str]) -> Grade:
    """The one grade that all these students may see."""
    grades = [lesson.grade(lesson.enrolment.students[student]) for student in students]
    for grade in grades:
        if grade.status != "graded":
            raise NoPlace(f"{grade.status}. {grade.note}")
    if len(grades) == 1:
        return grades[0]
    if len({ascii([g.work, g.cells, g.comments, g.score, g.late]) for g in grades}) > 1:
        raise NoPlace("the LMS gives teammates one file, and their marks or comments differ")
    return replace(grades[0], student="", name=", ".join(g.name or g.student for g in grades))


def _add(zipped: zipfile.ZipFile, place: str, pages: dict[str, str]) -> None:
    if place.endswith("/"):
        for name, page in pages.items():
            zipped.writestr(f"{place}{name}-feedback.html", page.encode(errors="replace"))
    elif place.endswith(".zip"):
        with zipfile.ZipFile(inner := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as own:
            _add(own, "feedback/", pages)
        zipped.writestr(place, inner.getvalue())
    elif place.endswith(".html"):
        zipped.writestr(place, "\n".join(pages.values()).encode(errors="replace"))
    else:
        zipped.writestr(place, as_notebook(list(pages.values())))
