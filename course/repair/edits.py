"""What a student added to one of the instructor's cells.

Code added to a locked cell becomes a cell of their own, above or below. The instructor's still runs
whole, so the addition can do nothing that a new cell could not.
"""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from course.repair.cells import Cell, Master, MasterCell
from course.repair.names import defined_names, global_names, needed_by, parse

# Comparing texts takes time that grows with the square of their length.
MOST_COMPARED = 1000
LIKE_AN_EDIT = 0.7
TOKEN = re.compile(r"\w+|\S")
WORD = re.compile(r"\s{0,80}\S+")


@dataclass(frozen=True)
class Statement:
    """`form` is the same however it is laid out. A comment has none."""

    text: str
    form: str = ""
    sets: frozenset[str] = frozenset()
    is_import: bool = False


def split_locked(cell: Cell, wanted: MasterCell, protected: set[str]) -> tuple[Cell, Cell, Cell]:
    """The additions that run first, the locked cell without additions, and those that run after.

    An edit of a given statement is no addition, nor is one that sets a `protected` name.
    """
    given, theirs = _statements(wanted.released), _statements(cell.source)
    forms, their_forms = ({s.form for s in each if s.form} for each in (given, theirs))
    missing = [each for each in given if each.form and each.form not in their_forms]
    places = [place for place, each in enumerate(theirs) if each.form in forms]
    # A test must see what stands above any of its lines. Other code needs its own imports first.
    turn = (places[-1] if wanted.is_test else places[0]) if places else len(theirs)
    above: list[Statement] = []
    below: list[Statement] = []
    is_intact = bool(theirs) and not missing
    for place, each in enumerate(theirs):
        if each.form in forms or not each.form and each.text.lstrip("# ") in wanted.released:
            continue
        if each.sets & protected or any(_is_edit(each, other) for other in missing):
            is_intact = False
        else:
            (above if place < turn else below).append(each)
    source = wanted.released if is_intact else cell.source
    rest = replace(cell, source=source, has_lines_taken_out=any(s.form for s in above + below))
    rest.has_all_given_lines = bool(theirs) and not missing
    first, last = (
        Cell("code", "\n".join(each.text for each in part), tags=cell.tags, saved=cell.saved)
        for part in (above, below)
    )
    return first, rest, last


def protected_names(master: Master, wanted: MasterCell) -> set[str]:
    """What this cell gives the student, and what any test takes from Python or a locked cell."""
    given, tested, answered = set(dir(builtins)), set[str](), set[str]()
    locked = []
    for cell in master.cells:
        if cell.kind == "code" and cell.is_answer:
            answered |= defined_names(cell.model)
        elif cell.is_test:
            given |= defined_names(cell.source) - _variables(cell.source)
            tested |= global_names(cell.source)
        elif cell.kind == "code" and cell.is_locked:
            given |= defined_names(cell.source)
            locked.append(cell.source)
    tested = needed_by(tested, locked)
    own = frozenset() if wanted.is_test else defined_names(wanted.released)
    return (given & tested | own) - answered


def _variables(source: str) -> set[str]:
    """A test sets its own variables afresh, so a student may use the same names."""
    nodes = ast.walk(parse(source) or ast.Pass())
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def _is_edit(theirs: Statement, given: Statement) -> bool:
    if not theirs.form or theirs.is_import:
        return False
    return bool(theirs.sets & given.sets) or is_like(theirs.text, given.text, LIKE_AN_EDIT)


def _statements(source: str) -> list[Statement]:
    """With the comments between them. Code that is not valid has none."""
    tree, lines, found, done = parse(source), source.split("\n"), [], 0
    if tree is None:
        return []
    for node in tree.body[:MOST_COMPARED]:
        start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        found += _comments(lines[done : start - 1])
        done = node.end_lineno or start
        found += _split_import(node) if isinstance(node, ast.Import | ast.ImportFrom) else []
        text = _text(node, lines[start - 1 : done])
        if not isinstance(node, ast.Import | ast.ImportFrom) and not text.startswith("%%"):
            form = text if isinstance(node, ast.Pass) else ast.dump(node)
            found.append(Statement(text, form, _changed_by(node, text)))
    return found + _comments(lines[done:])


