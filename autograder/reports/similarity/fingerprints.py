"""Text as overlapping runs of tokens, in which names, comments and layout make no difference."""

import builtins
import keyword
import re
from collections.abc import Iterator
from functools import lru_cache

# Python's tokenizer is many times slower, and stops at a student's syntax error.
CODE = re.compile(
    r"""\#.*|\w{0,2}(?:\"\"\"[^\0]*?(?:\"\"\"|\Z)|'''[^\0]*?(?:'''|\Z))"""
    r"""|(\w{0,2}"[^"\n]*"|\w{0,2}'[^'\n]*'|\d[\d.]*|\.?\w+|[^\s(),:;=\\])"""
)
WORD = re.compile(r"(\w+)")
KEPT = {*keyword.kwlist, *dir(builtins), "axis", "keepdims", "ddof", "dtype"}
RUN = 3
MAX_COMPARED = 20_000


@lru_cache(maxsize=4096)
def fingerprints(text: str, is_code: bool) -> frozenset[int]:
    return frozenset(_runs(text, is_code))


def shaded(text: str, is_code: bool, shared: set[int]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is part of a shared run."""
    text, pattern = text[:MAX_COMPARED], CODE if is_code else WORD
    spans = [found.span() for found in pattern.finditer(text) if _counts(found[1] or "", is_code)]
    pieces: list[tuple[str, bool]] = []
    done = 0
    for place, run in enumerate(_runs(text, is_code)):
        if run in shared:
            start, end = max(done, spans[place][0]), spans[place + RUN - 1][1]
            if start > done or not pieces:
                pieces += [(text[done:start], False), ("", True)]
            pieces[-1], done = (pieces[-1][0] + text[start:end], True), end
    return [*pieces, (text[done:], False)]


def _runs(text: str, is_code: bool) -> Iterator[int]:
    pattern = CODE if is_code else WORD
    found = [token for token in pattern.findall(text[:MAX_COMPARED]) if _counts(token, is_code)]
    tokens = [token.casefold().replace("'", '"') for token in found]
    return map(hash, zip(*(tokens[start:] for start in range(RUN))))


def _counts(token: str, is_code: bool) -> bool:
    """With no variables and no `=`, a value reads the same whether or not it is given a name."""
    return bool(token) and not (is_code and token.isidentifier() and token not in KEPT)
