"""Which of the files beside a lesson's master its students get."""

import re
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import PurePosixPath
from urllib.parse import unquote

# The author lists further files here, a name or a pattern on each line.
LIST = "handout.txt"
LEFTOVERS = ["*~", "#*#", "*.orig", "*.rej", "*.bak", "*.old", "*.swp", "*.tmp"]
# Text that only a master or a checks.py has, whatever a copy of one is called.
ANSWERS = re.compile(
    rb"BEGIN SOLUTION|\*\*Rubric\*\*|(from|import) (course\.checking|solutions_pkg)"
)


def for_students(files: Mapping[str, bytes], release: str, master: str) -> dict[str, bytes]:
    """The files that the author lists or the release's text needs, and what those need in turn."""
    patterns = files.get(LIST, b"").decode("utf-8-sig").splitlines()
    left = {name: content for name, content in files.items() if _may_go_out(name, content)}
    kept: dict[str, bytes] = {}

    def is_needed(name: str, text: str) -> bool:
        # A model answer's picture may lie in a folder that the students' code reads.
        by_folder = names_folder_of(name, text) and not names_file(name, master)
        return names_file(name, text) or by_folder or any(_fits(name, p) for p in patterns)

    text = release
    while found := [name for name in left if is_needed(name, text)]:
        kept |= {name: left.pop(name) for name in found}
        text = "\n".join(kept[n].decode(errors="replace") for n in found if n.endswith(".py"))
    return kept


def names_file(name: str, text: str) -> bool:
    """Whether the text has the file's name, or imports it."""
    path = PurePosixPath(name)
    signs = [rf"(?<![\w.-]){re.escape(path.name)}(?![\w-]|\.\w)"]
    if path.suffix == ".py":
        module = re.escape(path.parts[0].removesuffix(".py"))
        signs.append(
            rf"(?:\bfrom|\bimport|%run|%aimport)[ \t]+(?:[\w. ]{{1,60}}, ?){{0,20}}{module}\b"
        )
    return bool(re.search("|".join(signs), unquote(text)))


def names_folder_of(name: str, text: str) -> bool:
    """Whether the text quotes the file's folder, alone or with a pattern after it."""
    return any(
        re.search(rf"""["'](\./)?{re.escape(str(folder))}(/?["']|/[^"'\n]{{0,200}}[{{*%])""", text)
        for folder in PurePosixPath(name).parents[:-1]
    )


def _fits(name: str, pattern: str) -> bool:
    pattern = pattern.strip().rstrip("/")
    return fnmatch(name, pattern) or fnmatch(name, f"{pattern}/*")


def _may_go_out(name: str, content: bytes) -> bool:
    is_leftover = any(fnmatch(PurePosixPath(name).name, pattern) for pattern in LEFTOVERS)
    return not (is_leftover or name == LIST or ANSWERS.search(content))
