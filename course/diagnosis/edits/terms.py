"""A step that was left out: a function, a factor or a term, around any expression."""

import ast
from collections.abc import Iterator

import numpy as np

from course.diagnosis.edits.site import Edit, Site
from course.diagnosis.flow import variable

SCALE = "{0} is on the wrong scale: a square or a square root is missing."
LOGS = "{0} is on the wrong scale: a number and its logarithm are mixed up."
FACTOR = "{0} is out by a constant factor."
OFF_BY_ONE = "{0} is out by one."
LINED_UP = "{0} has the wrong shape for what is done with it: its axes do not line up."
UNREDUCED = "{0} holds several numbers, where they should have been combined."
ORDER = "{0} is not in the order that is needed."
TOO_MUCH = "{0} holds several things, of which only one is needed."
UNNORMALISED = "{0} is not scaled to add up to 1."
UNSHIFTED = "{0} can be so far from 0 that the next step overflows or underflows."

# A change to the expression `#`, its cost, and what it would mean.
Wrapper = tuple[str, float, str]
OF_NUMBERS: list[Wrapper] = [
    ("np.sqrt(#)", 1.5, SCALE), ("# ** 2", 1.5, SCALE), ("np.log(#)", 1.6, LOGS),
    ("np.exp(#)", 1.7, LOGS), ("-#", 1.5, "The sign of {0} is wrong."),
    ("abs(#)", 1.7, "{0} can be negative, where only its size should count."),
    ("1 - #", 1.8, "{0} is the complement of the share that is needed."),
    ("1 / #", 2.2, "{0} is upside down: it multiplies where it should divide, or the reverse."),
    ("2 * #", 1.9, FACTOR), ("# / 2", 1.9, FACTOR), ("# / 100", 2.4, FACTOR),
    ("# * 2 * np.pi", 2.5, FACTOR), ("# / np.sqrt(2 * np.pi)", 2.5, FACTOR),
    ("# - np.log(2 * np.pi) / 2", 2.8, "A constant term is missing from {0}."),
    ("np.nan_to_num(#, posinf=0)", 2.4, "{0} is NaN or infinite in some cases."),
    ("np.atleast_2d(#)", 2.6, "{0} has too few axes."),
    ("str(#)", 2.8, "{0} is a number, where text is needed."),
    ("int(#)", 2.2, "{0} is not a whole number, where one is needed."),
    ("round(#)", 2.3, "{0} is not a whole number, where one is needed."),
]  # fmt: skip
OF_INTEGERS: list[Wrapper] = [("# - 1", 1.4, OFF_BY_ONE), ("# + 1", 1.4, OFF_BY_ONE)]
OF_TRUTHS: list[Wrapper] = [
    ("np.logical_not(#)", 1.4, "{0} is the opposite of what is needed."),
    ("np.asarray(#, int)", 2.2, "{0} holds True and False, where numbers are needed."),
]
OF_VECTORS: list[Wrapper] = [
    ("np.asarray(#)[:, None]", 1.4, LINED_UP), ("np.sum(#)", 1.7, UNREDUCED),
    ("np.mean(#)", 1.8, UNREDUCED), ("#[::-1]", 1.7, ORDER), ("np.sort(#)", 2.2, ORDER),
    ("np.unique(#)", 1.9, "{0} has repeats, or is not sorted."),
    ("np.diag(#)", 1.9, "{0} is a flat array, where a square matrix is needed."),
    ("# / np.sum(#)", 2, UNNORMALISED), ("# - np.max(#)", 2.4, UNSHIFTED),
    ("# - np.mean(#)", 2.4, "{0} is not measured from its mean."),
    ("np.cumsum(#)", 2.6, "{0} holds single amounts, where running totals are needed."),
    ("len(#)", 2.2, "{0} is used itself, where its length is needed."),
    ("np.append(0, #)", 2.3, "{0} lacks an entry at its start."),
    ("np.append(np.inf, #)", 2.6, "{0} lacks an entry at its start."),
    ("np.append(#, 1)", 2.6, "{0} lacks an entry at its end."),
    ("np.asarray(#, bool)", 1.7, "{0} holds numbers, where True and False are needed."),
    ("np.asarray(#, int)", 2.3, "{0} is not of a whole-number type, where that is needed."),
    ("np.asarray(#, float)", 2, "{0} has a type that cannot hold what is needed."),
    ("np.array(#)", 1.9, "{0} is not a fresh numpy array, where one is needed."),
    ("#.sort_index()", 1.9, ORDER),
]  # fmt: skip
OF_TABLES: list[Wrapper] = [
    ("np.transpose(#)", 1.3, "{0} has its rows and columns the wrong way round."),
    ("np.ravel(#)", 1.7, "{0} has an axis too many."), ("np.asarray(#)[:, None]", 1.8, LINED_UP),
    ("np.asarray(#)[..., None]", 2.1, LINED_UP), ("np.sum(#)", 2.1, UNREDUCED),
    ("np.sum(#, axis=0)", 1.8, UNREDUCED), ("np.sum(#, axis=-1)", 1.8, UNREDUCED),
    ("np.mean(#, axis=0)", 2.2, UNREDUCED), ("#[:, ::-1]", 1.7, ORDER), ("#[::-1]", 2.2, ORDER),
    ("np.diag(#)", 1.9, "{0} is a whole matrix, where only its diagonal is needed."),
    ("np.diag(np.diag(#))", 2.1, "{0} is a whole matrix, where only its diagonal is needed."),
    ("np.linalg.inv(#)", 1.9, "{0} and its inverse are mixed up."),
    ("# / np.sum(#, axis=1, keepdims=True)", 1.9, UNNORMALISED),
    ("# - np.max(#, axis=1, keepdims=True)", 1.9, UNSHIFTED),
    ("# - np.mean(#, axis=0)", 2, "{0} is not measured from its mean."),
    ("np.argmax(#, axis=1)", 2.6, "{0} holds the scores, where a choice among them is needed."),
    ("np.asarray(#, float)", 2, "{0} has a type that cannot hold what is needed."),
    ("np.array(#)", 2.1, "{0} is not a fresh numpy array, where one is needed."),
]  # fmt: skip
OF_OTHERS: list[Wrapper] = [
    ("np.array(#)", 1.8, "{0} is not a numpy array, where one is needed."),
    ("np.array(list(#))", 2, "{0} is not a numpy array, where one is needed."),
    ("np.unique(#)", 1.9, "{0} has repeats, or is not sorted."),
    ("sorted(#)", 1.9, ORDER),
    ("#.reset_index()", 2, "{0} keeps in its index what should be a column."),
    ("np.transpose(#)", 2.2, "{0} has its rows and columns the wrong way round."),
    ("np.ravel(#)", 2.3, "{0} has an axis too many."),
    ("#[0]", 1.9, TOO_MUCH), ("#[1]", 1.9, TOO_MUCH),
    ("np.concatenate(#)", 1.8, "{0} is a list of pieces, where one array is needed."),
]  # fmt: skip
OF_TEXT: list[Wrapper] = [
    ("float(#)", 1.8, "{0} is text, where a number is needed."),
    ("# + '\\n'", 1.8, "{0} does not end its line."),
    ("# + ' '", 2, "Nothing separates {0} from what comes next."),
]
MISSING = {
    "*": "A factor is missing from {0}.",
    "/": "A division is missing from {0}.",
    "+": "A term is missing from {0}.",
    "-": "A term is missing from {0}.",
}


