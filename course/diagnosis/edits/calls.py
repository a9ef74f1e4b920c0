"""Another function, other arguments, or no call at all."""

import ast
from collections.abc import Iterator
from itertools import combinations

from course.diagnosis.edits.operators import SYMBOLS
from course.diagnosis.edits.site import Edit, Site
from course.diagnosis.flow import variable
from course.diagnosis.program import Span

# Functions, methods and attributes that are taken for one another.
FAMILIES = """
    sum mean prod max min median cumsum, std var, argmax argmin max min, sum count size nunique,
    exp log sqrt square abs tanh, log log10 log2 log1p, pdf logpdf cdf sf ppf,
    floor ceil round trunc, zeros ones empty eye, zeros_like ones_like, any all,
    hstack vstack dstack column_stack concatenate stack array, eig eigh, inv pinv, solve dot,
    dot outer multiply, maximum minimum, append extend, sort argsort unique, diag trace,
    det trace, cov corrcoef, normal uniform, rand randn, random standard_normal, tile repeat,
    plot bar scatter hist, bar barh, set_xlabel set_ylabel, xlabel ylabel, index values,
    argmax idxmax, cumsum diff, softmax log_softmax, loc iloc, isin equal, sin cos tan tanh
"""
RIVALS: dict[str, list[str]] = {}
for family in map(str.split, FAMILIES.split(",")):
    for member in family:
        RIVALS.setdefault(member, []).extend(other for other in family if other != member)
BUILT_IN = {
    "max": "min np.maximum np.argmax sum", "min": "max np.minimum np.argmin", "len": "sum np.size",
    "sum": "np.mean len max np.prod np.sum", "int": "round float", "round": "int np.ceil",
    "sorted": "list np.unique np.argsort", "set": "np.unique list", "list": "sorted np.array",
    "any": "all", "all": "any", "abs": "np.square", "range": "np.arange", "float": "int",
}  # fmt: skip
REDUCTIONS = "sum mean prod max min argmax argmin std var any all median average norm logsumexp"
ALONG_AXIS = f"{REDUCTIONS} softmax log_softmax cumsum sort argsort concatenate stack append diff"
ALONG_AXIS += " roll split flip amax amin count_nonzero ptp"
# For each keyword: the functions that take it, the values to try, and what is wrong without it.
KEYWORDS = {
    "ddof": ("std var cov", "1 0", "{0} divides by the wrong count."),
    "keepdims": (REDUCTIONS, "True", "{0} loses an axis, so it lines up wrongly later on."),
    "rowvar": ("cov corrcoef", "False", "{0} takes each row for a variable, not each column."),
    "dtype": (
        "zeros empty full array asarray zeros_like empty_like full_like ones ones_like",
        "float int object bool",
        "The array made by {0} has a type that cannot hold what is needed.",
    ),
    "reverse": ("sorted sort", "True", "{0} sorts in the wrong direction."),
    "side": ("searchsorted", "'right'", "{0} does the wrong thing when two values are equal."),
    "right": ("digitize", "True", "{0} does the wrong thing when a value is on an edge."),
    "header": ("read_csv read_table", "None", "{0} takes the first row for a heading."),
    "normalize": ("value_counts", "True", "{0} gives counts, not shares."),
    "index": ("to_csv", "False", "{0} also writes the row numbers."),
}
# Keywords whose value is one of the answer's variables.
OPEN_KEYWORDS = {
    "p": "choice", "weights": "average bincount", "label": "plot",
    "scale": "pdf cdf sf logpdf normal", "loc": "pdf cdf sf logpdf normal",
}  # fmt: skip
DRAWS = "normal standard_normal choice random uniform integers"
WRONG_FUNCTION = "{0} is not the function that is needed here."
MISPLACED = "{1} is applied to too much or too little in {0}. Check where its brackets go."


def edits(site: Site, node: ast.expr) -> Iterator[Edit]:
    if isinstance(node, ast.Attribute) and not variable(node):
        yield from _other_attributes(site, node)
    if isinstance(node, ast.Call):
        yield from _other_functions(site, node)
        yield from _other_arguments(site, node)
        yield from _more_keywords(site, node)
        yield from _other_reach(site, node)


def name_called(node: ast.Call) -> str:
    return getattr(node.func, "attr", getattr(node.func, "id", ""))


def _other_attributes(site: Site, node: ast.Attribute) -> Iterator[Edit]:
    line, _, end = Span.of(node)
    span, outer = Span(line, end - len(node.attr.encode()), end), site.parent(node)
    for rank, other in enumerate(RIVALS.get(node.attr, ())):
        yield site.splice([(span, other)], 1.1 + 0.08 * rank, WRONG_FUNCTION, node.attr)
    if node.attr == "T":
        yield site.swap(node, site.text(node.value), 1.1, "{0} is transposed, and should not be.")
    if node.attr == "inf":
        yield site.swap(node, f"-{site.text(node)}", 1.1, "The sign of {0} is wrong.")
    if isinstance(outer, ast.Call) and node is outer.func:
        if variable(node.value) == "math":
            says = "{0} takes one number, not a whole array."
            yield site.swap(node, f"np.{node.attr}", 1, says)
        for name in site.variables if site.text(node.value) in ("np.random", "plt") else ():
            says = "{0} does not use the {1} that the function is given."
            yield site.swap(node, f"{name}.{node.attr}", 2 - site.discount(name), says, name)
    elif callable(site.value(node)):
        yield site.swap(node, f"{site.text(node)}()", 1, "{0} is named, but never called.")


def _other_functions(site: Site, node: ast.Call) -> Iterator[Edit]:
    if isinstance(node.func, ast.Name):
        name = node.func.id
        rivals = BUILT_IN.get(name, "").split() or [f"np.{each}" for each in RIVALS.get(name, ())]
        for rank, other in enumerate(rivals):
            yield site.swap(node.func, other, 1.2 + 0.1 * rank, WRONG_FUNCTION)
    elif name_called(node) in ("max", "min") and len(node.args) == 2:
        yield site.swap(node.func, f"np.{name_called(node)}imum", 1.2, WRONG_FUNCTION)
    if (subject := _subject(site, node)) is not None:
        says = "The {1} in {0} does not belong there."
        yield site.swap(node, site.text(subject), 1.3, says, name_called(node))
    if isinstance(node.func, ast.Attribute) and not node.args and not node.keywords:
        yield site.swap(node, site.text(node.func), 2, "{0} calls something that is no function.")


def _subject(site: Site, node: ast.Call) -> ast.expr | None:
    """The `x` of `f(x)`, `np.f(x)` or `x.f()`."""
    if isinstance(node.func, ast.Attribute):
        owner = node.func.value
        is_library = type(site.value(owner)).__name__ == "module"
        if not is_library and variable(owner) != "self":
            return owner
    return node.args[0] if node.args and not isinstance(node.args[0], ast.Starred) else None


def _other_arguments(site: Site, node: ast.Call) -> Iterator[Edit]:
    given = [*node.args, *(keyword.value for keyword in node.keywords)]
    for a, b in combinations(given[:6], 2):
        yield site.exchange(a, b, 1.2, "The arguments {0} and {1} are the wrong way round.")
    every: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
    for one in every:
        if len(every) == 1 and one is _subject(site, node):
            continue
        rest = ", ".join(site.text(other) for other in every if other is not one)
        says = "The argument {1} does not belong in {0}."
        yield site.swap(node, f"{site.text(node.func)}({rest})", 1.5, says, site.text(one))
    if len(node.args) > 1 and name_called(node) in RIVALS["zeros"] + RIVALS["hstack"] + ["zeros"]:
        packed = [f"({', '.join(map(site.text, node.args))})", *map(site.text, node.keywords)]
        says = "{0} is given several arguments, where it takes them together as one."
        yield site.swap(node, f"{site.text(node.func)}({', '.join(packed)})", 1, says)
    for argument in node.args:
        if isinstance(site.value(argument), tuple) and not isinstance(argument, ast.Tuple):
            says = "{0} is passed as one argument, where its parts are needed one by one."
            splice = (Span.of(argument), f"*{site.atom(argument)}")
            yield site.splice([splice], 1.5, says, site.text(argument))
    if site.trace.run.error == "TypeError" and site.trace.run.line == site.line:
        for place in range(len(node.args) + 1):
            for name in site.variables:
                texts = [*map(site.text, every)]
                texts.insert(place, name)
                text = f"{site.text(node.func)}({', '.join(texts)})"
                yield site.swap(node, text, 2 - site.discount(name), "{0} lacks an argument.")


