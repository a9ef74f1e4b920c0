"""`bayeslab handout`: a zip that students can work from without bayeslab."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

import course as course_package
from autograder.authoring.build import files_in, stale_files
from autograder.authoring.libraries import libraries, requirements
from autograder.authoring.source import LessonSource
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole

TEMPLATES = Path(__file__).parent / "templates"
PACKAGE = Path(course_package.__file__).parent


def write_handout(course: Course, lesson: str | None, output: Path | None) -> Path:
    sources = [LessonSource(course, name) for name in course.lessons(lesson)]
    files = student_files(sources) | _instructions(sources)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in sorted(files.items()):
            archive.writestr(name, content)
    output = output or course.root / f"{sources[0].name if lesson else 'bayeslab'}-handout.zip"
    write_whole(output, packed.getvalue())
    return output


def student_files(sources: list[LessonSource]) -> dict[str, bytes]:
    """The notebooks, their files and course/, as they lie in a student's folder."""
    if stale := [path for source in sources for path in stale_files(source)]:
        raise Refusal(f"{stale[0]} is stale. Run `bayeslab build` first.")
    files = dict(_package_files())
    for source in sources:
        for name, content in _lesson_files(source):
            if files.setdefault(name, content) != content:
                raise Refusal(
                    f"Two lessons have different files called {name}. Hand them out one by one."
                )
    return files


def _instructions(sources: list[LessonSource]) -> dict[str, bytes]:
    names = ("README.md", "environment.yml", "requirements.txt")
    texts = {name: (TEMPLATES / name).read_text(encoding="utf-8") for name in names}
    if more := requirements([*libraries(sources).values()], texts["requirements.txt"]):
        texts["requirements.txt"] += "".join(f"{line}\n" for line in more)
        # By pip, since conda may know a package under another name.
        texts["environment.yml"] += "  - pip\n  - pip:\n" + "".join(f"      - {x}\n" for x in more)
    return {name: text.encode() for name, text in texts.items()}


def _package_files() -> Iterator[tuple[str, bytes]]:
    """course/, without the way to the worked answers, or the checks of lessons not handed out."""
    for path in files_in(PACKAGE):
        name = path.relative_to(PACKAGE.parent).as_posix()
        if not (path.suffix == ".pyc" or name.startswith(("course/answers.py", "course/lessons/"))):
            yield name, path.read_bytes()


def _lesson_files(source: LessonSource) -> Iterator[tuple[str, bytes]]:
    release = source.release_path.parent
    yield f"course/lessons/{source.frozen_path.name}", source.frozen_path.read_bytes()
    for path in files_in(release):
        if path.name != source.frozen_path.name:
            yield path.relative_to(release).as_posix(), path.read_bytes()
