"""The class record on disk: one SQLite file, so that a step is kept whole or not at all."""

import contextlib
import getpass
import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from autograder.model.attempt import File
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.facts import AnyFact, Attempt, Fact, Step, StoredFile, Undo
from autograder.model.result import Result

FORMAT = 2
WAIT_SECONDS = 600
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS steps (number INTEGER PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, step INTEGER NOT NULL, body TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS files (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS results (
    lesson TEXT, work TEXT, fingerprint TEXT, retry INTEGER, held INTEGER, body TEXT,
    PRIMARY KEY (lesson, work));
CREATE TABLE IF NOT EXISTS notes (lesson TEXT, name TEXT, body TEXT, PRIMARY KEY (lesson, name));
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def dumps(value: object) -> str:
    # Students' text may hold lone surrogates, which only the standard library's JSON can carry.
    return json.dumps(msgspec.to_builtins(value))


def loads(text: str, kind: Any) -> Any:
    return msgspec.convert(json.loads(text), kind)


@contextlib.contextmanager
def open_record(course: Course) -> Iterator["Record"]:
    path = course.private / "record.db"
    try:
        with contextlib.closing(_connect(path)) as db:
            yield Record(course, db)
    except sqlite3.Error as error:
        raise Refusal(f"The class record, {path}, cannot be used: {error}.") from error


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise Refusal(f"{path} was written by a newer bayeslab. Please upgrade.")
    if not version:
        db.executescript(SCHEMA)
    return db


class Record:
    """Steps, facts and files are only added to. Results and notes can be made again from them."""

    def __init__(self, course: Course, db: sqlite3.Connection) -> None:
        self.course, self._db = course, db
        self._facts: dict[int, Fact] = {}
        self._steps: dict[int, Step] = {}

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """An error inside leaves the record as it was."""
        if self._db.in_transaction:
            yield
            return
        self._db.execute("BEGIN IMMEDIATE")
        try:
            yield
            self._db.commit()
        except BaseException:
            self._db.rollback()
            self._facts, self._steps = {}, {}
            raise

    def add(self, lesson: str, action: str, facts: Iterable[Fact], by: str = "") -> Step | None:
        """As one step, unless there are no facts."""
        if not (bodies := list(map(dumps, facts))):
            return None
        with self.transaction():
            number = self.last_step + 1
            step = Step(number, datetime.now(UTC), by or user_name(), lesson, action)
            self._db.execute("INSERT INTO steps VALUES (?, ?)", (number, dumps(step)))
            self._db.executemany(
                "INSERT INTO facts (step, body) VALUES (?, ?)", [(number, body) for body in bodies]
            )
        return step

    @property
    def last_step(self) -> int:
        return self._db.execute("SELECT max(number) FROM steps").fetchone()[0] or 0

    @property
    def outside_changes(self) -> int:
        """Another number after each change that was not made through this Record."""
        return self._db.execute("PRAGMA data_version").fetchone()[0]

    def all_facts(self) -> list[Fact]:
        """Oldest first, with those that were taken back."""
        query = """SELECT id, step, facts.body, steps.body FROM facts JOIN steps ON step = number
            WHERE id > ? ORDER BY id"""
        known = next(reversed(self._facts), 0)
        for id_, number, body, step in self._db.execute(query, (known,)).fetchall():
            if number not in self._steps:
                self._steps[number] = loads(step, Step)
            fact = loads(body, AnyFact)
            self._facts[id_] = msgspec.structs.replace(fact, step=self._steps[number])
        return list(self._facts.values())

    def facts(self) -> list[Fact]:
        """Those that stand, oldest first."""
        facts = self.all_facts()
        withdrawn = taken_back(facts)
        return [fact for fact in facts if fact.step.number not in withdrawn]

    def store(self, file: File) -> StoredFile:
        digest = hashlib.sha256(file.content).hexdigest()
        self._db.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (digest, file.content))
        return StoredFile(file.origin, file.path, digest, file.order, file.refused, file.aside)

    def files(self, attempts: Iterable[Attempt]) -> list[File]:
        return [
            File(f.origin, f.path, self._content(f.content), f.order, f.refused, f.aside, number)
            for number, attempt in enumerate(attempts)
            for f in attempt.files
        ]

    def _content(self, digest: str) -> bytes:
        query = "SELECT content FROM files WHERE digest = ?"
        return self._db.execute(query, (digest,)).fetchone()[0]

    def result(self, lesson: str, work: str, fingerprint: str | None = None) -> Result | None:
        """With a fingerprint, only one that was made from that version of the assignment."""
        query = "SELECT fingerprint, body FROM results WHERE lesson = ? AND work = ?"
        row = self._db.execute(query, (lesson, work)).fetchone()
        return loads(row[1], Result) if row and fingerprint in (None, row[0]) else None

    def finished(self, lesson: str, fingerprint: str) -> dict[str, bool]:
        """The work that need not be graded again, each with whether it is held."""
        query = "SELECT work, held FROM results WHERE lesson = ? AND fingerprint = ? AND NOT retry"
        return dict(self._db.execute(query, (lesson, fingerprint)))

    def save_result(self, lesson: str, work: str, fingerprint: str, result: Result) -> None:
        row = (lesson, work, fingerprint, result.retry, bool(result.held), dumps(result))
        self._db.execute("REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?)", row)

    def note(self, lesson: str, name: str, kind: Any = Any) -> Any:
        query = "SELECT body FROM notes WHERE lesson = ? AND name = ?"
        row = self._db.execute(query, (lesson, name)).fetchone()
        return loads(row[0], kind) if row else None

    def notes(self, lesson: str, prefix: str) -> dict[str, Any]:
        query = "SELECT name, body FROM notes WHERE lesson = ? AND instr(name, ?) = 1"
        rows = self._db.execute(query, (lesson, prefix))
        return {name.removeprefix(prefix): json.loads(body) for name, body in rows}

    def lessons_with_note(self, name: str) -> list[str]:
        query = "SELECT lesson FROM notes WHERE name = ? ORDER BY lesson"
        return [lesson for (lesson,) in self._db.execute(query, (name,))]

    def set_note(self, lesson: str, name: str, value: object) -> None:
        if value is None:
            self._db.execute("DELETE FROM notes WHERE lesson = ? AND name = ?", (lesson, name))
        else:
            self._db.execute("REPLACE INTO notes VALUES (?, ?, ?)", (lesson, name, dumps(value)))

    def rewrite(self, facts: list[Fact | None], keep_results: set[str]) -> None:
        """For erasing only. `facts` has a replacement, or None, for each of `all_facts`."""
        self._db.execute("PRAGMA secure_delete = ON")
        with self.transaction():
            for (id_, old), new in zip(self._facts.items(), facts, strict=True):
                if new is None:
                    self._db.execute("DELETE FROM facts WHERE id = ?", (id_,))
                elif new != old:
                    body = dumps(msgspec.structs.replace(new, step=Step()))
                    self._db.execute("UPDATE facts SET body = ? WHERE id = ?", (body, id_))
            used = {f.content for fact in facts if isinstance(fact, Attempt) for f in fact.files}
            for table, key, kept in (("files", "digest", used), ("results", "work", keep_results)):
                present = {row[0] for row in self._db.execute(f"SELECT {key} FROM {table}")}
                gone = [(each,) for each in present - kept]
                self._db.executemany(f"DELETE FROM {table} WHERE {key} = ?", gone)
        self._facts = {}

    def compact(self) -> None:
        """Leaves no trace of what was deleted."""
        self._db.execute("VACUUM")


def taken_back(facts: list[Fact]) -> dict[int, int]:
    """Each step that does not stand, with the step that took it back."""
    withdrawn: dict[int, int] = {}
    for fact in reversed(facts):
        if isinstance(fact, Undo) and fact.step.number not in withdrawn:
            withdrawn[fact.target] = fact.step.number
    return withdrawn


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run under an id that has no name.
        return ""
