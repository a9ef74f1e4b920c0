"""The students of one lesson, under the ids that its table shows, and the facts about each."""

from collections import defaultdict
from functools import cached_property

from autograder.gradebook.accounts import Account
from autograder.gradebook.directory import OWN_NUMBERS, Directory, public_ids
from autograder.model.errors import Refusal
from autograder.model.facts import Attempt, Decision, Fact, Removal, Roster
from autograder.model.people import are_alike, id_key, name_keys
from autograder.model.student import ANONYMOUS_CANVAS, PER_LESSON, PLAIN, Identity, Student


class Enrolment:
    """`students` is by id, in order. `facts` has each one's attempts and decisions, by key."""

    def __init__(self, directory: Directory, facts: list[Fact], lesson: str) -> None:
        self.directory, self.lesson = directory, lesson
        self.facts: dict[int, list[Fact]] = defaultdict(list)
        self._own: dict[int, list[Account]] = defaultdict(list)
        listed: dict[int, Account] = {}
        for fact in facts:
            if fact.step.lesson != lesson:
                continue
            if isinstance(fact, Roster):
                accounts = [a for identity in fact.people for a in directory.accounts(identity)]
                listed |= {directory.key(account): account for account in accounts}
            elif isinstance(fact, Attempt | Decision):
                for key in directory.keys(fact.who):
                    self.facts[key].append(fact)
            if isinstance(fact, Attempt):
                for account in (a for identity in fact.who for a in directory.accounts(identity)):
                    self._own[directory.key(account)].append(account)
        # Work from Moodle or Brightspace may be that of someone known by another number.
        sources = {a.identities[0].source for accounts in self._own.values() for a in accounts}
        known = {} if sources & OWN_NUMBERS else self._known()
        main = known | listed | {key: min(own, key=_rank) for key, own in self._own.items()}
        for key in removed(directory, facts):
            main.pop(key, None)
        self.students: dict[str, Student] = {}
        # Those with work come first, so that a newcomer to the roster takes no id from them.
        for key in sorted(main, key=lambda key: (key not in self._own, main[key].number)):
            self._enrol(key, main[key])
        self.students = dict(sorted(self.students.items()))
        self.by_key = {student.key: student for student in self.students.values()}

    def _known(self) -> dict[int, Account]:
        lasting = (
            (key, account)
            for key, accounts in self.directory.people.items()
            for account in sorted(accounts, key=_rank, reverse=True)
            if account.identities[0].source not in PER_LESSON
        )
        return dict(lasting)

    def _enrol(self, key: int, main: Account) -> None:
        accounts = self.directory.people[key]
        # An id that came with two names is plain again once they are known to be one person's.
        id_ = min((a.id for a in accounts if _are_variants(a, main)), key=len)
        stem, count = id_, 1
        while id_ in self.students:
            count += 1
            id_ = f"{stem}~{count}"
        names = [a.name for a in sorted(accounts, key=lambda a: (a is main, a.number)) if a.name]
        own = sorted(main.identities, key=lambda identity: identity.lesson != self.lesson)
        others = [
            each for account in accounts if account is not main for each in account.identities
        ]
        self.students[id_] = Student(key, id_, names[-1] if names else "", (*own, *others))

    def find(self, typed: str) -> Student:
        found = self.search(typed)
        if len(found) > 1:
            ids = " or ".join(student.id for student in found[:5])
            raise Refusal(f"{typed!r} could be {ids}. Name one of these ids.")
        if not found:
            raise Refusal(f"There is no student {typed!r} in the inbox or on the roster.")
        return found[0]

    def find_anywhere(self, typed: str) -> Student:
        """Also someone whom only another lesson, or its roster, knows."""
        if not self.search(typed):
            for key, accounts in self.directory.people.items():
                for account in accounts:
                    if account.id == typed and account.identities[0].source not in PER_LESSON:
                        return Student(key, account.id, account.name, tuple(account.identities))
        return self.find(typed)

    def owner_of(self, row: Identity) -> Student | None:
        """The student in a sheet's row, if the row's ids, or else its name, fit just one."""
        for key in self.directory.keys([row]):
            return self.by_key.get(key)
        ids = {id_ for each in self.ids(row) for id_ in self._by_id.get(id_key(each), ())}
        found = [self.students[id_] for id_ in ids] or self.search(row.person.name)
        fitting = [student for student in found if are_alike(student.name, row.person.name)]
        # Someone with another id from the row's own LMS is not the row's student.
        taken = row.source != PLAIN and any(
            i.scope == row.scope for s in fitting for i in s.identities
        )
        return fitting[0] if len(fitting) == 1 and not taken else None

    def search(self, typed: str) -> list[Student]:
        """By the table's id, or else by any other id, or else by the full name."""
        if typed in self.students:
            return [self.students[typed]]
        found = self._by_id.get(id_key(typed)) or {
            student.id for key in name_keys(typed) for student in self._by_name.get(key, [])
        }
        return [self.students[id_] for id_ in sorted(found)]

    @cached_property
    def _by_id(self) -> dict[str, set[str]]:
        index = defaultdict(set)
        for student in self.students.values():
            for id_ in (each for identity in student.identities for each in self.ids(identity)):
                index[id_key(id_)].add(student.id)
        return index

    @cached_property
    def _by_name(self) -> dict[str, list[Student]]:
        index = defaultdict(list)
        for student in self.students.values():
            for key in name_keys(student.name):
                index[key].append(student)
        return index

    def ids(self, identity: Identity) -> list[str]:
        """Those of an identity's ids that hold in this lesson."""
        return identity.person.ids if identity.lesson == self.lesson else public_ids(identity)


def _are_variants(one: Account, other: Account) -> bool:
    return (one.scope, one.identities[0].id) == (other.scope, other.identities[0].id)


def _rank(account: Account) -> tuple[bool, bool, int]:
    """An LMS's own id is shown where there is one."""
    source = account.identities[0].source
    return source == ANONYMOUS_CANVAS, source == PLAIN, account.number


def removed(directory: Directory, facts: list[Fact]) -> set[int]:
    """Those who were removed, and have handed in nothing new since."""
    keys: set[int] = set()
    seen: set[str] = set()
    if any(isinstance(fact, Removal) for fact in facts):
        for fact in facts:
            if isinstance(fact, Removal):
                keys |= directory.keys(fact.who)
            elif isinstance(fact, Attempt) and fact.digest not in seen:
                seen.add(fact.digest)
                # Their old team's work does not bring them back.
                keys -= directory.keys(i for i in fact.who if not directory.is_team(i))
    return keys
