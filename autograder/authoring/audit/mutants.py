"""Small automatic changes to a right answer, each of which a good check should notice."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div], ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Div], ast.Mod: [ast.FloorDiv], ast.Pow: [ast.Mult], ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr], ast.BitOr: [ast.BitAnd], ast.And: [ast.Or], ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq],
}  # fmt: skip
_PAIRS = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("sum", "mean")]
_PAIRS += [("var", "std"), ("any", "all")]
OPPOSITES = dict(_PAIRS) | {b: a for a, b in _PAIRS}
# In their first two arguments.
SYMMETRIC = {"norm.pdf", "norm.logpdf", "np.maximum", "np.minimum", "max", "min"}


@dataclass(frozen=True)
class Mutant:
    change: str
    code: str
    is_symmetry: bool


def mutants(code: str) -> list[Mutant]:
    """Each differs in one operator, constant, axis, comparison, argument order or term."""
    tree = ast.parse(code)
    found: dict[str, Mutant] = {}
    for parent, node in _sites(tree):
        for replacement in _replacements(node):
            # A bare constant says too little on its own: show it in its surroundings.
            shown = parent if isinstance(node, ast.Constant) else node
            change = f"{ast.unparse(shown)} -> {_with(shown, node, replacement)}"
            mutated = _with(tree, node, replacement)
            found.setdefault(
                mutated, Mutant(change, mutated, _is_symmetry(parent, node, replacement))
            )
    found.pop(ast.unparse(tree), None)
    return list(found.values())


def _is_symmetry(parent: ast.AST, node: ast.AST, replacement: ast.AST) -> bool:
    """Whether the change swaps two things whose order cannot matter."""
    match node, replacement:
        case ast.Call(function), ast.Call():
            return ast.unparse(function) in SYMMETRIC
        case ast.BinOp(left, ast.Sub()), ast.BinOp(right=right) if right is left:
            term = ast.unparse(node)
            return ast.unparse(parent) in (f"({term}) ** 2", f"np.abs({term})", f"abs({term})")
    return False


def _with(tree: ast.AST, node: ast.AST, replacement: ast.AST) -> str:
    return ast.unparse(copy.deepcopy(tree, {id(node): replacement}))


def _sites(parent: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Every node with its parent, less annotations and the refusals of bad input."""
    for node in ast.iter_child_nodes(parent):
        refuses = isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise)
        annotates = node in (getattr(parent, "annotation", None), getattr(parent, "returns", None))
        if not (refuses or annotates or isinstance(node, ast.Raise)):
            yield parent, node
            yield from _sites(node)


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    for operator in OPERATORS.get(type(getattr(node, "op", None)), []):
        yield _changed(node, op=operator())
    match node:
        case ast.BinOp(left, op, right):
            yield left
            if isinstance(op, ast.Add | ast.Mult):
                yield right
            elif isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield ast.BinOp(right, op, left)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Compare(_, [op], _):
            yield from (_changed(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield ast.Constant(1 - value if value in (0, 1) else value + 1)
        case ast.Constant(float(value)):
            yield ast.Constant(2 * value or 1.0)
        case ast.Attribute(value, "T"):
            yield value
        case ast.Attribute(_, name) if name in OPPOSITES:
            yield _changed(node, attr=OPPOSITES[name])
        case ast.Call(_, [first, second, *rest]):
            yield _changed(node, args=[second, first, *rest])


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin
