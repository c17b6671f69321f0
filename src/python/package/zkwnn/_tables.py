"""Arrays, data frames and rows, as the columns that the library reads."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np


class Table(NamedTuple):
    names: list[str] | None
    # Each is doubles or texts.
    columns: list[bytes | list[str]]


def of_rows(rows: Any) -> Table:
    """A data frame, or anything that NumPy takes for a matrix."""
    if hasattr(rows, "iloc"):
        return Table(_names(rows.columns), [column(values) for _, values in rows.items()])
    matrix = rows if isinstance(rows, np.ndarray) else np.array(rows, dtype=object)
    if matrix.ndim != 2:
        raise ValueError(f"a table has 2 dimensions, and this has {matrix.ndim}")
    return Table(_names(getattr(rows, "columns", [None])), [column(values) for values in np.asarray(matrix).T])


def of_row(row: Any) -> Table:
    """One row by name, or by position."""
    if hasattr(row, "columns") or getattr(row, "ndim", 1) == 2:
        return of_rows(row)
    names, cells = (_names(row.keys()), [cell for _, cell in row.items()]) if hasattr(row, "items") else (None, row)
    return Table(names, [column(np.array([cell], dtype=object)) for cell in cells])


def column(values: Any) -> bytes | list[str]:
    cells = np.asarray(values)
    is_numeric = cells.dtype.kind in "biuf" or all(cell is None or isinstance(cell, Real | np.bool_) for cell in cells)
    if is_numeric:
        return cells.astype("<f8").tobytes()
    # The library knows how NumPy and pandas spell a gap. pandas has its own way to spell a date.
    return ["" if cell is None else str(cell) for cell in values]


def _names(labels: Iterable[Any]) -> list[str] | None:
    """pandas numbers the columns that have no names."""
    names = list(labels)
    return names if all(isinstance(name, str) for name in names) else None
