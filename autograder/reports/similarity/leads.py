"""Which hand-ins share much that is rare in this class, with each other or the worked answers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from autograder.reports.similarity.fingerprints import fingerprints, shaded

# What more than a fifth of the class wrote counts for nothing, within these bounds.
FEW, MANY = 4, 20
# A lead needs so many runs that only the two have, or more that a few others have too.
MIN_EVIDENCE = 18
# A pair's strength is its evidence times its share.
MIN_STRENGTH = 2
# That is for a class of this size. A larger one has more pairs, and so stronger ones by chance.
USUAL_CLASS = 35
# A small class cannot show what is common, so both bars rise by this over the square of its size.
SMALL_CLASS = 1000
# An answer matches a worked one if it has this much of it.
MIN_WORKED = 0.8
CANDIDATES = 3
# An answer with fewer shared runs is not shown.
MIN_SHOWN = 2
MAX_LISTED = 50

# An answer's name, and whether it is code.
Slot = tuple[str, bool]
Texts = dict[Slot, str]
Pieces = list[tuple[str, bool]]


@dataclass(frozen=True)
class Lead:
    """`share` is how much of the rare text of the one who has less is shared."""

    student: str
    other: str
    share: float
    answers: dict[str, tuple[Pieces, Pieces]]


@dataclass(frozen=True)
class Leads:
    pairs: list[Lead] = field(default_factory=list)
    published: list[Lead] = field(default_factory=list)
    unlisted: int = 0


class Comparison:
    """`work` has one entry for each hand-in, so teammates are never compared."""

    def __init__(self, work: dict[str, Texts], given: Iterable[tuple[str, bool]]) -> None:
        self.work = work
        self._starter = frozenset[int]().union(*(fingerprints(*each) for each in given))
        runs = {student: self._runs(texts) for student, texts in work.items()}
        self._counts = Counter(chain.from_iterable(runs.values()))
        most = min(MANY, max(FEW, len(work) // 5))
        self._weights = {run: 1 / max(1, n - 1) for run, n in self._counts.items() if n <= most}
        self._rare = {student: own & self._weights.keys() for student, own in runs.items()}
        self._mass = {student: self._evidence(own) for student, own in self._rare.items()}

    def _runs(self, texts: Texts) -> set[int]:
        each = (fingerprints(text, is_code) for (_, is_code), text in texts.items())
        return set[int]().union(*each) - self._starter

    def _evidence(self, runs: Iterable[int]) -> float:
        return sum(self._weights.get(run, 0) for run in runs)

    def pairs(self) -> list[tuple[float, float, str, str]]:
        """The share and the evidence of each student's nearest classmates, strongest first."""
        holders = defaultdict(list)
        for student, runs in self._rare.items():
            for run in runs:
                holders[run].append(student)
        near = set()
        for student, runs in self._rare.items():
            others = Counter(chain.from_iterable(map(holders.__getitem__, runs)))
            del others[student]
            near |= {(min(student, o), max(student, o)) for o, _ in others.most_common(CANDIDATES)}
        scored = []
        for one, other in near:
            evidence = self._evidence(self._rare[one] & self._rare[other])
            scored.append(
                (evidence / min(self._mass[one], self._mass[other]), evidence, one, other)
            )
        return sorted(scored, key=lambda pair: (-pair[0] * pair[1], pair[2:]))

    def like_worked(self, worked: list[Texts]) -> Iterator[tuple[float, float, str, Texts]]:
        """For each student: the share, the evidence, and the worked answers that theirs match."""
        models = [
            (slot, text, self._runs({slot: text}))
            for texts in worked
            for slot, text in texts.items()
        ]
        models = [model for model in models if self._evidence(model[2])]
        for student, texts in self.work.items():
            matched, shared = {}, set()
            for slot, text, runs in models:
                common = runs & fingerprints(texts.get(slot, ""), slot[1])
                if len(common) >= MIN_WORKED * len(runs):
                    matched[slot] = text
                    shared |= common
            if evidence := self._evidence(shared):
                yield evidence / self._mass[student], evidence, student, matched

    def lead(self, student: str, other: str, share: float, theirs: Texts) -> Lead:
        own, answers = self.work[student], {}
        for slot in (slot for slot in own if slot in theirs):
            shared = (
                self._rare[student]
                & fingerprints(own[slot], slot[1])
                & fingerprints(theirs[slot], slot[1])
            )
            if len(shared) >= MIN_SHOWN:
                answers[slot[0]] = (
                    shaded(own[slot], slot[1], shared),
                    shaded(theirs[slot], slot[1], shared),
                )
        return Lead(student, other, share, answers)


def find_leads(work: dict[str, Texts], given: list[tuple[str, bool]], worked: list[Texts]) -> Leads:
    """`given` is the text that students were handed, and whether each part of it is code."""
    comparison = Comparison(work, given)
    margin = SMALL_CLASS / max(5, len(work)) ** 2
    by_chance = math.log(max(USUAL_CLASS, len(work)), USUAL_CLASS) ** 2
    bar = max(MIN_STRENGTH * by_chance, MIN_STRENGTH / 2 + margin)
    pairs = [
        (share, evidence, one, other)
        for share, evidence, one, other in comparison.pairs()
        if evidence >= MIN_EVIDENCE and share * evidence >= bar
    ]
    published = [
        each for each in comparison.like_worked(worked) if each[1] >= MIN_EVIDENCE + margin
    ]
    published.sort(key=lambda found: -found[1])
    return Leads(
        [comparison.lead(a, b, share, work[b]) for share, _, a, b in pairs[:MAX_LISTED]],
        [comparison.lead(s, "", share, texts) for share, _, s, texts in published[:MAX_LISTED]],
        len(pairs[MAX_LISTED:]) + len(published[MAX_LISTED:]),
    )