def edits(site: Site, node: ast.expr) -> Iterator[Edit]:
    value, outer = site.value(node), site.parent(node)
    if value is None or callable(value) or type(value).__name__ == "module":
        return
    if isinstance(node, ast.Constant) and not isinstance(value, str):
        return
    if isinstance(outer, ast.Expr) or getattr(outer, "attr", "") in ("append", "shape", "extend"):
        return
    array, atom = site.array(node), site.atom(node)
    # A change to a whole value is likelier than the same change to one of its factors.
    extra = 0.15 * isinstance(outer, ast.BinOp | ast.Attribute | ast.Subscript)
    # And it is likelier where the value is made than where it is used.
    extra += 0.1 * bool(variable(node) and site.flow.sources(variable(node), site.line))
    for wrapper, cost, says in _wrappers(value, array):
        yield site.swap(node, wrapper.replace("#", atom), cost + extra, says)
    if array is not None:
        yield from _missing_terms(site, node, array)
    yield from _lookups(site, node, array)


def _lookups(site: Site, node: ast.expr, array: np.ndarray | None) -> Iterator[Edit]:
    atom, is_integer = site.atom(node), array is not None and array.dtype.kind in "iu"
    for name, held in site.variables.items():
        cost = 2.3 - site.discount(name)
        if isinstance(held, list | np.ndarray) and is_integer:
            says = "{0} is a position, where what stands at that position is needed."
            yield site.swap(node, f"np.asarray({name})[{atom}]", cost - 0.4, says)
        if isinstance(held, list | np.ndarray) and isinstance(
            site.value(node), int | str | np.integer
        ):
            says = "{0} is a value, where its position is needed."
            yield site.swap(node, f"list({name}).index({atom})", cost, says)
        if isinstance(held, float) and array is not None and site.discount(name):
            for limit in ("maximum", "minimum"):
                says = "{0} is never kept within its limit."
                yield site.swap(node, f"np.{limit}({atom}, {name})", cost + 0.3, says)


