"""A statement in another place, of another kind, or left out."""

import ast
from collections.abc import Iterator

from course.diagnosis.edits.operators import RIVALS, SYMBOLS
from course.diagnosis.edits.site import Edit, Site
from course.diagnosis.flow import holder, is_print, variable
from course.diagnosis.program import DEFINITIONS, INDENT, Span, Splice

LOOPS = (ast.For, ast.While)
REPLACES = "This replaces {0}, and loses what it held."
ONLY_LAST = "Each pass of the loop replaces {0}, so only the last one counts."


def edits(site: Site) -> Iterator[Edit]:
    statement = site.statement
    if isinstance(statement, (*DEFINITIONS, ast.Import, ast.ImportFrom)):
        return
    yield from _other_kinds(site)
    if not is_print(statement):
        yield from _moves(site)
        says = "This line does not belong: the answer is right without it."
        yield site.splice(_removal(site, statement), 1.8, says)


def _other_kinds(site: Site) -> Iterator[Edit]:
    in_loop = bool(site.program.loops_around(site.statement))

    def becomes(text: str, cost: float, says: str, *parts: str) -> Edit:
        return site.splice([(_heading(site), text)], cost, says, *parts)

    match site.statement:
        case ast.Assign([target], value) if not isinstance(target, ast.Tuple):
            name, text = site.text(target), site.text(value)
            says = ONLY_LAST if in_loop else REPLACES
            if isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.UAdd):
                says = "`=+` does not add: it sets {0} to what follows."
            for symbol, cost in [("+", 0.9), ("*", 1.4), ("-", 1.5)]:
                updated = f"{name} = {name} {symbol} ({text})"
                yield becomes(updated, cost + 0.6 * (not in_loop), says, name)
                says = REPLACES
            if in_loop:
                yield becomes(f"{name}.append({text})", 1.3, ONLY_LAST, name)
                for counter in site.counters:
                    for index in (counter, f":, {counter}"):
                        yield becomes(f"{name}[{index}] = {text}", 1.5, ONLY_LAST, name)
            if variable(value) or isinstance(value, ast.Subscript):
                says = "The two sides of this assignment are the wrong way round."
                yield becomes(f"{text} = {name}", 1.1, says)
                says = "{0} is no copy: it shares its entries with {1}, so a change goes to both."
                yield becomes(f"{name} = np.array({text})", 1, says, name, text)
            match value:
                case ast.BinOp(ast.List([row]), ast.Mult(), count):
                    says = "{0} holds one and the same row many times, so a change goes to all."
                    rows = f"[{site.text(row)} for _ in range({site.text(count)})]"
                    yield site.swap(value, rows, 1, says)
                case ast.Call(ast.Attribute(owner, "sort" | "append" | "reverse")):
                    says = "{0} changes its list in place, and gives back None."
                    yield becomes(f"{text}; {name} = {site.text(owner)}", 1, says, text)
        case ast.Assign([first, second], value):
            a, b, text = site.text(first), site.text(second), site.text(value)
            says = "{0} and {1} are two names for one array, so a change goes to both."
            yield becomes(f"{a} = {text}; {b} = {text}", 0.5, says, a, b)
        case ast.AugAssign(target, op, value):
            name, text, symbol = site.text(target), site.atom(value), SYMBOLS.get(type(op), "")
            says = "{1} is not the right way to update {0}."
            for other in RIVALS.get(symbol, "").split():
                yield becomes(f"{name} {other}= {text}", 1.1, says, name, f"{symbol}=")
            yield becomes(f"{name} = {text}", 1.4, says, name, f"{symbol}=")
            says = "{1} changes {0} in place, so its type stays, and whatever shares it changes."
            yield becomes(f"{name} = {name} {symbol} {text}", 1.2, says, name, f"{symbol}=")
            if isinstance(target, ast.Subscript) and symbol == "+":
                index = f"np.s_[{site.text(target.slice)}]"
                says = "{0} counts a position only once, however often it is repeated."
                yield becomes(
                    f"np.add.at({site.text(target.value)}, {index}, {text})",
                    1.3,
                    says,
                    f"{name} +=",
                )
        case ast.Expr(value):
            text = site.text(value)
            if isinstance(value, ast.Call) and is_print(site.statement) and value.args:
                says = "The result is printed, but not returned."
                yield becomes(f"return {site.text(value.args[-1])}", 1.2, says)
            elif site.value(value) is not None:
                says = "The result of {0} is worked out, and then thrown away."
                yield becomes(f"return {text}", 1.2, says, text)
                for name in site.variables:
                    cost = 1 if name == holder(value) or name in site.flow.reads[site.line] else 2
                    yield becomes(f"{name} = {text}", cost, says, text)
        case ast.If(test):
            yield from _conditions(site, test)
        case ast.For(_, items):
            for text in (f"range(len({site.text(items)}))", f"range({site.text(items)})"):
                yield site.swap(items, text, 1.6, "The loop mixes up positions and entries in {0}.")
            says = "The loop does not go over the right things in {0}."
            for part in ("1:", ":-1"):
                yield site.swap(items, f"{site.atom(items)}[{part}]", 1.8, says)
            for name in site.variables:
                for text in (name, f"np.unique({name})"):
                    yield site.swap(items, text, 2.2 - 0.5 * site.discount(name), says)
        case ast.Return(ast.expr() as value):
            says = "{0} is not given the shape of {1}."
            for name in [name for name, array in site.arrays.items() if array.ndim > 1]:
                text = f"np.reshape({site.text(value)}, np.shape({name}))"
                yield site.swap(value, text, 1.1, says, name)
        case ast.Break():
            yield becomes("continue", 1.2, "`break` ends the whole loop, not only this pass.")