def _more_keywords(site: Site, node: ast.Call) -> Iterator[Edit]:
    name, present = name_called(node), {keyword.arg for keyword in node.keywords}
    line, _, end = Span.of(node)

    def adding(text: str, cost: float, says: str) -> Edit:
        comma = ", " if node.args or node.keywords else ""
        return site.splice(
            [(Span(line, end - 1, end - 1), comma + text)], cost, says, site.text(node)
        )

    if name in ALONG_AXIS.split() and "axis" not in present:
        says = "{0} is not told which axis to work along."
        for axis in (0, 1, -1):
            yield adding(f"axis={axis}", 1, says)
            yield adding(f"axis={axis}, keepdims=True", 1.2, says)
    for given in node.keywords:
        for kind in KEYWORDS["dtype"][1].split() if given.arg == "dtype" else ():
            splice = (Span.of(given.value), kind)
            yield site.splice([splice], 1, KEYWORDS["dtype"][2], site.text(node))
        if given.arg == "axis" and "keepdims" not in present and site.text(given.value) in "01":
            text = f"{1 - int(site.text(given.value))}, keepdims=True"
            says = "{0} works along the wrong axis."
            yield site.splice([(Span.of(given.value), text)], 1.3, says, site.text(node))
    for keyword, (functions, values, says) in KEYWORDS.items():
        if name in functions.split() and keyword not in present:
            yield from (adding(f"{keyword}={value}", 1, says) for value in values.split())
    for keyword, functions in OPEN_KEYWORDS.items():
        if name in functions.split() and keyword not in present:
            for other in site.variables:
                cost = 1.7 - 0.6 * site.discount(other)
                yield adding(f"{keyword}={other}", cost, "{0} lacks an argument.")
    if name in DRAWS.split() and "size" not in present:
        counts = [each for each, held in site.variables.items() if isinstance(held, int)]
        for size in [*counts, *site.sizes]:
            yield adding(f"size={size}", 1.1, "{0} draws once, where many draws are needed.")
    if name.endswith("_like") or name == "copy":
        yield site.swap(node, f"{site.text(node)}.astype(float)", 1.2, KEYWORDS["dtype"][2])


def _other_reach(site: Site, node: ast.Call) -> Iterator[Edit]:
    """Among `f(a + b)`, `f(a) + b` and `f(a) + f(b)`, and between `f(g(a))` and `g(f(a))`."""
    subject, outer, name = _subject(site, node), site.parent(node), name_called(node)
    if subject is None:
        return

    def applied(call: ast.Call, to: ast.expr, text: str) -> str:
        line, start, end = Span.of(call)
        before, after = Span(line, start, to.col_offset), Span(line, Span.of(to).end, end)
        return f"{site.program.at(before)}({text}){site.program.at(after)}"

    if isinstance(subject, ast.BinOp) and (symbol := SYMBOLS.get(type(subject.op))):
        left, right = site.atom(subject.left), site.atom(subject.right)
        on_left, on_right = applied(node, subject, left), applied(node, subject, right)
        for a, b in [(on_left, right), (left, on_right), (on_left, on_right)]:
            yield site.swap(node, f"{a} {symbol} {b}", 1.4, MISPLACED, name)
    if isinstance(outer, ast.BinOp) and (symbol := SYMBOLS.get(type(outer.op))):
        sides = [site.atom(subject if side is node else side) for side in (outer.left, outer.right)]
        text = applied(node, subject, f" {symbol} ".join(sides))
        yield site.swap(outer, text, 1.4, MISPLACED, name)
    if isinstance(subject, ast.Call) and (inner := _subject(site, subject)) is not None:
        text = applied(subject, inner, applied(node, subject, site.text(inner)))
        says = "In {0}, {1} and {2} are applied in the wrong order."
        yield site.swap(node, text, 1.5, says, name, name_called(subject))
