"""Other rows, columns or entries of an array."""

import ast
from collections.abc import Iterator

import numpy as np
import pandas as pd

from course.diagnosis.edits.site import Edit, Site
from course.diagnosis.flow import variable

WRONG_PART = "{0} does not pick the entries that are needed."
WRONG_AXIS = "{0} picks along the wrong axis: rows and columns are mixed up."


def edits(site: Site, node: ast.expr) -> Iterator[Edit]:
    if isinstance(node, ast.Subscript):
        yield from _other_index(site, node)
    elif isinstance(node, ast.Slice):
        yield from _other_slice(site, node)
    elif isinstance(node, ast.ListComp | ast.GeneratorExp):
        yield from _other_nesting(site, node)
    if variable(node) and isinstance(
        site.value(node), np.ndarray | list | pd.Series | pd.DataFrame
    ):
        yield from _only_a_part(site, node)


def _other_index(site: Site, node: ast.Subscript) -> Iterator[Edit]:
    whole, index = site.atom(node.value), node.slice
    yield site.swap(node, whole, 1.7, "{0} takes only a part, where the whole is needed.")
    if not isinstance(index, ast.Tuple):
        yield site.swap(node, f"{whole}[:, {site.text(index)}]", 1.2, WRONG_AXIS)
        yield site.swap(node, f"{whole}[..., {site.text(index)}]", 2.2, WRONG_AXIS)
        if isinstance(site.value(node.value), pd.Series | pd.DataFrame):
            says = "{0} goes by the labels of a pandas index, not by position."
            yield site.swap(node, f"{whole}.iloc[{site.text(index)}]", 1.3, says)
        if isinstance(node.value, ast.Subscript):
            says = "The indices {0} and {1} are the wrong way round."
            yield site.exchange(node.value.slice, index, 1.1, says)
        return
    parts = [site.text(each) for each in index.elts]
    for i, part in enumerate(parts):
        if part == ":" and len(parts) == 2:
            rows = f"np.arange(len({whole}))"
            for other in [rows, *site.counters]:
                text = ", ".join([*parts[:i], other, *parts[i + 1 :]])
                yield site.swap(node, f"{whole}[{text}]", 1.7, WRONG_PART)
        elif part != ":":
            text = ", ".join([*parts[:i], ":", *parts[i + 1 :]])
            yield site.swap(node, f"{whole}[{text}]", 2.2, WRONG_PART)
    yield site.swap(node, f"{whole}[:, {', '.join(parts)}]", 1.7, WRONG_AXIS)


def _other_slice(site: Site, node: ast.Slice) -> Iterator[Edit]:
    low, high, step = (site.atom(n) if n else "" for n in (node.lower, node.upper, node.step))
    owner = next(n for n in site.program.around(node) if isinstance(n, ast.Subscript))
    options = [(high, low, step), ("", high, step), (low, "", step), (low, high, "")]
    options += [(low or "1", high, step), (low, high or "-1", step), (low, high, "-1")]
    options += [(f"-{high}", "", step)] * bool(high) + [("", f"-{low}", step)] * bool(low)
    if high:
        options += [(f"{low or 0} {sign} 1", f"{high} {sign} 1", step) for sign in "-+"]
    texts = [":".join(option) for option in options if option != (low, high, step)]
    for text in dict.fromkeys([*texts, *filter(None, [low, high])]):
        yield site.swap(node, text, 1.5, WRONG_PART.replace("{0}", "{1}"), site.text(owner))


def _other_nesting(site: Site, node: ast.ListComp | ast.GeneratorExp) -> Iterator[Edit]:
    for clause in node.generators:
        for condition in clause.ifs:
            yield site.swap(condition, "True", 1.6, "The condition {0} leaves out too much.")


def _only_a_part(site: Site, node: ast.expr) -> Iterator[Edit]:
    name, outer = site.text(node), site.parent(node)
    if isinstance(outer, ast.Attribute) and outer.attr in ("append", "shape"):
        return
    says = "{0} is used whole, where only a part of it is needed."
    for counter in site.counters:
        yield site.swap(node, f"{name}[{counter}]", 1.6, says)
        yield site.swap(node, f"{name}[:, {counter}]", 2, says)
    selections = [n for n in ast.walk(site.program.tree) if isinstance(n, ast.Subscript)]
    written = [
        site.text(n.slice) for n in selections if isinstance(n.slice, ast.Compare | ast.Slice)
    ]
    for part in dict.fromkeys([*site.masks, *(f"~{mask}" for mask in site.masks), *written]):
        yield site.swap(node, f"{name}[{part}]", 2, says)
    for part in ("0", "1", "-1", "1:", ":-1", "1:-1", ":, 0"):
        yield site.swap(node, f"{name}[{part}]", 2.7, says)