def _wrappers(value: object, array: np.ndarray | None) -> list[Wrapper]:
    if array is None:
        return OF_TEXT if isinstance(value, str) else OF_OTHERS
    by_kind = {"b": OF_TRUTHS, "f": OF_NUMBERS}.get(array.dtype.kind, OF_INTEGERS + OF_NUMBERS)
    return by_kind + [[], OF_VECTORS, OF_TABLES][min(array.ndim, 2)]


def _missing_terms(site: Site, node: ast.expr, array: np.ndarray) -> Iterator[Edit]:
    outer, atom = site.parent(node), site.atom(node)
    if array.dtype == bool or isinstance(outer, ast.Subscript | ast.Slice | ast.Attribute):
        return
    # Within a product, a further factor might as well go on the whole.
    in_product = isinstance(getattr(outer, "op", None), ast.Mult | ast.Div)
    in_sum = isinstance(getattr(outer, "op", None), ast.Add | ast.Sub)
    symbols = "+-" if in_product else "*/" if in_sum else "*/+-"
    base = 2.5 if isinstance(outer, ast.stmt) or not variable(node) else 2.9
    for name, held in site.arrays.items():
        forms = [(name, 0.0)]
        if held.ndim == 1 and site.counters:
            forms += [(f"{name}[{counter}]", 0.1) for counter in site.counters]
        if held.ndim == 1 and array.ndim == 2:
            forms.append((f"{name}[:, None]", 0.3))
        for term, extra in forms:
            cost = base + extra - 1.1 * site.discount(name)
            for symbol in symbols:
                says = MISSING[symbol] + " Nothing uses {1}." * bool(site.discount(name))
                yield site.swap(node, f"{atom} {symbol} {term}", cost, says, name)
                if symbol in "+-" and held.dtype.kind == "f":
                    text = f"{atom} {symbol} np.log({term})"
                    yield site.swap(node, text, cost + 0.2, says, name)
        if held.ndim == 2 and array.ndim == 2:
            for text in (f"{name} @ {atom}", f"{atom} @ {name}", f"{atom} @ {name}.T"):
                yield site.swap(node, text, base + 0.3 - site.discount(name), MISSING["*"])
    for size in site.sizes if "*" in symbols else ():
        for tail, extra in [(f"/ {size}", 0), (f"* {size}", 0.2), (f"/ np.sqrt({size})", 0.5)]:
            yield site.swap(node, f"{atom} {tail}", base - 0.4 + extra, MISSING[tail[0]])
