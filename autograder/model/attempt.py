"""A student's files."""

import hashlib
import io
import json
import zipfile
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from autograder.model.files import write_whole

TIMESTAMP = "timestamp.txt"


@dataclass(frozen=True)
class File:
    """`origin` is its name in the inbox, and `path` its name among the student's files.

    `time` is in ISO form, and has no offset where it is on an LMS's clock.
    """

    origin: str
    path: str
    content: bytes = b""
    order: float = 0
    time: str = ""
    late: bool = False
    refused: str = ""
    aside: str = ""

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


@dataclass(frozen=True)
class Upload:
    student: str
    name: str
    kind: str
    files: list[File] = field(default_factory=list)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(self._index().encode())
        for file in self.files:
            digest.update(hashlib.sha256(file.content).digest())
        return digest.hexdigest()

    @property
    def order(self) -> float:
        return max((file.order for file in self.files), default=0)

    def save(self, path: Path) -> None:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("index.json", self._index())
            for number, file in enumerate(self.files):
                archive.writestr(str(number), file.content)
        write_whole(path, packed.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Upload":
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read("index.json"))
            files = [
                File(**f | {"content": archive.read(str(i))}) for i, f in enumerate(index["files"])
            ]
        return cls(**index | {"files": files})

    def _index(self) -> str:
        files = [asdict(file) | {"content": None} for file in self.files]
        return json.dumps(
            {"student": self.student, "name": self.name, "kind": self.kind, "files": files}
        )
