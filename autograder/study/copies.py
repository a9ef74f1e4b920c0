"""The learner's copies of the lessons. Nothing that they have worked on is ever overwritten.

Each copy is a folder with the notebook and its own public checks, so a notebook from before an
upgrade is still checked against the exercises that it states.
"""

import hashlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from autograder.authoring.build import files_in
from autograder.model.files import write_whole
from course.checking import frozen
from course.guide.outline import notebooks_of

# For each lesson, the folders that it was copied to, and the edition that each was given.
LEDGER = ".editions.json"

Files = dict[str, bytes]


def copy_lessons(release: Path, checks: Path, home: Path) -> Iterator[str]:
    """Bring `home` up to date with the lessons in `release`, and say what is worth saying."""
    ledger = _read_ledger(home / LEDGER)
    for lesson in sorted(folder.name for folder in release.glob("[!.]*/")):
        given, files = ledger.setdefault(lesson, {}), _read(release / lesson)
        edition = _edition(files)
        _follow_renamed_folders(lesson, given, home)
        name, news = _place(lesson, edition, given, home)
        if name is None:
            write_whole(home / LEDGER, json.dumps(ledger, indent=1))
            continue
        folder = home / name
        replace = given.get(name, edition) != edition
        if not replace and any(notebooks_of(lesson, folder)):
            # The learner has their notebook, perhaps under a name of their own.
            files.pop(f"{lesson}.ipynb", None)
        _fill(folder, files, replace)
        public = frozen.file_name(lesson)
        write_whole(folder / public, (checks / public).read_bytes())
        given[name] = edition
        write_whole(home / LEDGER, json.dumps(ledger, indent=1))
        if news:
            yield f"{lesson}: {news}"


def _follow_renamed_folders(lesson: str, given: dict[str, str], home: Path) -> None:
    """A folder that has gone, and an unknown one with this lesson's checks, are the same one."""
    holders = sorted(path.parent.name for path in home.glob(f"[!.]*/{frozen.file_name(lesson)}"))
    gone = [name for name in given if not (home / name).exists()]
    unknown = [name for name in holders if name not in given]
    for old, new in zip(gone, unknown):
        # Where it is unclear which is which, its edition is unknown, so it is left as it is.
        edition = given.pop(old)
        given[new] = edition if len(gone) == len(unknown) == 1 else ""


def _place(lesson: str, edition: str, given: dict[str, str], home: Path) -> tuple[str | None, str]:
    """The folder that should hold this edition, if any, and what to tell the learner."""
    present = [name for name in dict.fromkeys([*given, lesson]) if (home / name).exists()]
    if not present:
        given.clear()
        return lesson, ""
    if holders := [name for name in given if given[name] == edition]:
        # Whoever kept an older copy and deleted this one does not want it back.
        return next((name for name in holders if name in present), None), ""
    for name in present:
        on_disk = _edition(_read(home / name))
        if on_disk == edition:
            return name, ""
        if on_disk == given.get(name):
            return name, "brought up to date, since you had not changed it."
    names = (f"{lesson}-v{number}" for number in itertools.count(2))
    free = next(name for name in names if name not in given and not (home / name).exists())
    return free, f"your work is kept as it is. The new version is beside it, in {free}/."


def _fill(folder: Path, files: Files, replace: bool) -> None:
    """Add the files that are missing. With `replace`, the folder is known to hold no work."""
    outdated = _read(folder) if replace else {}
    for name, content in files.items():
        if name in outdated or not (folder / name).exists():
            write_whole(folder / name, content)
    for name in outdated.keys() - files.keys():
        (folder / name).unlink()


def _read(folder: Path) -> Files:
    """What a lesson's folder holds, but for the checks, which are no work of the learner's."""
    paths = [path for path in files_in(folder) if not path.name.endswith(frozen.file_name(""))]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _edition(files: Files) -> str:
    typed = [(name, _typed(name, content)) for name, content in sorted(files.items())]
    return hashlib.sha256(ascii(typed).encode()).hexdigest()[:16]


def _typed(name: str, content: bytes) -> object:
    """Opening and running a notebook changes its file, but only typing changes this."""
    if not name.endswith(".ipynb"):
        return content
    try:
        sources = ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError):
        return content
    # Running the last cell adds an empty one.
    return [source for source in sources if source.strip()]


def _read_ledger(path: Path) -> dict[str, dict[str, str]]:
    try:
        return {lesson: dict(given) for lesson, given in json.loads(path.read_bytes()).items()}
    except (OSError, ValueError, AttributeError, TypeError):
        # Without it, any copy that differs from the present edition counts as worked on.
        return {}
