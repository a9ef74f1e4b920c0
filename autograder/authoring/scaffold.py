"""Start a course folder, or a new lesson in one."""

import re
import shutil
from pathlib import Path

from autograder.authoring.source import START, LessonSource
from autograder.authoring.unbuilt import note_built
from autograder.model.borrowing import lesson_called, master_in
from autograder.model.course import BUNDLED, CONFIG, Course
from autograder.model.errors import Refusal
from autograder.model.lesson import PRIVATE
from autograder.model.secret import secret_seed
from course.checking import frozen

TEMPLATES = Path(__file__).parent / "templates"
CLUTTER = shutil.ignore_patterns(".*", "__pycache__")
GITIGNORE = "".join(
    f"{name}\n"
    for name in (
        "/gradebook.db",
        "/assistants/",
        "/submitted/",
        "/autograded/",
        "/feedback/",
        "/grades/",
        "/site/",
        "/*.zip",
    )
)


def init_course(folder: Path, lessons: list[str] | None = None) -> Course:
    """With the bundled lessons, or those named. Stock nbgrader can grade it straight away too."""
    from autograder.gradebook.database import open_gradebook, register
    from autograder.grading.masters import read_master

    if taken := [n for n in (CONFIG, "source", "release", "gradebook.db") if (folder / n).exists()]:
        raise Refusal(
            f"{folder} already has {taken[0]}. Name a new folder: nothing is overwritten."
        )
    lessons = lessons or Course(BUNDLED).lessons()
    for lesson in lessons:
        for step in ("source", "release"):
            copy = shutil.copytree(BUNDLED / step / lesson, folder / step / lesson, ignore=CLUTTER)
            # Its own copy of the public checks, so that an upgrade cannot change them mid-term.
            shutil.copy(frozen.BUNDLED / frozen.file_name(lesson), copy)
    shutil.copy(BUNDLED / CONFIG, folder)
    with (folder / ".gitignore").open("a") as ignored:
        ignored.write(GITIGNORE)
    course = Course.at(folder)
    secret_seed(course.root)
    with open_gradebook(course) as db:
        for lesson in lessons:
            register(db, lesson, [read_master(course, LessonSource(course, lesson).master_path)])
            note_built(LessonSource(course, lesson))
        db.commit()
    return course


def new_lesson(course: Course, name: str, like: str | None = None) -> LessonSource:
    """A small sample lesson, or a copy of the lesson `like`."""
    from autograder.authoring.build import build_lesson

    if not re.fullmatch(r"\w[\w-]{0,60}", name, re.ASCII):
        raise Refusal(
            f"{name!r} cannot name a lesson. Use letters, digits, _ and -, as in 09_trees."
        )
    source = LessonSource(course, name)
    if source.folder.exists():
        raise Refusal(f"{source.folder} already exists.")
    if missing := [pattern for pattern in PRIVATE if pattern not in course.ignore]:
        raise Refusal(
            f"nbgrader would hand this lesson's answers to students. First add this to {CONFIG}:\n"
            f"c.CourseDirectory.ignore = {[*course.ignore, *missing]!r}"
        )
    if like:
        _copy(lesson_called(Path(like).name, source.folder.parent), source)
    else:
        source.folder.mkdir(parents=True)
        for template, path in (("master.md", source.text_path), ("checks.txt", source.checks_path)):
            text = (TEMPLATES / template).read_text(encoding="utf-8")
            path.write_text(text.replace("LESSON_NAME", name), encoding="utf-8")
    build_lesson(source)
    return source


def _copy(original: Path, source: LessonSource) -> None:
    text = master_in(original).read_text(encoding="utf-8-sig")
    made = [master_in(original).name, "*.ipynb", "*.checks.json", ".*", "__pycache__"]
    shutil.copytree(original, source.folder, ignore=shutil.ignore_patterns(*made))
    source.text_path.write_text(START.sub(f'start("{source.name}")', text), encoding="utf-8")
