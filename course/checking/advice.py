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
        "numpy lines shapes up from the right. To pair an array of shape (n,) with the rows of a "
        "table, make it a column: `a[:, np.newaxis]`, or `keepdims=True` in the sum that made it."
    ),
    r"matmul: Input operand|shapes .* not aligned": (
        "In `A @ B`, A needs as many columns as B has rows. Print both shapes: is a `.T` missing?"
    ),
    r"could not convert string to float": (
        "Text went into an array of numbers. Collect labels in a list, not in `np.zeros`."
    ),
    r"ufunc 'bitwise_xor'|unsupported operand type\(s\) for \^": (
        "In Python a power is `**`, not `^`."
    ),
    r"arrays used as indices must be of integer": (
        "Positions must be whole numbers. `np.zeros` makes floats unless you give it `dtype=int`."
    ),
    r"name '\w+' is not defined": "Check the spelling, and that the cell which defines it has run.",
}


def advice_on(message: str) -> str:
    return next((text for pattern, text in ADVICE.items() if re.search(pattern, message)), "")