def _conditions(site: Site, test: ast.expr) -> Iterator[Edit]:
    yield site.swap(test, "True", 2, "The condition {0} leaves out too much.")
    assert isinstance(site.statement, ast.If)
    # A search for the best of something, which never notes the best so far.
    if isinstance(test, ast.Compare) and site.program.loops_around(site.statement):
        sides = [test.left, test.comparators[0]]
        last = site.program.whole(site.statement.body[-1].end_lineno or 0)
        indent = " " * site.statement.body[0].col_offset
        for best, new in (sides, sides[::-1]):
            if name := variable(best):
                splice = (
                    Span(last.line, last.end, last.end),
                    f"\n{indent}{name} = {site.text(new)}",
                )
                yield site.splice([splice], 1.2, "{0} is compared with, but never updated.", name)


def _moves(site: Site) -> Iterator[Edit]:
    statement, outer = site.statement, site.parent(site.statement)
    block = _block(site, statement)
    position = block.index(statement)
    what = "`return`" if isinstance(statement, ast.Return) else "This line"

    def moved(some: list[ast.stmt], line: int, column: int, cost: float, says: str) -> Edit:
        """To just after `line`."""
        rows = [n for each in some for n in range(each.lineno, (each.end_lineno or 0) + 1)]
        texts = [" " * column + site.program.lines[n - 1][statement.col_offset :] for n in rows]
        end = site.program.whole(line).end
        splices = [splice for each in some for splice in _removal(site, each)]
        return site.splice([*splices, (Span(line, end, end), "\n" + "\n".join(texts))], cost, says)

    if isinstance(outer, (*LOOPS, ast.If, ast.With)):
        where = "the loop" if isinstance(outer, LOOPS) else "the block above"
        says = f"{what} is inside {where}, and should not be."
        if isinstance(outer, LOOPS):
            effect = "the function ends in" if what == "`return`" else "it runs again on"
            passes = "the first pass" if what == "`return`" else "every pass"
            says = f"{what} is inside the loop, so {effect} {passes}."
        for some in ([statement], block[position:]):
            yield moved(some, outer.end_lineno or 0, outer.col_offset, 0.9 + 0.1 * len(some), says)
        if outer.lineno > 1:
            yield moved([statement], outer.lineno - 1, outer.col_offset, 1.1, says)
    before = block[position - 1] if position else None
    while isinstance(before, (*LOOPS, ast.If, ast.With)):
        says = f"{what} comes after the block above has ended, and belongs inside it."
        if isinstance(before, LOOPS):
            says = f"{what} is outside the loop, so it runs only once, after the last pass."
        column = before.col_offset + len(INDENT)
        for count in range(1, min(len(block) - position, 3) + 1):
            some = block[position : position + count]
            yield moved(some, before.end_lineno or 0, column, 0.9 + 0.1 * count, says)
        before = before.body[-1]
    for later in block[position + 1 :]:
        if isinstance(later, LOOPS):
            says = f"{what} runs only once, before the loop, and is needed on every pass."
            yield moved([statement], later.lineno, later.col_offset + len(INDENT), 1.2, says)
        if not isinstance(later, ast.Return):
            says = f"{what} comes too early: it has to wait for a later one."
            yield moved([statement], later.end_lineno or 0, statement.col_offset, 1.9, says)


def _block(site: Site, statement: ast.stmt) -> list[ast.stmt]:
    fields = [value for _, value in ast.iter_fields(site.parent(statement))]
    return next(field for field in fields if isinstance(field, list) and statement in field)


def _heading(site: Site) -> Span:
    return site.program.whole(site.line)._replace(start=site.statement.col_offset)


def _removal(site: Site, statement: ast.stmt) -> list[Splice]:
    lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
    return [(site.program.whole(n), " " * statement.col_offset + "pass") for n in lines]
