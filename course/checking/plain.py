"""Values as plain JSON data, so that they cross between processes with no pickle.

Only the data of a value survives. An object that claims to equal everything becomes `Opaque`.
"""

import base64
import numbers
from collections.abc import Iterator, Mapping, MappingView
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

NUMERIC_KINDS = "biufc"
MAX_ENTRIES = 1_000_000


@dataclass(frozen=True)
class Opaque:
    """Stands for something that is not numbers, text or a collection of them."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


def encode(value: Any) -> Any:
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        value = float(value) if isinstance(value, np.floating) else value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, complex):
        value = np.array(value)
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        value = np.asarray(value)
    if isinstance(value, np.ndarray):
        return _encode_array(np.asarray(value))
    if isinstance(value, pd.Series):
        return {"series": [_encode_column(value), encode(value.index), encode(value.name)]}
    if isinstance(value, pd.DataFrame):
        columns = [[encode(name), _encode_column(column)] for name, column in value.items()]
        return {"frame": [columns, encode(value.index), encode(value.index.name)]}
    if isinstance(value, Mapping):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, list | tuple | range | MappingView):
        if len(value) > MAX_ENTRIES:
            return {"opaque": f"a list of {len(value):,} entries"}
        items = [encode(item) for item in value]  # type: ignore[union-attr]
        return {"tuple": items} if isinstance(value, tuple) else items
    if isinstance(value, Opaque):
        return {"opaque": value.description}
    if value is Ellipsis:
        return {"opaque": "the placeholder ..."}
    kind = "an iterator" if isinstance(value, Iterator) else "an object"
    return {"opaque": f"{kind} of type {type(value).__name__}"}


def _encode_column(column: pd.Series) -> Any:
    return _encode_array(column.to_numpy())


def _encode_array(array: np.ndarray) -> Any:
    if array.size > MAX_ENTRIES:
        return {"opaque": f"an array of shape {array.shape}"}
    if array.dtype.kind in NUMERIC_KINDS:
        return {"array": [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]}
    items = [encode(item) for item in array.ravel().tolist()]
    return {"text" if array.dtype.kind == "U" else "objects": [array.shape, items]}


def decode(data: Any) -> Any:
    """A fresh value from `encode`'s output. Raises on anything else, which a student may send."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case list():
            return [decode(item) for item in data]
        case {"array": [dtype, shape, text]} if np.dtype(dtype).kind in NUMERIC_KINDS:
            return np.frombuffer(base64.b64decode(text), dtype).reshape(shape).copy()
        case {"text": [shape, items]} if len(items) * max(map(len, items), default=0) < 1e8:
            return np.array(items, dtype=str).reshape(shape)
        case {"objects": [shape, items]}:
            return np.fromiter(map(decode, items), object, len(items)).reshape(shape)
        case {"series": [values, index, name]}:
            return pd.Series(decode(values), decode(index), name=decode(name))
        case {"frame": [columns, index, index_name]}:
            rows = pd.Index(decode(index), name=decode(index_name))
            return pd.DataFrame({decode(name): decode(values) for name, values in columns}, rows)
        case {"dict": items}:
            return {decode(key): decode(item) for key, item in items}
        case {"tuple": items}:
            return tuple(map(decode, items))
        case {"opaque": str(description)}:
            return Opaque(description)
    raise ValueError("not plain data")
