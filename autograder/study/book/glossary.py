"""The glossary and the notation, each entry linked to the words that explain it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from nbformat import NotebookNode

from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.study.book import prose

FILE = "glossary.yml"
BOLD = re.compile(r"\*\*([^\W\d][\w -]{1,40})\*\*")
NOT_TERMS = ("you need", "you will be able to", "guess first", "not", "never", "no", "all", "must")
# What a symbol wears over its letter.
DRESS = re.compile(r"\\(mathbf|boldsymbol|mathcal|hat|bar|tilde)\b|[${} ]")
# A phrase is not looked for in code, formulas, tags, headings or the lesson's aims.
NOT_PROSE = r"`[^`]*`|\$\$.+?\$\$|\$[^$]*\$|<[^>\n]*>|^#[^\n]*|\*\*You will be.*?\*\*You need"


class Symbol(msgspec.Struct, forbid_unknown_fields=True):
    """`at` is a phrase of the lesson, where the symbol is explained."""

    symbol: str
    means: str
    at: str
    code: str = ""


class Listed(msgspec.Struct, forbid_unknown_fields=True):
    """What glossary.yml says of one lesson."""

    terms: dict[str, str] = {}
    symbols: list[Symbol] = []


@dataclass(frozen=True)
class Entry:
    name: str
    meaning: str
    link: str
    chapter: str
    code: str = ""

    @property
    def sorts_as(self) -> tuple[bool, str]:
        """Words by the alphabet. Symbols by their bare letter, with the Greek ones last."""
        if not re.fullmatch(r"\$.*\$", self.name):
            return False, self.name.replace("$", "").lower()
        bare = DRESS.sub("", self.name).replace(r"\ell", "l").replace(r"\var", "\\").lower()
        letter = re.findall(r"\\[a-z]+|.|$", bare)[0]
        return letter.startswith("\\"), letter


@dataclass
class Glossary:
    listed: dict[str, Listed]
    terms: list[Entry] = field(default_factory=list)
    symbols: list[Entry] = field(default_factory=list)
    # Phrases that the file names and their lesson no longer has.
    unfound: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, course: Course) -> "Glossary":
        """A course's own file adds to the bundled one, and replaces it for the same lesson."""
        listed: dict[str, Listed] = {}
        for path in (Path(__file__).with_name(FILE), course.root / FILE):
            if path.is_file():
                try:
                    kind = dict[str, Listed] | None
                    listed |= msgspec.yaml.decode(path.read_bytes(), type=kind) or {}
                except msgspec.DecodeError as error:
                    raise Refusal(f"{path} cannot be read: {error}") from error
        return cls(listed)

    def link(self, lesson: str, title: str, chapter: NotebookNode) -> None:
        """Add this lesson's entries, and mark the place of each in its chapter."""
        cells = [cell for cell in chapter.cells[1:] if cell.cell_type == "markdown"]
        listed = self.listed.get(lesson) or Listed(dict(reversed(list(_bold_terms(cells)))))
        # The bracket in "area under the curve (AUC)" need not be in the lesson.
        terms = [Symbol(t, means, t.partition(" (")[0]) for t, means in listed.terms.items()]
        wanted = [(self.terms, t) for t in terms] + [(self.symbols, s) for s in listed.symbols]
        anchors = {at: _mark(cells, at) for at in dict.fromkeys(e.at.lower() for _, e in wanted)}
        for entries, each in wanted:
            if anchor := anchors[each.at.lower()]:
                link = f"{lesson}/index.html#{anchor}"
                entries.append(Entry(each.symbol, each.means, link, title, each.code))
            else:
                self.unfound.append(f'{lesson} does not have the words "{each.at}"')


def _bold_terms(cells: list[NotebookNode]) -> Iterator[tuple[str, str]]:
    """For a lesson that no file lists: each short phrase in bold, with its sentence."""
    for cell in cells:
        unfolded = re.sub(r"(?s)<details.*</details>", "", prose.FENCED.sub("", cell.source))
        for paragraph in unfolded.split("\n\n"):
            for sentence in prose.sentences(prose.LIST_MARK.sub("", paragraph)):
                for term in BOLD.findall(sentence):
                    if len(term.split()) <= 4 and term.lower() not in NOT_TERMS:
                        yield term, " ".join(sentence.split())


def _mark(cells: list[NotebookNode], phrase: str) -> str:
    """Give an id to the phrase where it is first bold, or else first said. Nothing if never."""
    anchor = "term-" + re.sub(r"\W+", "-", phrase).strip("-")
    words = r"\s+".join(map(re.escape, phrase.split()))
    for pattern in (rf"\*\*{words}\*\*", rf"(?<!\w){words}(?!\w)"):
        for cell in cells:
            # Answers and hints are folded, and a link cannot land in them.
            text = re.sub(r'(?s)<details class="(answer|hint)".*', "", cell.source)
            text = prose.FENCED.sub(lambda block: " " * len(block[0]), text)
            for found in re.finditer(f"(?P<at>{pattern})|{NOT_PROSE}", text, re.I | re.M | re.S):
                if found["at"]:
                    before, after = cell.source[: found.start()], cell.source[found.end() :]
                    cell.source = f'{before}<span id="{anchor}">{found[0]}</span>{after}'
                    return anchor
    return ""
