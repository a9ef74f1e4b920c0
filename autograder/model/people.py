"""People, and what makes two spellings of an id or a name the same."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

# Letters that Unicode does not take apart into a base and an accent, and apostrophes.
_PLAIN = str.maketrans("øłđðı", "olddi", "'’`ʼ") | str.maketrans({"æ": "ae", "œ": "oe"})
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


@dataclass(frozen=True)
class Person:
    student: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  # Their other ids, such as a login or a student number.
    group: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def ids(self) -> list[str]:
        return [one for one in (self.student, self.email, *self.aliases) if one]

    def __str__(self) -> str:
        return f"{self.name} ({self.student})" if self.name else self.student


def person(ids: list[str], first: str = "", last: str = "", email: str = "") -> Person:
    """Someone known by the first id that they have, or by "" if they have none."""
    ids = [re.sub(r"^(\d+)\.0$", r"\1", one) for one in ids]  # As pandas saves a column with gaps.
    student, *others = dict.fromkeys(one for one in [*ids, email] if one) or [""]
    first, last = (" ".join(unicodedata.normalize("NFC", n).split()) for n in (first, last))
    return Person(student, first, last, email, tuple(one for one in others if one != email))


def split_name(name: str) -> tuple[str, str]:
    """First and last name, from "Last, First" or "First Last"."""
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = " ".join(name.split()).rpartition(" ")
    return first, last


def id_key(student: str) -> str:
    """Brightspace puts # before an id, and spreadsheets drop leading zeros."""
    plain = _fold(student).strip().removeprefix("#")
    return plain.lstrip("0") or "0" if plain.isdigit() else plain


def words(text: str) -> list[str]:
    """The words without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", _fold(text).translate(_PLAIN))
    return re.findall(r"[^\s!-/:-@\[-`{-~‐-—]+", re.sub("[\u0300-\u036f]", "", letters))


@lru_cache(maxsize=50_000)
def name_keys(name: str) -> set[str]:
    """Two names are the same if they share a key. Müller is both Muller and Mueller."""
    spellings = (name, _fold(name).translate(_SPELLED_OUT))
    return {" ".join(sorted(words(spelling))) for spelling in spellings} - {""}


def are_alike(name: str, other: str) -> bool:
    """Whether two names may be one person's. One of them may lack a middle name."""
    if not name or not other or name == other or squashed(name) == squashed(other):
        return True
    pairs = [(set(a.split()), set(b.split())) for a in name_keys(name) for b in name_keys(other)]
    return any(a == b or len(a & b) >= 2 and (a < b or b < a) for a, b in pairs)


def squashed(name: str) -> str:
    """Its letters and digits alone, as in an LMS's file names."""
    return "".join(filter(str.isalnum, "".join(words(name))))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
