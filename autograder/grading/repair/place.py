"""Lay a student's own modules and data out as they were around the notebook."""

import re
from fnmatch import fnmatch
from pathlib import PurePosixPath

from autograder.model.assignment import Assignment
from autograder.model.attempt import TIMESTAMP, File
from autograder.model.released import names_file, names_folder_of
from autograder.model.result import Result

# What Canvas and browsers add to a name that they have seen before.
REPEAT = re.compile(r"(-\d{1,3}| \(\d{1,3}\))(?=\.\w+$)")
# Looking for one name in the code is quick, but not for thousands.
MAX_SEARCHED = 200


def place_files(
    assignment: Assignment, work: list[File], notebooks: list[File], text: str, result: Result
) -> dict[str, bytes]:
    """The files to put beside the notebook, whose cells are `text`. `result` learns their uses.

    A file that came after the notebook is used only if the work names it. So a late PDF costs
    nothing, and late code cannot slip in unnoticed.
    """
    # Each attempt has its files around its own notebook.
    folders = {file.attempt: PurePosixPath(file.path).parent for file in notebooks}
    notebook_attempt = result.last_used
    rest = sorted((f for f in work if f.key not in result.uses), key=lambda file: file.place)
    modules = {file.name: file.content for file in rest if file.name.endswith(".py")}
    text += "".join(content[:100_000].decode(errors="replace") for content in modules.values())
    placed: dict[str, File] = {}
    for count, file in enumerate(reversed(rest)):
        path = PurePosixPath(file.path)
        folder = folders.get(file.attempt, folders[result.attempt])
        name = str(path.relative_to(folder) if path.is_relative_to(folder) else path)
        is_late = file.attempt > notebook_attempt and name != TIMESTAMP
        if (is_late or REPEAT.search(name)) and count < MAX_SEARCHED:
            name = _as_named(name, text, is_late)
        if reason := _why_unused(assignment, name, placed):
            result.uses[file.key] = ("set aside", reason)
        elif later := placed.get(name):
            result.uses[file.key] = ("superseded", "a later attempt was graded")
            if later.content != file.content and later.attempt != file.attempt:
                result.replaced += [(file.attempt, later.attempt)] * (name != TIMESTAMP)
        else:
            placed[name] = file
            result.uses[file.key] = ("graded", "placed beside the notebook")
    first_seen = {file.content: file.attempt for file in reversed(rest)}
    needed = [first_seen[file.content] for name, file in placed.items() if name != TIMESTAMP]
    result.last_used = max([notebook_attempt, *needed])
    return {name: file.content for name, file in placed.items()}


def _as_named(name: str, text: str, only_if_named: bool) -> str:
    """The name by which the work asks for this file: helper.py, if it came as helper-1.py."""
    for each in (name, REPEAT.sub("", name)):
        if names_file(each, text) or names_folder_of(each, text):
            return each
    return "" if only_if_named else name


def _why_unused(assignment: Assignment, name: str, placed: dict[str, File]) -> str:
    if not name:
        return "came after the notebook, which does not use it"
    path = PurePosixPath(name)
    if not path.parts or any(
        fnmatch(part, glob) for part in path.parts for glob in assignment.ignore
    ):
        return "is ignored by the course's settings"
    if name in assignment.support and name not in assignment.replaceable:
        return "the instructor's own copy is used"
    if assignment.setup.is_lesson and (
        path.parts[0] in ("course", "course.py") or ".checks." in path.name
    ):
        return "the installed course is used"
    taken = [*placed, *assignment.support, *(f"{m.name}.ipynb" for m in assignment.masters)]
    parents = set(map(str, path.parents))
    if path.suffix == ".ipynb" or any(n in parents or n.startswith(f"{path}/") for n in taken):
        return "its name clashes with another file's"
    return ""
