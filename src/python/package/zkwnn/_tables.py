"""Arrays, data frames and rows, as the columns that the library reads.

A cell means the same whatever stands beside it, and names are never dropped for positions.
"""

from collections.abc import Iterable
from datetime import timedelta
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

# Past this, doubles cannot tell whole numbers apart.
_LARGEST_EXACT = 2**53


class Table(NamedTuple):
    names: list[str] | None
    # Each is doubles or texts.
    columns: list[bytes | list[str]]


def of_rows(rows: Any) -> Table:
    """A data frame of pandas, Polars or Arrow, or anything that NumPy takes for a matrix."""
    if hasattr(rows, "iloc") and rows.ndim == 2:
        return Table(_names(rows.columns), [column(values) for _, values in rows.items()])
    if names := _column_names(rows):
        return Table(names, [column(rows[name]) for name in names])
    matrix = rows if isinstance(rows, np.ndarray) else np.array(rows, dtype=object)
    if matrix.ndim != 2:
        raise ValueError(f"a table has 2 dimensions, and this has {matrix.ndim}")
    return Table(None, [column(values) for values in np.asarray(matrix).T])


def of_row(row: Any) -> Table:
    """One row by name, or by position."""
    if isinstance(row, set | frozenset):
        raise TypeError("a set has no order, so it is no row")
    if hasattr(row, "_asdict"):
        row = row._asdict()
    elif isinstance(row, np.void):
        row = {name: row[name] for name in _column_names(row)}
    if hasattr(row, "columns") or getattr(row, "ndim", 1) == 2 or _column_names(row):
        return of_rows(row)
    names, cells = (_names(row.keys()), [cell for _, cell in row.items()]) if hasattr(row, "items") else (None, row)
    return Table(names, [_cells([cell]) for cell in cells])


def column(values: Any) -> bytes | list[str]:
    array = np.asarray(values)
    if array.dtype.kind == "f" or array.dtype.kind in "iu" and np.all(np.abs(array) < _LARGEST_EXACT):
        return array.astype("<f8").tobytes()
    return _cells(values.to_pylist() if hasattr(values, "to_pylist") else values)


def _cells(values: Iterable[Any]) -> bytes | list[str]:
    cells = [_cell(value) for value in values]
    if any(isinstance(cell, str) for cell in cells):
        return [str(cell) for cell in cells]
    return np.array(cells, "<f8").tobytes()


def _cell(value: Any) -> float | str:
    """A text as a file would spell it, or a number. The library takes NaN for a gap, as a text too."""
    if isinstance(value, str | bool | np.bool_):
        return str(value)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, np.timedelta64):
        return float(value / np.timedelta64(1, "s"))
    if isinstance(value, Integral) and abs(int(value)) >= _LARGEST_EXACT:
        return str(value)
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, list | tuple | dict | np.ndarray):
        raise TypeError(f"a cell argument must be a string, a date or a number, not {type(value).__name__}")
    return np.nan if value is None or str(value) in ("<NA>", "NaT") else str(value)


def _column_names(rows: Any) -> list[str]:
    of_records = rows.dtype.names if isinstance(rows, np.ndarray | np.void) else None
    return list(of_records or getattr(rows, "column_names", None) or getattr(rows, "columns", ()))


def _names(labels: Iterable[Any]) -> list[str] | None:
    """pandas numbers the columns that have no names."""
    names = list(labels)
    return None if names == list(range(len(names))) else [str(name) for name in names]
