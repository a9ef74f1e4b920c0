"""The index that search.js reads: the book's sections, and the glossary's terms."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

from autograder.model.markup import instructors_markdown
from autograder.study.book.glossary import Entry

# A result must give no answer away, and these hold nothing else worth finding.
UNSEARCHED = "details.answer, details.hint, script, form, .headerlink, .aside, #get-notebook"


def index_script(html: Path, pages: Sequence[str], terms: Sequence[Entry]) -> str:
    """A script, since a page that is opened from disk may not fetch a file."""
    sections = [section for page in pages for section in _sections(html, page)]
    names = [{"name": term.name.replace("$", ""), "link": term.link} for term in terms]
    return f"const BOOK = {json.dumps({'sections': sections, 'terms': names})};\n"


def _sections(html: Path, page: str) -> Iterator[dict[str, Any]]:
    soup = BeautifulSoup((html / page).read_text(encoding="utf-8"), "html.parser")
    for unwanted in soup.select(UNSEARCHED):
        unwanted.extract()
    for formula in soup.select(".math"):
        formula.string = _in_letters(formula.get_text())
    sections = soup.select("article section")
    chapter = _words(sections[0].select_one("h1"))
    for section in sections:
        section.extract()
    for section in sections:
        heading = _words(section.select_one("h1, h2, h3, h4, h5, h6"), remove=True)
        anchors = [f"{page}#{term['id']}" for term in section.select("span[id^=term-]")]
        # These are searched, but never quoted.
        aside = [_words(p, remove=True) for p in section.select("details, .cell, div.math, table")]
        yield {
            "link": f"{page}#{section['id']}",
            "chapter": chapter,
            "heading": heading,
            "text": _words(section),
            "aside": " ".join(aside),
            "anchors": anchors,
        }


def _in_letters(formula: str) -> str:
    r"""σ for \(\sigma\), so that it can be quoted and found."""
    page = BeautifulSoup(instructors_markdown(f"${formula.strip()[2:-2].strip()}$"), "html.parser")
    return unicodedata.normalize("NFKC", page.get_text().strip())


def _words(element: Tag | None, remove: bool = False) -> str:
    if element is None:
        return ""
    return " ".join((element.extract() if remove else element).get_text().split())
