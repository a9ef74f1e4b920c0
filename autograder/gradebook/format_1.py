"""Format 1 kept each student's latest upload and result in files of their own."""

import hashlib
import json
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from autograder.model.attempt import File
from autograder.model.course import Course
from autograder.model.facts import SUBMITTED, Attempt
from autograder.model.people import Person
from autograder.model.result import Result, Review
from autograder.model.student import PLAIN, Identity

OWN_FILES = ["due.json", "names.json", "aside.json", "absent.json", "roster", "uploads", "results"]
OTHER_NOTEBOOK = "The notebook that was graded may not be the one meant"
TOO_MANY_POINTS = "A test gave more than its points"


def lessons_in_format_1(course: Course) -> list[str]:
    found = (path for name in OWN_FILES for path in course.private.glob(f"*/{name}"))
    return sorted({path.parent.name for path in found})


def upload_digest(attempt: Attempt) -> str:
    """The digest that format 1 would have given to an upload of this one attempt."""
    time = attempt.time.isoformat() if attempt.time else ""
    files = [
        {"origin": f.origin, "path": f.path, "content": None, "order": f.order, "time": time}
        | {"late": attempt.late, "refused": f.refused, "aside": f.aside}
        for f in attempt.files
    ]
    person = attempt.who[0].person
    index = {"student": person.student, "name": person.name, "kind": attempt.source, "files": files}
    contents = b"".join(bytes.fromhex(file.content) for file in attempt.files)
    return hashlib.sha256(json.dumps(index).encode() + contents).hexdigest()


@dataclass(frozen=True)
class Stored:
    """One student's entry in results/, and the folder of their lesson."""

    entry: dict[str, Any]
    folder: Path

    @property
    def student(self) -> str:
        return self.entry["result"]["student"]

    def attempts(self) -> list[tuple[Attempt, list[File]]]:
        """Oldest first. An upload from Blackboard or Brightspace has all of a student's."""
        result, inbox = self.entry["result"], self.entry["inbox"]
        path = self.folder / "uploads" / self.student / f"{self.entry['upload'][:16]}.zip"
        by_time = defaultdict(list)
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read("index.json"))
            for number, f in enumerate(index["files"]):
                content = archive.read(str(number))
                file = File(f["origin"], f["path"], content, f["order"], f["refused"], f["aside"])
                by_time[f["time"]].append((file, f["late"]))
        # A file mended by hand took over the kind, order and time of the one that it replaced.
        is_mended = index["kind"] != result["kind"]
        who = Identity(Person(self.student, result["name"]), result["kind"], self.folder.name)
        folder = (
            inbox if index["kind"] == PLAIN and (inbox == SUBMITTED or Path(inbox).is_dir()) else ""
        )
        attempts = []
        for time, files in sorted(by_time.items()) or [("", [])]:
            order = max((file.order for file, _ in files), default=0)
            time = time or result["time"]
            attempt = Attempt(
                who=(who,),
                files=(),
                order=(self.entry["order"] and self.entry["order"] + 0.5 if is_mended else order)
                or None,
                time=datetime.fromisoformat(time) if time else None,
                late=result["late"],
                folder=folder,
                replaces=tuple(self.entry["replaced"]),
            )
            attempts.append((attempt, [file for file, _ in files]))
        return attempts

    def result(self, attempts: list[Attempt]) -> Result:
        old = self.entry["result"]
        result = msgspec.convert(old, Result)
        for item, was in zip(result.items, old["items"]):
            if was["review"].startswith(OTHER_NOTEBOOK):
                result.reviews.append(Review(OTHER_NOTEBOOK, was["review"]))
            elif was["review"]:
                item.reviews.append(Review(TOO_MANY_POINTS, was["review"]))
        for place, attempt in enumerate(attempts):
            for file in attempt.files:
                use = old["fates"].get(file.origin, ("set aside", "the submission is held"))
                result.uses[f"{place}/{file.origin}"] = (use[0], use[1])
            if attempt.time and attempt.time.isoformat() == old["time"]:
                result.attempt = result.last_used = place
        return result
