"""`bayeslab feedback`: the final feedback, packed for the LMS that the work came from."""

import contextlib
import io
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from autograder.cli.course_record import graded_lesson, opened, refresh
from autograder.cli.intake import require_graded_as_it_stands
from autograder.cli.outputs import require_outside_course, require_replaceable
from autograder.cli.terminal import printable
from autograder.gradebook.attempts import Work
from autograder.gradebook.lesson import LessonRecord
from autograder.lms.returns import BY_HAND, UPLOADS, NoPlace
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.facts import Attempt
from autograder.model.grade import Grade
from autograder.model.student import PLAIN
from autograder.reports.feedback import as_notebook, feedback_pages

COMMENT = b"Feedback from bayeslab"


def pack_feedback(course: Course, name: str, output: Path) -> Iterator[str]:
    """Writes the zip, and yields the lines that say what was done."""
    require_outside_course(course, output)
    require_replaceable(output, "a zip of feedback", _is_feedback)
    output.parent.mkdir(parents=True, exist_ok=True)
    with opened(course) as record:
        lesson = graded_lesson(record, name)
        require_graded_as_it_stands(lesson)
        refresh(record, name)
        latest = {student: _from_lms(lesson, work) for student, work in lesson.works.items()}
        sources = Counter(attempt.who[0].lms for attempt in latest.values())
        lms = max(sources, key=lambda source: (source in UPLOADS, sources[source]), default=PLAIN)
        left: dict[str, str] = {}
        with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
            with zipfile.ZipFile(
                draft := Path(scratch, "draft"), "w", zipfile.ZIP_DEFLATED
            ) as zipped:
                zipped.comment = COMMENT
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


def _is_feedback(path: Path) -> bool:
    with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == COMMENT
    return False


def _from_lms(lesson: LessonRecord, work: Work) -> Attempt:
    """The last attempt that the LMS knows of, with the files that were graded last."""
    last = next((a for a in reversed(work.attempts) if a.source != PLAIN), work.attempts[-1])
    result = lesson.record.result(lesson.name, work.digest)
    graded = (
        {key.partition("/")[2] for key, use in result.uses.items() if use[0] == "graded"}
        if result
        else set()
    )
    return msgspec.structs.replace(
        last, files=tuple(sorted(last.files, key=lambda f: f.origin in graded))
    )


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
