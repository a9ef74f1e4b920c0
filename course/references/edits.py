"""A mistake written as the changes that turn the worked answer into it."""

import ast
import re
from collections.abc import Sequence

ARROW = re.compile(r"\s+->(?:\s+|$)")
NOT_EDITED = r'^[ \t]*(?:def|class) [^\n]*|""".*?"""|#[^\n]*'


class DoesNotFit(ValueError):
    """An edit was written for other code."""


def edited(code: str, edits: Sequence[str]) -> str:
    """Each edit is `old -> new`, or a `return` to put in place of the last one."""
    for edit in edits:
        if ARROW.search(edit):
            code = _replaced(code, *ARROW.split(edit, maxsplit=1))
        elif edit.startswith("return "):
            code = _ending_in(code, edit)
        else:
            raise ValueError(f"`{edit}` is neither `old -> new` nor a `return`")
    return code


def _replaced(code: str, old: str, new: str) -> str:
    """Wherever `old` stands as whole words, however it is spaced or quoted."""
    tokens = ["[\"']" if t in "\"'" else re.escape(t) for t in re.findall(r"\w+|\S", old)]
    pattern = r"\s*".join(tokens)
    pattern = (r"\b" if re.match(r"\w", old) else "") + pattern
    pattern += r"\b" if re.search(r"\w$", old) else ""
    changed = re.sub(
        f"({NOT_EDITED})|{pattern}", lambda found: found[1] or new, code, flags=re.M | re.S
    )
    if changed == code:
        raise DoesNotFit(f"the reference has no `{old}`")
    return changed


def _ending_in(code: str, ending: str) -> str:
    last: ast.stmt = ast.parse(code).body[-1]
    while isinstance(last, ast.ClassDef | ast.FunctionDef):
        last = last.body[-1]
    if not isinstance(last, ast.Return):
        raise DoesNotFit("the reference does not end in a `return`")
    return "\n".join([*code.splitlines()[: last.lineno - 1], " " * last.col_offset + ending])
