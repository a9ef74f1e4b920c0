"""Accounts, and which of them are one person's. An account is an id in its scope, with one name."""

from collections import defaultdict
from dataclasses import dataclass, field

from autograder.model.people import are_alike, squashed
from autograder.model.student import Identity


@dataclass(eq=False)
class Account:
    """`id` is the identities' own, with ~2 after it for the second name that it came with."""

    number: int
    scope: str
    id: str
    identities: list[Identity] = field(default_factory=list)
    is_listed: bool = False

    @property
    def name(self) -> str:
        return next((i.person.name for i in reversed(self.identities) if i.person.name), "")

    def admits(self, identity: Identity) -> bool:
        """A label may be a team's name, so labels are compared only within a lesson."""
        return all(
            are_alike(identity.person.name, own.person.name)
            and (identity.lesson != own.lesson or _are_alike_labels(identity.label, own.label))
            for own in self.identities
        )


def _are_alike_labels(label: str, other: str) -> bool:
    return not label or not other or squashed(label) == squashed(other)


def is_label_of(label: str, name: str) -> bool:
    """Canvas runs the parts of a name together, and may drop letters that have accents."""
    letters = sorted(squashed(label))
    return letters in (
        sorted(squashed(name)),
        sorted(squashed(name.encode("ascii", "ignore").decode())),
    )


class Accounts:
    """Sets of accounts, by union and find. Only the instructor can join two rivals.

    Two accounts are rivals if an LMS or one roster has them as different people.
    """

    def __init__(self) -> None:
        self.all: list[Account] = []
        self.by_id: dict[tuple[str, str], list[Account]] = defaultdict(list)
        self._known: dict[Identity, Account] = {}
        self._parent: dict[Account, Account] = {}
        self._seats: dict[Account, dict[object, set[Account]]] = defaultdict(dict)

    def lookup(self, identity: Identity) -> Account | None:
        if identity in self._known:
            return self._known[identity]
        fitting = [
            a for a in self.by_id.get((identity.scope, identity.id), []) if a.admits(identity)
        ]
        named = (a for a in fitting if identity.label and is_label_of(identity.label, a.name))
        return next(named, fitting[0] if fitting else None)

    def add(self, identity: Identity, account: Account | None = None) -> Account:
        """To the account given, or else the one that fits, or else a new one."""
        if identity not in self._known:
            account = account or self.lookup(identity) or self._open(identity)
            account.identities.append(identity)
            self._known[identity] = account
        return self._known[identity]

    def _open(self, identity: Identity) -> Account:
        namesakes = self.by_id[identity.scope, identity.id]
        suffix = f"~{len(namesakes) + 1}" if namesakes else ""
        account = Account(len(self.all), identity.scope, identity.id + suffix)
        self.all.append(account)
        namesakes.append(account)
        return account

    def seat(self, account: Account, among: object) -> None:
        """Accounts seated among the same thing, such as an LMS or a roster, are rivals."""
        self._seats[self.root(account)].setdefault(among, set()).add(account)

    def root(self, account: Account) -> Account:
        while account in self._parent:
            account = self._parent[account]
        return account

    def are_rivals(self, one: Account, other: Account) -> bool:
        seats, others = self._seats[self.root(one)], self._seats[self.root(other)]
        return any(not seats[among] & others[among] for among in seats.keys() & others.keys())

    def join(self, one: Account, other: Account, even_rivals: bool = False) -> None:
        first, second = sorted((self.root(one), self.root(other)), key=lambda a: a.number)
        if first is not second and (even_rivals or not self.are_rivals(first, second)):
            self._parent[second] = first
            for among, seated in self._seats.pop(second, {}).items():
                self._seats[first].setdefault(among, set()).update(seated)
