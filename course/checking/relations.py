"""How a wrong result relates to the right one: transposed, squared, out by a factor, and so on.

It needs only the values, so it is cheap enough for a grader. A relation is stated only if it holds
on every example, and on enough numbers to rule out chance.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from course.checking.comparisons import Close, Comparison, Labels, Mismatch, Parts, Table
from course.checking.comparisons.arrays import as_numbers
from course.checking.numbers import is_telling

# A student's numbers, and the right ones.
Pair = tuple[np.ndarray, np.ndarray]

# What has been done to the right numbers.
CHANGES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "has the right numbers, with rows and columns the wrong way round": np.transpose,
    "has the right size but the wrong sign": np.negative,
    "is 1 minus what it should be": lambda right: 1 - right,
    "is 1 divided by what it should be": lambda right: 1 / right,
    "is the square of what it should be": np.square,
    "is the square root of what it should be": np.sqrt,
    "is the logarithm of what it should be": np.log,
    "is the exponential of what it should be: a logarithm is missing": np.exp,
    "has lost its signs": np.abs,
    "has the right numbers in reverse order": lambda right: right[::-1],
    "has the right columns in reverse order": lambda right: right[..., ::-1],
    "has been cut down to whole numbers, as an array of integers does": np.trunc,
    "has been rounded to whole numbers": np.round,
    "is the total of the numbers that it should hold": np.sum,
    "is the mean of the numbers that it should hold": np.mean,
    "has been added up along each row": lambda right: right.sum(axis=1),
    "has been added up down each column": lambda right: right.sum(axis=0),
    "holds running totals of the right numbers": np.cumsum,
    "has been scaled so that each row adds up to 1": lambda r: r / r.sum(axis=-1, keepdims=True),
    "is only the first entry of the right result": lambda right: right[0],
    "is only the last entry of the right result": lambda right: right[-1],
    "has only the first entry of the right result": lambda right: right[:1],
    "has only the last entry of the right result": lambda right: right[-1:],
    "is right, but for lacking its first entry": lambda right: right[1:],
    "is right, but for lacking its last entry": lambda right: right[:-1],
    "is right, but for lacking its first and last entries": lambda right: right[1:-1],
}


@dataclass(frozen=True)
class Part:
    name: str
    same: Comparison
    got: Any
    expected: Any

    @property
    def is_right(self) -> bool:
        try:
            return self.same.mismatch(self.got, self.expected) is None
        except Exception:  # An edited answer may return any object at all.
            return False


def parts_of(same: Comparison, got: Any, expected: Any) -> list[Part]:
    """Empty unless the result has several parts, and `got` has them all."""
    try:
        if isinstance(same, Table):
            right = same.rows(expected, [])
            yours = same.rows(got, list(right.columns)).loc[right.index]
            return [Part(str(c), same.numbers, yours[c], right[c]) for c in right.columns]
        if isinstance(same := getattr(same, "in_order", same), Parts):
            pieces = zip(same.parts.items(), same.split(got), same.split(expected))
            return [Part(name, each, yours, right) for (name, each), yours, right in pieces]
    except (Mismatch, LookupError, TypeError, ValueError):
        pass
    return []


def relate(same: Comparison, results: Sequence[tuple[Any, Any]]) -> str:
    """A sentence or two on a student's results, each paired with the expected one. Or nothing."""
    split = [parts_of(same, got, expected) for got, expected in results]
    if not all(split) or len({len(parts) for parts in split}) != 1:
        found = _relation_under(same, results)
        return f"Your result {found}." if found else ""
    columns = {parts[0].name: parts for parts in zip(*split)}
    wrong = [name for name, parts in columns.items() if not all(p.is_right for p in parts)]
    sentences = []
    telling = [name for name, parts in columns.items() if is_telling([p.expected for p in parts])]
    if wrong and (right := [f"`{name}`" for name in telling if name not in wrong]):
        names = " and ".join(filter(None, [", ".join(right[:-1]), right[-1]]))
        sentences.append(f"On these examples {names} {'are' if right[1:] else 'is'} right.")
    for name in wrong:
        for other in wrong:
            pairs = zip(columns[name], columns[other])
            if other != name and all(
                Part("", b.same, a.got, b.expected).is_right for a, b in pairs
            ):
                return " ".join([*sentences, f"`{other}` stands where `{name}` should."])
    for name in wrong:
        values = [(part.got, part.expected) for part in columns[name]]
        if found := _relation_under(columns[name][0].same, values):
            return " ".join([*sentences, f"`{name}` {found}."])
    return " ".join(sentences)


def _relation_under(same: Comparison, results: Sequence[tuple[Any, Any]]) -> str:
    if isinstance(same, Close):
        return relation(results)
    return _between_labels(results) if isinstance(same, Labels) else ""


def _between_labels(results: Sequence[tuple[Any, Any]]) -> str:
    try:
        pairs = [[np.asarray(side, object) for side in pair] for pair in results]
        lists = [[list(map(str, side.ravel())) for side in pair] for pair in pairs]
    except ValueError:
        return ""
    wrong = [(got, right) for got, right in lists if got != right]
    if all(got == right for got, right in lists) and pairs:
        got, right = next((pair for pair in pairs if pair[0].shape != pair[1].shape), pairs[0])
        shapes = f"in the shape {got.shape} and not {right.shape}"
        return f"has the right entries, but {shapes}" if got.shape != right.shape else ""
    if sum(len(right) for _, right in wrong) < 20 or any(len(a) != len(b) for a, b in wrong):
        return ""
    if all(sorted(got) == sorted(right) for got, right in wrong):
        return "has the right entries, in the wrong order"
    if all(len(set(zip(got, right))) == len(set(got)) == len(set(right)) for got, right in wrong):
        return "groups the rows rightly, but gives the groups the wrong labels"
    return ""


