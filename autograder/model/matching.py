"""Which person handed in which submission. A doubt is reported, never settled by a guess."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntEnum

from autograder.model.errors import Refusal
from autograder.model.people import Person, are_alike, id_key, name_keys, words

SHOWN = 5  # Candidates named in a message. It also keeps a sheet full of namesakes cheap.


class By(IntEnum):
    """The grounds for a match, from weak to strong."""

    NAME = 1
    ID = 2
    CHOICE = 3


@dataclass
class Matching:
    places: dict[str, int] = field(default_factory=dict)  # Student to their place among the people.
    grounds: dict[str, By] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    # Students whose id belongs to someone of another name, with that person's place.
    renamed: dict[str, int] = field(default_factory=dict)


def match(
    people: list[Person],
    students: dict[str, str],
    choices: dict[str, str] | None = None,
    foreign_numbers: bool = False,
) -> Matching:
    """Match students (id to full name, or "") by the user's choice, else by id, else by name.

    foreign_numbers: the students' numbers may be unrelated to the people's, as in Brightspace.
    """
    index, choices, matching = _Index(people), choices or {}, Matching()
    # Where ids of one kind are found, one that is not found belongs to someone who has left the
    # course, and their mark must not go to a namesake.
    found_kinds = {
        student.isdigit()
        for student, name in students.items()
        if not foreign_numbers and any(index.fits(p, name) for p in index.with_id(student))
    }
    claims: dict[int, list[tuple[By, str]]] = defaultdict(list)
    for student, name in students.items():
        if student in choices:
            by, places = By.CHOICE, index.chosen(student, choices[student])
        else:
            by, places = _candidates(index, student, name, foreign_numbers)
        if by is By.NAME and student.isdigit() in found_kinds and not _is_name(student):
            continue
        if by is By.ID and not index.fits(places[0], name) and len(places) == 1:
            matching.renamed[student] = places[0]
            matching.doubts[student] = f"{student} ({name}) has the id of {people[places[0]]}."
        elif len(places) == 1:
            claims[places[0]].append((by, student))
        elif places:
            options = " or ".join(str(people[place]) for place in places)
            matching.doubts[student] = f"{student}{name and f' ({name})'} could be {options}."
    for place, claimants in claims.items():
        strongest = max(claimants)[0]
        rivals = [student for by, student in claimants if by is strongest]
        if len(rivals) == 1:
            matching.places[rivals[0]], matching.grounds[rivals[0]] = place, strongest
        else:
            doubt = f"{' and '.join(rivals[:SHOWN])} could each be {people[place]}."
            matching.doubts.update(dict.fromkeys(rivals, doubt))
    return matching


def _candidates(index: "_Index", student: str, name: str, foreign: bool) -> tuple[By, list[int]]:
    by_id = index.with_id(student)
    by_name = index.with_name(name or (student if _is_name(student) else ""))
    if any(index.fits(place, name) for place in by_id):
        return By.ID, by_id
    if not by_id or (foreign and student.isdigit()):
        return By.NAME, by_name
    return By.ID, by_id + by_name  # If the name is someone else's, that is a doubt.


def _is_name(student: str) -> bool:
    """A folder in a plain inbox may be called "Sample Müller" or "mueller_sample"."""
    parts = words(student)
    return len(parts) > 1 and not any(letter in "@0123456789" for letter in student)


class _Index:
    def __init__(self, people: list[Person]) -> None:
        self.people = people
        self.by_student: dict[str, list[int]] = defaultdict(list)
        self.by_id: dict[str, list[int]] = defaultdict(list)
        self.by_name: dict[str, list[int]] = defaultdict(list)
        for place, person in enumerate(people):
            self.by_student[person.student].append(place)
            for key in set(map(id_key, person.ids)):
                self.by_id[key].append(place)
            for key in name_keys(person.name):
                self.by_name[key].append(place)

    def with_id(self, student: str) -> list[int]:
        return self.by_id[id_key(student)][:SHOWN]

    def with_name(self, name: str) -> list[int]:
        return sorted({place for key in name_keys(name) for place in self.by_name[key][:SHOWN]})

    def fits(self, place: int, name: str) -> bool:
        """Nothing in the name speaks against this person."""
        return are_alike(name, self.people[place].name)

    def chosen(self, student: str, sheet_id: str) -> list[int]:
        if not sheet_id:
            return []
        # The main id comes first, so that an id found in two columns can still be chosen.
        places = self.by_student[sheet_id] or self.with_id(sheet_id)
        if len(places) != 1:
            rows = "more than one row" if places else "no row"
            raise Refusal(f"--match {student}={sheet_id}: {rows} of the sheet has that id.")
        return places
