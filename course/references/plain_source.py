"""A definition's text as a student would write it: no type annotations, and no guards."""

import ast
import copy
import re
from collections.abc import Iterator

REGISTRATION = re.compile(r".*\.(mistake\(|pencil\(|replace$)")


def plain_source(node: ast.stmt, lines: list[str], is_guarded: bool) -> str:
    """The text of a top-level statement of the file that has these lines.

    A file `is_guarded` if it follows solutions_pkg/contracts.py. Elsewhere, a decorator or a
    `raise` may be part of the answer, and stays.
    """
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    kept = {number: lines[number - 1] for number in range(first, _last_line(node) + 1)}
    for inner in ast.walk(node):
        for decorator in getattr(inner, "decorator_list", []):
            if is_guarded or REGISTRATION.match(ast.unparse(decorator)):
                _remove(kept, decorator.lineno, _last_line(decorator))
        if isinstance(inner, ast.FunctionDef):
            _remove_annotations(kept, inner)
    is_a_guard = getattr(node, "name", "").startswith("require_")
    for guard in _guards(node) if is_guarded and not is_a_guard else []:
        start = guard.lineno
        while kept.get(start - 1, "").lstrip().startswith("#"):
            start -= 1
        _remove(kept, start, _last_line(guard))
    return "\n".join(kept[number] for number in sorted(kept))


def _guards(node: ast.AST) -> Iterator[ast.stmt]:
    for inner in ast.walk(node):
        match inner:
            case ast.If(body=[ast.Raise()], orelse=[]):
                yield inner
            case ast.Expr(ast.Call(ast.Name(name))) if name.startswith("require_"):
                yield inner


def _remove_annotations(kept: dict[int, str], function: ast.FunctionDef) -> None:
    arguments = copy.deepcopy(function.args)
    typed = [each for each in ast.walk(arguments) if isinstance(each, ast.arg) and each.annotation]
    body = function.body[0]
    header = [n for n in range(function.lineno, body.lineno) if n in kept]
    ends = [n for n in header if re.search(r":\s*$", kept[n]) and "#" not in kept[n]]
    if not (typed or function.returns) or not ends:
        return
    for each in typed:
        each.annotation = None
    _remove(kept, function.lineno, ends[0])
    indent = " " * function.col_offset
    kept[function.lineno] = f"{indent}def {function.name}({ast.unparse(arguments)}):"


def _remove(kept: dict[int, str], first: int, last: int) -> None:
    for number in range(first, last + 1):
        kept.pop(number, None)


def _last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno
