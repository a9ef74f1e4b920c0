"""Text as overlapping runs of tokens, in which names, comments and layout make no difference."""

import builtins
import keyword
import re
from collections.abc import Iterator
from functools import lru_cache

# Python's tokenizer is many times slower, and stops at a student's syntax error.
CODE = re.compile(
    r"""\#.*|\w{0,2}(?:\"\"\"[^\0]*?(?:\"\"\"|\Z)|'''[^\0]*?(?:'''|\Z))"""
    r"""|(\w{0,2}"[^"\n]*"|\w{0,2}'[^'\n]*'|\d[\d.]*|\.?\w+|[^\s(),:;\\])"""
)
WORD = re.compile(r"(\w+)")
KEPT = {*keyword.kwlist, *dir(builtins), "axis", "keepdims", "ddof", "dtype"}
CODE_RUN, PROSE_RUN = 6, 4
# A name is known by how many names ago it was last used, if that is so few.
RECENT = 3
MAX_COMPARED = 20_000


@lru_cache(maxsize=4096)
def fingerprints(text: str, is_code: bool) -> frozenset[int]:
    return frozenset(_runs(text, is_code))


def shaded(text: str, is_code: bool, shared: set[int]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is part of a shared run."""
    text, pattern, length = text[:MAX_COMPARED], *_kind(is_code)
    spans = [found.span() for found in pattern.finditer(text) if found[1]]
    pieces: list[tuple[str, bool]] = []
    done = 0
    for place, run in enumerate(_runs(text, is_code)):
        if run in shared:
            start, end = max(done, spans[place][0]), spans[place + length - 1][1]
            if start > done or not pieces:
                pieces += [(text[done:start], False), ("", True)]
            pieces[-1], done = (pieces[-1][0] + text[start:end], True), end
    return [*pieces, (text[done:], False)]


def _kind(is_code: bool) -> tuple[re.Pattern[str], int]:
    return (CODE, CODE_RUN) if is_code else (WORD, PROSE_RUN)


def _runs(text: str, is_code: bool) -> Iterator[int]:
    pattern, length = _kind(is_code)
    found = filter(None, pattern.findall(text[:MAX_COMPARED]))
    tokens = list(_without_names(found) if is_code else map(str.casefold, found))
    return map(hash, zip(*(tokens[start:] for start in range(length))))


def _without_names(tokens: Iterator[str]) -> Iterator[object]:
    last_used: dict[str, int] = {}
    count = 0
    for token in tokens:
        if token in KEPT or not token.isidentifier():
            yield token.replace("'", '"')
        else:
            count += 1
            gap = count - last_used.get(token, -RECENT)
            last_used[token] = count
            yield gap if gap <= RECENT else 0