def relation(results: Sequence[tuple[Any, Any]]) -> str:
    """The end of a sentence that begins with the name of the value. Or nothing."""
    try:
        pairs = [(as_numbers(got), as_numbers(expected)) for got, expected in results]
    except (Mismatch, TypeError, ValueError, OverflowError):
        return ""
    wrong = [(got, right) for got, right in pairs if not _agree(got, right)]
    if not wrong or not is_telling([right for _, right in wrong]):
        return ""
    with np.errstate(all="ignore"):
        return next(_relations(pairs, wrong), "")


def _relations(pairs: list[Pair], wrong: list[Pair]) -> Iterator[str]:
    for saying, change in CHANGES.items():
        if all(_agree(got, _changed(change, right)) for got, right in pairs):
            yield saying
    if any(got.size != right.size for got, right in wrong):
        return
    if all(_agree(got.ravel(), right.ravel()) for got, right in wrong):
        got, right = wrong[0]
        yield f"has the right numbers, but in the shape {got.shape} and not {right.shape}"
    if all(_agree(np.sort(got, None), np.sort(right, None)) for got, right in wrong):
        yield "has the right numbers, in the wrong order"
    if all(got.shape == right.shape and np.isfinite(got).all() for got, right in wrong):
        yield from _partly_right(wrong)
        if all(got.any() for got, _ in wrong):
            yield from _scaled_or_shifted(wrong, everywhere=len(wrong) == len(pairs))


def _scaled_or_shifted(wrong: list[Pair], everywhere: bool) -> Iterator[str]:
    yours, right = (np.concatenate([a.ravel() for a in side]) for side in zip(*wrong))
    if everywhere and (factor := _common(yours / right, right)):
        ratio = Fraction(factor).limit_denominator(4)
        times = ratio if abs(ratio - factor) < 1e-6 else f"{factor:.4g}"
        yield f"is always {times} times what it should be: a constant factor is wrong or missing"
    if everywhere and (gap := _common(yours - right, right)):
        side = "large" if gap > 0 else "small"
        yield f"is always too {side} by {abs(gap):.4g}: a constant term is wrong or missing"
    tables = [(got, right) for got, right in wrong if right.ndim == 2 and min(right.shape) > 1]
    if tables and all(np.allclose(right.sum(axis=1), 1) for _, right in tables):
        for axis, what in [(0, "each column"), (None, "the whole table")]:
            if all(np.allclose(got.sum(axis=axis), 1) for got, _ in tables):
                yield f"is scaled so that {what} adds up to 1, where each row should"
    for gap_of, fault in [(np.divide, "factor"), (np.subtract, "term")]:
        several = [(got, right) for got, right in wrong if right.size > 2]
        if several and all(_common(gap_of(got, right), right) for got, right in several):
            yield f"is right but for one {fault}, which is the same in all its entries"
        for what, axes in [("row", (0, 1)), ("column", (1, 0))]:
            turned = [(got.transpose(axes), right.transpose(axes)) for got, right in tables]
            lines = [pair for got, right in turned for pair in zip(got, right)]
            if (
                len(lines) > 2
                and all(a.any() for a, _ in lines)
                and all(_common(gap_of(a, b), b) is not None for a, b in lines)
            ):
                yield f"is right but for one {fault} in each {what}"


def _partly_right(wrong: list[Pair]) -> Iterator[str]:
    marks = [np.isclose(got, right, rtol=1e-5, atol=0) for got, right in wrong]
    if not is_telling([right[mark] for mark, (_, right) in zip(marks, wrong)]):
        return
    ranks = {mark.ndim for mark in marks}
    names = ["entry"] if ranks == {1} else ["row", "column"] if ranks == {2} else []
    for axis, name in enumerate(names):
        turned = [np.moveaxis(m, axis, 0).reshape(m.shape[axis], -1) for m in marks]
        lines = [np.asarray(m.all(axis=1)) for m in turned]
        for end, place in [("first", 0), ("last", -1)]:
            if max(map(len, lines)) > 2 and all(np.delete(line, place).all() for line in lines):
                yield f"is right, but for its {end} {name}"
            if max(map(len, lines)) > 2 and all(
                ok[place] and ok.sum() == 1 for ok in lines if len(ok) > 1
            ):
                yield f"is right only in its {end} {name}"
    if ranks == {2} and all(len(mark) == len(mark.T) for mark in marks):
        if all(mark.diagonal().all() for mark in marks):
            yield "is right on its diagonal, but not off it"
        if all((mark | np.eye(len(mark), dtype=bool)).all() for mark in marks):
            yield "is right, but for its diagonal"


def _common(gaps: np.ndarray, right: np.ndarray) -> float | None:
    """The one value that all the gaps have, if there are at least two that could differ."""
    gaps, right = gaps[right != 0], right[right != 0]
    if len(set(right.tolist())) < 2 or not np.isfinite(gaps).all():
        return None
    return float(gaps[0]) if np.allclose(gaps, gaps[0], rtol=1e-5, atol=1e-12) else None


def _changed(change: Callable[[np.ndarray], np.ndarray], right: np.ndarray) -> np.ndarray | None:
    try:
        return np.asarray(change(right))
    except (IndexError, ValueError):  # It has too few axes.
        return None


def _agree(got: np.ndarray, right: np.ndarray | None) -> bool:
    if right is None or got.shape != right.shape:
        return False
    return bool(np.isclose(got, right, rtol=1e-5, atol=1e-10).all())
