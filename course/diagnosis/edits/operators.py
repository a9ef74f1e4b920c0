"""Another operator, another order, other brackets, or a term less."""

import ast
from collections.abc import Iterator
from itertools import combinations

from course.diagnosis.edits.site import Edit, Site
from course.diagnosis.program import Span

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
    ast.And: "and", ast.Or: "or",
}  # fmt: skip
# The likeliest first.
RIVALS = {
    "+": "- * /", "-": "+ / *", "*": "/ @ + ** -", "/": "* // - +", "//": "/ %", "%": "// /",
    "**": "*", "@": "*", "&": "|", "|": "&", "^": "**",
    "<": "<= > >=", "<=": "< >= >", ">": ">= < <= !=", ">=": "> <= < ==", "==": "!= >= <=",
    "!=": "== > <", "is": "==", "is not": "!=",
}  # fmt: skip
WRONG_OPERATOR = "The {1} in {0} is not the operation that is needed."
SAYINGS = {
    frozenset({"+", "-"}): "A sign is wrong in {0}.",
    frozenset({"*", "@"}): "In {0}, the matrix product and the entry-by-entry one are mixed up.",
    frozenset({"/", "//"}): "In {0}, true division and division that rounds down are mixed up.",
    frozenset({"*", "**"}): "In {0}, a product and a power are mixed up.",
    frozenset({"^", "**"}): "In {0}, `^` is not a power in Python.",
    frozenset({"<", "<="}): "{0} does the wrong thing when the two sides are equal.",
    frozenset({">", ">="}): "{0} does the wrong thing when the two sides are equal.",
}
BRACKETS = "In {0}, the operations are done in the wrong order. Check the brackets."


def edits(site: Site, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.BinOp():
            yield from _binary(site, node)
            yield from _rebracketed(site, node)
        case ast.Compare():
            yield from _comparison(site, node)
        case ast.BoolOp(op, operands):
            parts, symbol = [site.atom(each) for each in operands], SYMBOLS[type(op)]
            other = " or " if symbol == "and" else " and "
            yield site.swap(node, other.join(parts), 1, WRONG_OPERATOR, symbol)
            says = "In {0}, {1} does not work entry by entry."
            yield site.swap(
                node, (" & " if symbol == "and" else " | ").join(parts), 1, says, symbol
            )
            for kept in parts:
                yield site.swap(node, kept, 2, "One of the conditions in {0} does not belong.")
        case ast.UnaryOp(ast.USub(), operand):
            yield site.swap(node, site.text(operand), 1, "The sign of {0} is wrong.")
        case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
            yield site.swap(node, site.text(operand), 1, "{0} is the opposite of what is needed.")
            says = "{0} does not turn each True into False, and each False into True."
            yield site.swap(node, f"np.logical_not({site.text(operand)})", 1.2, says)
        case ast.IfExp(_, first, second):
            yield site.exchange(first, second, 1.2, "{0} and {1} are the wrong way round.")
            for side in (first, second):
                yield site.swap(node, site.text(side), 2, "The condition in {0} does not belong.")
        case ast.Tuple(items) | ast.List(items) if len(items) <= 6:
            for a, b in combinations(items, 2):
                yield site.exchange(a, b, 1.2, "{0} and {1} are the wrong way round.")
            if isinstance(node.ctx, ast.Load) and not isinstance(site.parent(node), ast.Subscript):
                yield from _one_item_less(site, node, items)


def _one_item_less(site: Site, node: ast.expr, items: list[ast.expr]) -> Iterator[Edit]:
    for item in items if len(items) > 1 else ():
        rest = ", ".join(site.text(other) for other in items if other is not item)
        text = f"[{rest}]" if isinstance(node, ast.List) else rest
        yield site.swap(node, text, 2, "{1} does not belong in {0}.", site.text(item))


def _binary(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    left, right, symbol = (
        site.atom(node.left),
        site.atom(node.right),
        SYMBOLS.get(type(node.op), ""),
    )
    for rank, other in enumerate(RIVALS.get(symbol, "").split()):
        says = SAYINGS.get(frozenset({symbol, other}), WRONG_OPERATOR)
        yield site.swap(node, f"{left} {other} {right}", 1 + 0.2 * rank, says, symbol)
    if symbol in ("-", "/", "@", "**", "//") or isinstance(site.value(node), list):
        says = "The two sides of the {1} in {0} are the wrong way round."
        yield site.swap(node, f"{right} {symbol} {left}", 1, says, symbol)
    if symbol in ("*", "@"):
        says = "{0} does not multiply each entry of one side by each entry of the other."
        yield site.swap(node, f"np.outer({left}, {right})", 1.5, says)
    if symbol == "@":
        says = "In {0}, the wrong side is transposed."
        yield site.swap(node, f"{left}.T @ {right}.T", 1.3, says)
    for group, factor in [(node.left, right), (node.right, left)][: 1 + (symbol == "*")]:
        if (
            symbol in ("*", "/")
            and isinstance(group, ast.BinOp)
            and isinstance(group.op, ast.Add | ast.Sub)
        ):
            a, b, sign = site.atom(group.left), site.atom(group.right), SYMBOLS[type(group.op)]
            for text in (f"{a} {symbol} {factor} {sign} {b}", f"{a} {sign} {b} {symbol} {factor}"):
                yield site.swap(node, text, 1.3, BRACKETS)
    says = "The {1} in {0} does not belong there."
    yield site.swap(node, left, 1.4, says, f"{symbol} {site.text(node.right)}")
    if symbol in "+*@-&|":
        yield site.swap(node, right, 1.5, says, site.text(node.left))


def _comparison(site: Site, node: ast.Compare) -> Iterator[Edit]:
    operands = [site.atom(each) for each in [node.left, *node.comparators]]
    symbols = [SYMBOLS[type(op)] for op in node.ops]
    for i, symbol in enumerate(symbols):
        others = {"in": ["not in"], "not in": ["in"]}.get(symbol) or RIVALS[symbol].split()
        for rank, other in enumerate(others):
            changed = [*symbols[:i], other, *symbols[i + 1 :], ""]
            text = " ".join(f"{a} {b}" for a, b in zip(operands, changed))
            says = SAYINGS.get(
                frozenset({symbol, other}), "{0} is not the comparison that is needed."
            )
            yield site.swap(node, text, 1 + 0.1 * rank, says)
    if len(symbols) == 2:
        a, b, c = operands
        says = "A chain of comparisons, as in {0}, does not work entry by entry."
        yield site.swap(node, f"({a} {symbols[0]} {b}) & ({b} {symbols[1]} {c})", 1.2, says)
        match node.comparators[0]:
            case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as op, right):
                first = f"({a} {symbols[0]} {site.atom(left)})"
                second = f"({site.atom(right)} {symbols[1]} {c})"
                yield site.swap(node, f"{first} {SYMBOLS[type(op)]} {second}", 1, BRACKETS)


def _rebracketed(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """One more pair of brackets in a chain of operations, one pair less, or one pair moved."""
    outer = site.parent(node)
    if isinstance(outer, ast.BinOp | ast.UnaryOp) and not _is_bracketed(site, node):
        return
    operands = _chain(site, node)
    whole, text = Span.of(node), site.text(node)
    for first, last in combinations(operands, 2):
        start, end = _with_brackets(site, first).start, _with_brackets(site, last).end
        if (start, end) != (whole.start, whole.end):
            splices = [(Span(site.line, start, start), "("), (Span(site.line, end, end), ")")]
            yield site.splice(splices, 1.1, BRACKETS, text)
    for operand in operands:
        if not (_is_bracketed(site, operand) and isinstance(operand, ast.BinOp | ast.UnaryOp)):
            continue
        line, start, end = _with_brackets(site, operand)
        opening, closing = Span(line, start, start + 1), Span(line, end - 1, end)
        yield site.splice([(opening, ""), (closing, "")], 1.1, BRACKETS, text)
        for other in [*operands, *_chain(site, operand, is_top=True)]:
            _, before, after = _with_brackets(site, other)
            if after > start + 1 and abs(after - end) > 1:
                yield site.splice(
                    [(closing, ""), (Span(line, after, after), ")")], 1.3, BRACKETS, text
                )
            if before < end - 1 and abs(before - start) > 1:
                moved = Span(line, before, before)
                yield site.splice([(opening, ""), (moved, "(")], 1.3, BRACKETS, text)


def _chain(site: Site, node: ast.expr, is_top: bool = True) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and (is_top or not _is_bracketed(site, node)):
        return _chain(site, node.left, False) + _chain(site, node.right, False)
    return [node]


def _is_bracketed(site: Site, node: ast.expr) -> bool:
    line = site.program.lines[site.line - 1].encode()
    _, start, end = Span.of(node)
    return line[start - 1 : start] + line[end : end + 1] == b"()"


def _with_brackets(site: Site, node: ast.expr) -> Span:
    line, start, end = Span.of(node)
    return Span(line, start - 1, end + 1) if _is_bracketed(site, node) else Span(line, start, end)
