"""Values as a few lines of text, for a failure message."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd

MAX_LINES = 8
MAX_CHARACTERS = 600


def brief(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        text = value.to_string(max_rows=MAX_LINES - 2, max_cols=8, float_format="{:.6g}".format)
    elif isinstance(value, pd.Series):
        text = brief(value.to_numpy())
    elif isinstance(value, np.ndarray):
        formats: Any = {"float_kind": "{:.6g}".format}
        text = np.array2string(value, separator=", ", threshold=24, edgeitems=2, formatter=formats)
        text += f", shape {value.shape}" if value.size > 24 else ""
    elif isinstance(value, float):
        text = f"{value:.6g}"
    elif isinstance(value, list | tuple):
        text = _join([brief(item) for item in value[:12]] + ["..."] * (len(value) > 12))
        text = f"[{text}]" if isinstance(value, list) else f"({text})"
    elif isinstance(value, dict):
        items = list(value.items())[:12]
        text = "{" + _join([f"{key!r}: {brief(item)}" for key, item in items]) + "}"
    else:
        text = repr(value)
    cut = "\n".join(text[:MAX_CHARACTERS].split("\n")[:MAX_LINES])
    return cut if cut == text else cut + " ..."


def _join(parts: list[str]) -> str:
    return (",\n" if any("\n" in part for part in parts) else ", ").join(parts)


def labelled(label: str, value: Any) -> str:
    """`label` and the value, with the value's later lines under its first."""
    return label + textwrap.indent(brief(value), " " * len(label))[len(label) :]
