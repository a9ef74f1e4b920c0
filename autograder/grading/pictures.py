"""Pictures that a student's text links to become attachments, as if they had been pasted in."""

import base64
import mimetypes
import re
from collections import Counter
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from autograder.grading.repair.place import REPEAT
from autograder.model.markup import IMAGE_TYPES
from course.repair.arrange import Step
from course.repair.cells import MAX_PICTURES

LINK = re.compile(
    r"""!\[(?P<alt>[^\[\]\n]*)\]\((?P<target>(?:[^()\n]|\(\d+\))+)\)
    | <img\s[^<>]{0,500}?src=["']?(?P<src>[^"'<>]+?)(?:["'][^<>]*|\s\w+=[^<>]*)?>""",
    re.VERBOSE | re.IGNORECASE,
)
# As Colab saves a pasted picture.
EMBEDDED = re.compile(r"data:(image/\w+);base64,(.*)")


def attach_pictures(steps: list[Step], files: dict[str, bytes]) -> None:
    """`files` are those that were handed in beside the notebook."""
    room = MAX_PICTURES
    plain = Counter(map(_plain, files))
    by_name = {_plain(name): name for name in files if plain[_plain(name)] == 1}
    by_name |= {name: name for name in files}

    def attached(step: Step, found: re.Match[str]) -> str:
        nonlocal room
        target = (found["target"] or found["src"]).partition(' "')[0].strip("<> ")
        if target.startswith("attachment:"):
            return f"![{found['alt'] or ''}]({target})"
        if embedded := EMBEDDED.fullmatch(target):
            name, (mime, data) = f"pasted-{len(step.attachments)}", embedded.groups()
        else:
            path = unquote(target).replace("\\", "/")
            ways = (path, PurePosixPath(path).name, _plain(path))
            name = next((by_name[way] for way in ways if way in by_name), "")
            mime = mimetypes.guess_type(name)[0] or ""
            if mime not in IMAGE_TYPES or len(files[name]) > room:
                return found[0]
            data = base64.b64encode(files[name]).decode()
        room -= len(data)
        step.attachments = step.attachments | {name: {mime: data}}
        return f"![{found['alt'] or ''}](attachment:{quote(name)})"

    for step in steps:
        master = step.master
        is_written = step.is_added or master and master.is_answer and step.source != master.released
        if step.kind == "markdown" and is_written:
            step.source = LINK.sub(partial(attached, step), step.source)


def _plain(path: str) -> str:
    """An LMS keeps no folders, and may change a name's case or spaces, or add a number to it."""
    name = REPEAT.sub("", PurePosixPath(path).name)
    return re.sub(r"[ _+]", "", name).casefold()
