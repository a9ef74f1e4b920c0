"""What numpy's commonest error messages mean, for the slips that raise and so have no output."""

import re

ADVICE = {
    r"only (0-dimensional|length-1|size-1) arrays can be converted": (
        "An array went where one number is needed. Functions of `math` take one number; those of "
        "numpy, such as `np.exp`, take whole arrays."
    ),
    r"truth value of (an array|a Series|a DataFrame)": (
        "`if`, `and`, `or` and Python's `max` need one truth value, and got many. Use `&`, `|`, "
        "`np.where` or `np.maximum`, or reduce with `.any()` or `.all()`."
    ),
    r"could not (be )?broadcast": (
        "numpy lines shapes up from the right, and each pair of lengths must be equal, or one of "
        "them 1. Print the shape of each array on that line: which is not what you meant?"
    ),
    r"matmul: Input operand|shapes .* not aligned": (
        "In `A @ B`, A needs as many columns as B has rows. Print both shapes: which is not what "
        "you meant?"
    ),
    r"could not convert string to float": "That text went where one number is needed.",
    r"ufunc 'bitwise_xor'|unsupported operand type\(s\) for \^": (
        "In Python a power is `**`, not `^`."
    ),
    r"arrays used as indices must be of integer": (
        "Positions must be whole numbers or truth values. Print the `dtype` of this index."
    ),
    r"name '\w+' is not defined": "Check the spelling, and that the cell which defines it has run.",
}


def advice_on(message: str) -> str:
    return next((text for pattern, text in ADVICE.items() if re.search(pattern, message)), "")