def _comments(lines: list[str]) -> list[Statement]:
    return [Statement(line.strip()) for line in lines if line.strip().startswith("#")]


def _split_import(node: ast.Import | ast.ImportFrom) -> Iterator[Statement]:
    """One for each name, since a student may add theirs to a given line."""
    start = f"from {'.' * node.level}{node.module or ''} " if type(node) is ast.ImportFrom else ""
    for alias in node.names:
        text = f"{start}import {ast.unparse(alias)}"
        # `import scipy.stats` takes nothing from a given `import scipy`.
        is_submodule = "." in alias.name and not alias.asname
        yield Statement(text, text, frozenset() if is_submodule else defined_names(text), True)


def _text(node: ast.stmt, lines: list[str]) -> str:
    """Less any other statement on the same line. `pass` may stand for a magic, which is kept."""
    if isinstance(node, ast.Pass) and not node.col_offset:
        return lines[0]
    encoded = [line.encode() for line in lines]
    if encoded[-1][node.end_col_offset :].lstrip().startswith(b";"):
        encoded[-1] = encoded[-1][: node.end_col_offset]
    encoded[0] = encoded[0][node.col_offset :]
    return b"\n".join(encoded).decode(errors="replace")


def _changed_by(node: ast.stmt, text: str) -> frozenset[str]:
    """The names that it sets, or sets an attribute of. A loop's counter is nobody's."""
    counters, patched = set[str](), set[str]()
    for each in ast.walk(node):
        if isinstance(each, ast.For):
            counters |= {name.id for name in ast.walk(each.target) if isinstance(name, ast.Name)}
        elif isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store):
            patched |= {name.id for name in ast.walk(each) if isinstance(name, ast.Name)}
    is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
    return defined_names(text) if is_definition else defined_names(text) - counters | patched


def is_like(text: str, other: str, share: float) -> bool:
    """Whether at least this share of their words and signs is in common, in the same order."""
    if 2 * min(len(text), len(other)) < share * (len(text) + len(other)):
        return False
    if other in text:
        return True
    one, two = (TOKEN.findall(each[:MOST_COMPARED]) for each in (text, other))
    matcher = SequenceMatcher(None, one, two, autojunk=False)
    return matcher.quick_ratio() >= share and matcher.ratio() >= share


def adds_to_prose(cell: Cell, wanted: MasterCell) -> bool:
    """Whether the cell is this prose, with or without more."""
    given, theirs = wanted.text.split(), set(cell.text.split())
    kept = sum(word in theirs for word in given)
    return wanted.kind == "markdown" and len(given) > 2 and kept >= 0.9 * len(given)


def written_in(cell: Cell, wanted: MasterCell) -> str:
    """The student's words in the instructor's prose. A mere change of wording is not theirs."""
    is_prose = wanted.kind != "code" and not wanted.is_answer
    if not is_prose or cell.is_as_handed_out or cell.text == wanted.text:
        return ""
    # Each word keeps the white space before it.
    given, spaced = wanted.text.split(), WORD.findall(cell.source)
    words = [word.strip() for word in spaced[: len(given) + MOST_COMPARED]]
    if 2 * len({*given} & {*words}) < len({*given}):
        return cell.source  # They wrote over it.
    passages = []
    for _, start, end, first, last in SequenceMatcher(None, given, words).get_opcodes():
        removed = sum(any(map(str.isalnum, word)) for word in given[start:end])
        if given[start:end] != words[first:last] and last - first > 2 * removed:
            passages.append("".join(spaced[first : last if last < len(words) else None]).strip())
    return "\n\n".join(passages)
