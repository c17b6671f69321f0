"""Python's values, as a model's inputs."""

import json
import os
from collections.abc import Mapping
from typing import Any

from . import _native
from ._files import contents

# `_tables` and NumPy are imported where they are needed, so that the command line starts quickly.


def one(model: _native.Model, given: Any) -> _native.Input:
    if isinstance(given, str) and model.reads_tables and not os.path.isfile(given):  # noqa: PTH113
        return model.read_text(given)
    if isinstance(given, bytes | bytearray | memoryview | str | os.PathLike):
        return model.read_bytes(contents(given))
    if not model.reads_tables:
        return _picture(model, given)

    from . import _tables

    rows = model.read_rows(_native.Frame(*_tables.of_row(given)))
    if len(rows) != 1:
        raise _native.Error(f"the table has {len(rows)} rows, but one input is one row")
    return rows[0]


def many(model: _native.Model, given: Any) -> list[_native.Input]:
    if isinstance(given, bytes | str | os.PathLike | Mapping):
        raise TypeError("give a list of inputs, an array or a data frame")
    if not (model.reads_tables and hasattr(given, "shape")):
        return [one(model, each) for each in given]

    from . import _tables

    return model.read_rows(_native.Frame(*_tables.of_rows(given)))


def _picture(model: _native.Model, given: Any) -> _native.Input:
    import numpy as np

    if isinstance(given, Mapping):
        return model.read_text(json.dumps(dict(given), default=lambda array: np.asarray(array).tolist()))
    pixels = np.asarray(given.convert("RGBA") if hasattr(given, "convert") else given)
    if pixels.dtype != np.uint8:
        raise TypeError(f"a picture is a file, strokes or an array of uint8, and not of {pixels.dtype}")
    if pixels.ndim == 1:
        return model.read_bytes(pixels.tobytes())
    pixels = np.atleast_3d(pixels)
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4):
        raise _native.Error(
            f"a picture is grey, RGB or RGBA, with its rows first, and this has the shape {pixels.shape}"
        )
    height, width, channels = pixels.shape
    rgba = np.full((height, width, 4), 255, np.uint8)
    rgba[:, :, : max(channels, 3)] = pixels
    return model.read_rgba(width, height, rgba.tobytes())
