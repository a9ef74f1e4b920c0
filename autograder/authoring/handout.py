"""`bayeslab handout`: a zip that students can work from without bayeslab."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import course as course_package
from autograder.authoring.build import files_in, stale_files
from autograder.authoring.exams import to_give_out
from autograder.authoring.libraries import libraries, requirements
from autograder.authoring.source import LessonSource
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.exam import for_exam
from autograder.model.files import write_whole
from course.checking.frozen import FrozenLesson

TEMPLATES = Path(__file__).parent / "templates"
PACKAGE = Path(course_package.__file__).parent
EXAM_CHECK = (
    '| `check("name")` | says whether a function passes the public examples, but not why. '
    "It only notes a pencil answer |\n"
)


def write_handout(
    course: Course, lesson: str | None, output: Path | None, exam: bool = False
) -> Path:
    sources, exam = to_give_out(course, lesson, exam)
    files = student_files(sources, exam) | _instructions(sources, exam)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in sorted(files.items()):
            archive.writestr(name, content)
    stem = sources[0].name if lesson else "bayeslab"
    output = output or course.root / f"{stem}-{'exam' if exam else 'handout'}.zip"
    write_whole(output, packed.getvalue())
    return output


def student_files(sources: list[LessonSource], exam: bool = False) -> dict[str, bytes]:
    """The notebooks, their files and course/, as they lie in a student's folder."""
    if stale := [path for source in sources for path in stale_files(source)]:
        raise Refusal(f"{stale[0]} is stale. Run `bayeslab build` first.")
    files = dict(_package_files(exam))
    for source in sources:
        for name, content in _lesson_files(source, exam):
            if files.setdefault(name, content) != content:
                raise Refusal(
                    f"Two lessons have different files called {name}. Hand them out one by one."
                )
    return files


def _instructions(sources: list[LessonSource], exam: bool) -> dict[str, bytes]:
    names = ("README.md", "environment.yml", "requirements.txt")
    texts = {name: (TEMPLATES / name).read_text(encoding="utf-8") for name in names}
    if exam:
        texts["README.md"] = re.sub(r"\| `check.*\n\| `hint.*\n", EXAM_CHECK, texts["README.md"])
    if more := requirements([*libraries(sources).values()], texts["requirements.txt"]):
        texts["requirements.txt"] += "".join(f"{line}\n" for line in more)
        # By pip, since conda may know a package under another name.
        texts["environment.yml"] += "  - pip\n  - pip:\n" + "".join(f"      - {x}\n" for x in more)
    return {name: text.encode() for name, text in texts.items()}


def _package_files(exam: bool) -> Iterator[tuple[str, bytes]]:
    """course/, without the way to the worked answers, or the checks of lessons not handed out."""
    left_out = ("course/answers.py", "course/lessons/", *["course/diagnosis/"] * exam)
    for path in files_in(PACKAGE):
        name = path.relative_to(PACKAGE.parent).as_posix()
        if not (path.suffix == ".pyc" or name.startswith(left_out)):
            yield name, path.read_bytes()


def _lesson_files(source: LessonSource, exam: bool) -> Iterator[tuple[str, bytes]]:
    release = source.release_path.parent
    checks = source.frozen_path.read_bytes()
    if exam:
        checks = for_exam(FrozenLesson.read(source.frozen_path)).dumps().encode()
    yield f"course/lessons/{source.frozen_path.name}", checks
    for path in files_in(release):
        if path.name != source.frozen_path.name:
            yield path.relative_to(release).as_posix(), path.read_bytes()
