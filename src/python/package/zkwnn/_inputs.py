"""Python's values, as a model's inputs."""

import io
import json
import os
import re
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._files import contents

# These need NumPy, and are imported where they are used so that the command line starts quickly.
if TYPE_CHECKING:
    from ._tables import Table

_FILE_NAME = re.compile(r"[^\n,;\t|{]+\.[A-Za-z]\w*")


def one(model: _native.Model, given: Any) -> _native.Input:
    if isinstance(given, bytes | bytearray | memoryview):
        # A table's input is so short that a bad file could pass for one.
        return model.read_bytes(bytes(given), not model.reads_tables)
    if isinstance(given, str) and model.reads_tables and not _is_path(given):
        return model.read_bytes(given.encode(), False)
    if isinstance(given, str | os.PathLike):
        return model.read_bytes(contents(given), False)
    if not model.reads_tables:
        return _picture(model, given)

    from . import _tables

    rows = _rows(model, _tables.of_row(given))
    if len(rows) != 1:
        raise _native.Error(f"the table has {len(rows)} rows, but one input is one row")
    return rows[0]


def many(model: _native.Model, given: Any) -> list[_native.Input]:
    if isinstance(given, bytes | str | os.PathLike | Mapping):
        raise TypeError("give a list of inputs, an array or a data frame")
    if not (model.reads_tables and hasattr(given, "shape")):
        return [one(model, each) for each in given]

    from . import _tables

    return _rows(model, _tables.of_rows(given))


def _is_path(text: str) -> bool:
    return bool(_FILE_NAME.fullmatch(text)) or os.path.isfile(text)  # noqa: PTH113


def _rows(model: _native.Model, table: "Table") -> list[_native.Input]:
    if table.names is None or model.names_columns:
        return model.read_rows(_native.Frame(*table))
    warnings.warn(
        "the model has no column names, so these are read in order; `from_onnx` takes `columns`", stacklevel=4
    )
    return model.read_rows(_native.Frame(None, table.columns))


def _png(picture: Any) -> bytes:
    """A Pillow image as a file, upright and with all of its depth."""
    from PIL import ImageOps

    upright = ImageOps.exif_transpose(picture)
    file = io.BytesIO()
    (upright if upright.mode.startswith("I") else upright.convert("RGBA")).save(file, "PNG", compress_level=1)
    return file.getvalue()


def _picture(model: _native.Model, given: Any) -> _native.Input:
    import numpy as np

    if isinstance(given, Mapping):
        strokes = json.dumps(dict(given), default=lambda array: np.asarray(array).tolist())
        return model.read_bytes(strokes.encode(), False)
    if hasattr(given, "getexif"):
        return model.read_bytes(_png(given), False)
    pixels = np.asarray(given)
    if pixels.dtype != np.uint8:
        raise TypeError(
            f"this model reads pictures, whose arrays are of uint8, not {pixels.dtype}; is `model` missing?"
        )
    if pixels.ndim == 1:
        return model.read_bytes(pixels.tobytes(), True)
    pixels = np.atleast_3d(pixels)
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4):
        raise _native.Error(
            f"a picture is grey, RGB or RGBA, with its rows first, and this has the shape {pixels.shape}"
        )
    height, width, channels = pixels.shape
    rgba = np.full((height, width, 4), 255, np.uint8)
    rgba[:, :, : max(channels, 3)] = pixels
    return model.read_rgba(width, height, rgba.tobytes())
