"""Students, and the ids by which downloads and rosters call them."""

from dataclasses import dataclass

from autograder.model.people import Person

PLAIN = "plain"
ANONYMOUS_CANVAS = "anonymous Canvas"
# These number their students anew for each assignment.
PER_LESSON = {"Moodle", ANONYMOUS_CANVAS}


@dataclass(frozen=True)
class Identity:
    """Someone as one download or roster has them. A team that handed in has one too.

    `source` is the LMS whose id it is. `label` is what Canvas's file names have for a name.
    """

    person: Person
    source: str = PLAIN
    lesson: str = ""
    label: str = ""

    @property
    def id(self) -> str:
        return self.person.student

    @property
    def scope(self) -> str:
        """Within one scope, an id means one person."""
        return f"{self.source}: {self.lesson}" if self.source in PER_LESSON else self.source

    @property
    def lms(self) -> str:
        return "Canvas" if self.source == ANONYMOUS_CANVAS else self.source

    def __str__(self) -> str:
        name = self.person.name or self.label
        return f"{name} ({self.id})" if name else self.id


@dataclass(frozen=True)
class Student:
    """One person in one lesson. `key` is the same in every lesson, and `id` is the one to show.

    The first of the `identities` is the one that `id` comes from.
    """

    key: int
    id: str
    name: str
    identities: tuple[Identity, ...]
