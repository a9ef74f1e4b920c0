"""Who is who, from the facts alone. Two ids are one person's only on evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import TypeVar

from autograder.gradebook.accounts import Account, Accounts, is_label_of
from autograder.model.facts import Attempt, Fact, Join, Roster, SheetMatch
from autograder.model.matching import match
from autograder.model.people import Person, are_alike, id_key, squashed
from autograder.model.student import ANONYMOUS_CANVAS, PER_LESSON, PLAIN, Identity

F = TypeVar("F", bound=Fact)
# Their downloads have numbers that no roster from elsewhere has.
OWN_NUMBERS = {*PER_LESSON, "Brightspace"}
# Their main ids are the institution's, and so mean the same everywhere.
SHARED_IDS = {PLAIN, "Blackboard", "Gradescope"}


def of_kind(kind: type[F], facts: Iterable[Fact]) -> list[F]:
    return [fact for fact in facts if isinstance(fact, kind)]


class Directory:
    """A person's key is the number of their first account.

    `conflicts` are pairs with one id and two names. `namesakes` has, for work that fits several
    rows of a roster, a sentence that says so.
    """

    def __init__(self, facts: list[Fact]) -> None:
        self._accounts = Accounts()
        self._teams: dict[Identity, list[Account]] = {}
        self._suspects: list[tuple[Account, Account]] = []
        self._namesakes: dict[Account, str] = {}
        rosters, attempts = of_kind(Roster, facts), of_kind(Attempt, facts)
        self._list(rosters)
        self._add_submitters(attempts, rosters)
        self._follow_decisions(facts)
        self._join_by_shared_ids(rosters)
        self._join_by_attachment(attempts)
        self._join_to_rosters()
        self.people: dict[int, list[Account]] = defaultdict(list)
        for account in self._accounts.all:
            self.people[self.key(account)].append(account)
        self.namesakes = {self.key(account): text for account, text in self._namesakes.items()}
        self.conflicts = self._conflicts(of_kind(Join, facts))

    def key(self, account: Account) -> int:
        return self._accounts.root(account).number

    def accounts(self, identity: Identity) -> list[Account]:
        """One for a person, several for a team, and none for a stranger."""
        if identity in self._teams:
            return self._teams[identity]
        return [account] if (account := self._accounts.lookup(identity)) else []

    def keys(self, who: Iterable[Identity]) -> set[int]:
        return {self.key(account) for identity in who for account in self.accounts(identity)}

    def is_team(self, identity: Identity) -> bool:
        return identity in self._teams

    def _add(self, identity: Identity, account: Account | None = None) -> Account:
        account = self._accounts.add(identity, account)
        # One person may have several plain ids, such as a login and a number.
        among = account.identities[0].id if account.scope == PLAIN else ""
        self._accounts.seat(account, (account.scope, among))
        return account

    def _list(self, rosters: list[Roster]) -> None:
        for roster in rosters:
            for identity in roster.people:
                account = self._add(identity)
                account.is_listed = True
                self._accounts.seat(account, roster.step.number)

    def _add_submitters(self, attempts: list[Attempt], rosters: list[Roster]) -> None:
        groups = self._groups(rosters)
        handed_in = list(dict.fromkeys(each for attempt in attempts for each in attempt.who))
        for identity in sorted(handed_in, key=lambda each: each.source == PLAIN):
            if members := self._team(identity, groups):
                self._teams[identity] = members
            elif identity.source != PLAIN:
                self._add(identity)
        # A folder that the instructor named after a student of the report is that student's.
        shown: dict[tuple[str, str], list[Account]] = defaultdict(list)
        for account in self._accounts.all:
            source = account.identities[0].source
            lessons = {each.lesson for each in account.identities}
            if source != PLAIN or "~" in account.id:
                for lesson in lessons if source in PER_LESSON else {*lessons, ""}:
                    shown[lesson, id_key(account.id)].append(account)
        for identity in handed_in:
            if identity.source == PLAIN and identity not in self._teams:
                key = id_key(identity.id)
                found = shown.get((identity.lesson, key)) or shown.get(("", key), [])
                self._add(identity, found[0] if found else None)

    def _groups(self, rosters: list[Roster]) -> dict[tuple[str, str], list[Account]]:
        """By lesson and name. Groups change, so one lesson's say nothing about another's."""
        with_groups = {r.step for r in rosters if any(each.person.group for each in r.people)}
        latest = {
            (roster.step.lesson, self._add(identity)): squashed(identity.person.group)
            for roster in rosters
            for identity in roster.people
            if identity.person.group or roster.step in with_groups
        }
        groups = defaultdict(list)
        for (lesson, account), name in latest.items():
            groups[lesson, name].append(account)
        return {key: members for key, members in groups.items() if key[1]}

    def _team(
        self, identity: Identity, groups: dict[tuple[str, str], list[Account]]
    ) -> list[Account]:
        if not groups or identity.source not in ("Moodle", "Canvas", PLAIN):
            return []
        name = identity.id if identity.source == PLAIN else identity.label or identity.person.name
        members = groups.get((identity.lesson, squashed(name)), []) if name else []
        own = self._accounts.lookup(identity)
        if not own or not own.is_listed or identity.source == "Moodle":
            return members
        # Canvas gives the id of whoever uploaded it. A plain folder with a student's id is theirs.
        return members if identity.label and not is_label_of(identity.label, own.name) else []

    def _follow_decisions(self, facts: list[Fact]) -> None:
        rows: dict[Account, SheetMatch] = {}
        for fact in facts:
            if isinstance(fact, SheetMatch):
                rows |= dict.fromkeys(self.accounts(fact.who[0]), fact)
            elif isinstance(fact, Join) and (pair := self._pair(fact)):
                if fact.apart:
                    for account in pair:
                        self._accounts.seat(account, fact.step.number)
                else:
                    self._accounts.join(*pair, even_rivals=True)
        for account, fact in rows.items():
            self._accounts.join(account, self._add(fact.row))

    def _pair(self, join: Join) -> tuple[Account, Account] | None:
        one, other = map(self._accounts.lookup, join.who)
        return (one, other) if one and other else None

    def _join_by_shared_ids(self, rosters: list[Roster]) -> None:
        """An e-mail address or a student number in two sheets is one person's."""
        # What two rows of one sheet share, such as "none", tells nobody apart.
        common = {
            key
            for roster in rosters
            for key, count in Counter(
                key for each in roster.people for key in set(map(id_key, each.person.ids[1:]))
            ).items()
            if count > 1
        }
        holders: dict[str, dict[Account, Identity]] = defaultdict(dict)
        for account in self._accounts.all:
            for identity in account.identities:
                if account.is_listed or len(identity.person.ids) > 1:
                    for key in set(map(id_key, public_ids(identity))) - common:
                        holders[key][account] = identity
        for key, held in holders.items():
            (first, known), *others = held.items()
            for account, identity in others:
                is_shared = all(_is_shared(key, each) for each in (known, identity))
                names = first.name, account.name
                if "@" in key or are_alike(*names) and (is_shared or all(names)):
                    # A username or a student number can change. An LMS's own number cannot.
                    can_change = {known.source, identity.source} <= SHARED_IDS - {PLAIN}
                    self._accounts.join(
                        first, account, can_change and all(names) and are_alike(*names)
                    )
                elif known.id == identity.id and not are_alike(*names):
                    self._suspects.append((first, account))

    def _join_by_attachment(self, attempts: list[Attempt]) -> None:
        """Canvas gives an upload the same number with and without its student's name."""
        named = {a.order: a.who[0] for a in attempts if a.source == "Canvas" and a.order}
        for attempt in attempts:
            if attempt.source == ANONYMOUS_CANVAS and attempt.order in named:
                for account in self.accounts(named[attempt.order])[:1]:
                    self._accounts.join(self._add(attempt.who[0]), account)

    def _join_to_rosters(self) -> None:
        """Work whose id no roster of its own LMS has: by another id, or by a name that one has."""
        listed: dict[Account, list[Account]] = defaultdict(list)
        for account in self._accounts.all:
            if account.is_listed:
                listed[self._accounts.root(account)].append(account)
        by_scope: dict[str, dict[str, Account]] = defaultdict(dict)
        for account in self._accounts.all:
            by_scope[account.scope][account.id] = account
        roots, people = list(listed), [_as_one(accounts) for accounts in listed.values()]
        for accounts in by_scope.values():
            is_foreign = next(iter(accounts.values())).identities[0].source in OWN_NUMBERS
            open_ = {
                id_: account.name
                for id_, account in accounts.items()
                if self._accounts.root(account) not in listed and (account.name or not is_foreign)
            }
            if not (open_ and people):
                continue
            found = match(people, open_, foreign_numbers=is_foreign)
            for id_, place in found.places.items():
                self._accounts.join(accounts[id_], roots[place])
            for id_, doubt in found.doubts.items():
                if id_ in found.renamed:
                    self._suspects.append((roots[found.renamed[id_]], accounts[id_]))
                else:
                    self._namesakes[accounts[id_]] = doubt

    def _conflicts(self, joins: list[Join]) -> list[tuple[int, int]]:
        def keys(pair: Iterable[Account]) -> tuple[int, int]:
            first, second = sorted(map(self.key, pair))
            return first, second

        settled = {keys(pair) for join in joins if (pair := self._pair(join))}
        same_id = [p for each in self._accounts.by_id.values() for p in combinations(each[:5], 2)]
        pairs = dict.fromkeys(map(keys, same_id + self._suspects))
        return [pair for pair in pairs if pair[0] != pair[1] and pair not in settled]


def public_ids(identity: Identity) -> list[str]:
    """The ids that mean something outside the identity's lesson."""
    return identity.person.ids[identity.source in PER_LESSON :]


def _is_shared(key: str, identity: Identity) -> bool:
    return identity.source in SHARED_IDS or key != id_key(identity.id)


def _as_one(accounts: list[Account]) -> Person:
    identities = [identity for account in accounts for identity in account.identities]
    first, *others = dict.fromkeys(id_ for each in identities for id_ in public_ids(each)) or [""]
    name = next((account.name for account in reversed(accounts) if account.name), "")
    return Person(first, name, aliases=tuple(others))
