"""Another variable or another constant."""

import ast
import difflib
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from course.diagnosis.edits.site import Edit, Site
from course.diagnosis.flow import variable
from course.diagnosis.trace import as_array

WRONG_NUMBER = "The {0} in {1} is not the number that is needed."
BY_KEYWORD = {
    "axis": "{1} works along the wrong axis.",
    "ddof": "{1} divides by the wrong count.",
}


def edits(site: Site, node: ast.expr) -> Iterator[Edit]:
    if name := variable(node):
        yield from _other_variables(site, node, name)
    elif isinstance(node, ast.Constant):
        yield from _other_constants(site, node, node.value)
    elif isinstance(node, ast.JoinedStr):
        for old, new in [("/n", r"\\n"), (",", " "), (r"}\{", "} {"), (r":\.\df", ":.8g")]:
            text = re.sub(old, new, site.text(node))
            yield site.swap(
                node, text, 1.3, "The text made by {0} is not laid out as it should be."
            )
    elif isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant):
        for text in ("0", "1", "-np.inf"):
            yield site.swap(node, text, 1.6, WRONG_NUMBER, _context(site, node))
    elif isinstance(node, ast.Call | ast.Subscript | ast.Attribute | ast.BinOp):
        yield from _variable_for_expression(site, node)


def _other_variables(site: Site, node: ast.expr, name: str) -> Iterator[Edit]:
    value, outer = site.value(node), site.parent(node)
    if isinstance(getattr(node, "ctx", None), ast.Store):
        says = "The result is stored in the wrong variable, {0}."
        for other in site.variables if isinstance(site.statement, ast.Assign) else ():
            if other != name:
                yield site.swap(node, other, 2 - site.discount(name), says)
        return
    if name == "self" or type(value).__name__ == "module":
        return
    is_undefined = value is None and site.trace.run.line == site.line
    if isinstance(outer, ast.Call) and node is outer.func and name not in site.variables:
        return
    says = "{0} is not the variable that is needed in {1}."
    if name not in site.variables and not name.startswith("self."):
        says = "{0} is not one of this function's own variables."
        says = says if site.flow.functions[site.line] else "{0} is not the variable that is needed."
    close = difflib.get_close_matches(name, site.variables, 2) if is_undefined else []
    for other, held in site.variables.items():
        if other != name:
            is_alike = _form(held) == _form(value) or other in close
            cost = (1.3 if is_alike else 2.2) - 0.6 * site.discount(other)
            yield site.swap(node, other, cost, says, _context(site, node))
    if name == "pi":
        yield site.swap(node, "np.pi", 1.2, "Here {0} is a variable of yours, not the constant π.")
    if isinstance(value, int | np.integer):
        for size in site.sizes:
            yield site.swap(node, size, 2, "{0} is not the count that is needed.")


def _form(value: Any) -> Any:
    array = as_array(value)
    return type(value) if array is None else (array.ndim, array.dtype.kind == "f")


def _variable_for_expression(site: Site, node: ast.expr) -> Iterator[Edit]:
    value = site.value(node)
    if value is None or callable(value):
        return
    if isinstance(value, int | np.integer) and not isinstance(node, ast.BinOp):
        counts = [name for name, held in site.variables.items() if isinstance(held, int)]
        for other in [*site.sizes, *counts]:
            yield site.swap(node, other, 1.7, "{0} is not the count that is needed.")
    for other, held in site.variables.items():
        if _form(held) == _form(value):
            cost = 3 - 1.3 * site.discount(other)
            yield site.swap(node, other, cost, "{0} is not the value that is needed here.")


def _other_constants(site: Site, node: ast.expr, value: Any) -> Iterator[Edit]:
    outer, context = site.parent(node), _context(site, node)
    if isinstance(value, bool):
        yield site.swap(
            node, repr(not value), 1.1, "The {0} in {1} is not what is needed.", context
        )
    elif isinstance(value, str):
        written = [n.value for n in ast.walk(site.program.tree) if isinstance(n, ast.Constant)]
        usual = ["w", "left", "right", " ", "\n", "%g", r"\s+"]
        for word in dict.fromkeys([*site.words, *written, *usual]):
            if isinstance(word, str) and word != value:
                says = "The text {0} in {1} is not what is needed."
                yield site.swap(node, repr(word), 1.5 if word in site.words else 2, says, context)
        for name in site.variables:
            says = "{0} is fixed, but has to follow from the arguments."
            yield site.swap(node, name, 2.6 - site.discount(name), says)
    elif isinstance(value, int | float):
        keyword = outer.arg if isinstance(outer, ast.keyword) else ""
        says = BY_KEYWORD.get(keyword or "", WRONG_NUMBER)
        near = {1 - value: 1.0} if value in (0, 1) else {}
        near = {value + 1: 1.3, value - 1: 1.3, -1: 1.6, 0: 1.6, 1: 1.5, 2: 1.7} | near
        if not keyword and not isinstance(outer, ast.Subscript | ast.Slice):
            near = {0.5: 1.8, 2 * value: 1.9, value / 2: 1.9, 10 * value: 2.3, 100: 2.4} | near
            near = {value / 10: 2.3, 1e-10: 2.5} | near
        for number, cost in near.items():
            if number != value:
                yield site.swap(node, repr(number), cost, says, context)
        if isinstance(outer, ast.Assign | ast.Tuple) and not isinstance(
            site.parent(outer), ast.Subscript
        ):
            says = "{0} is not a safe value to start from."
            yield from (site.swap(node, text, 1.2, says) for text in ("-np.inf", "np.inf"))
        if keyword != "axis":
            yield from _not_fixed(site, node, context)


def _not_fixed(site: Site, node: ast.expr, context: str) -> Iterator[Edit]:
    says = "The {0} in {1} is a fixed number, where one that varies is needed."
    outer = site.parent(node)
    is_named = isinstance(outer, ast.Assign)
    for size in site.sizes:
        yield site.swap(node, size, 1.6 if is_named else 1.9, says, context)
        for tail in ("- 1", "// 2", "// 3") if is_named else ():
            yield site.swap(node, f"{size} {tail}", 1.65, says, context)
    for name, array in site.arrays.items():
        cost = 1.9 if array.ndim == 0 else 2.9
        if name in site.counters and isinstance(outer, ast.Subscript | ast.Tuple):
            cost = 1.1
        if array.ndim == 0 and array.dtype.kind == "i":
            yield site.swap(node, f"{name} - 1", 1.7 if is_named else 2.3, says, context)
        yield site.swap(node, name, cost - site.discount(name), says, context)


def _context(site: Site, node: ast.expr) -> str:
    """The smallest piece of code around `node` that can be quoted."""
    skipped = (ast.Slice, ast.Tuple, ast.UnaryOp, ast.Starred)
    for outer in site.program.around(node):
        if isinstance(outer, ast.expr) and not isinstance(outer, skipped):
            return site.text(outer)
    return site.program.lines[site.line - 1].strip()
