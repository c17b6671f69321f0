"""Arguments that are a file or its contents."""

from os import PathLike
from pathlib import Path
from typing import TypeAlias

File: TypeAlias = bytes | bytearray | memoryview | str | PathLike[str]


def contents(file: File) -> bytes:
    if isinstance(file, bytes | bytearray | memoryview):
        return bytes(file)
    if isinstance(file, str | PathLike):
        return Path(file).read_bytes()
    raise TypeError(
        f"expected a file's path or bytes, not {type(file).__name__}. An estimator has `model_`, a proof has `proof`,"
        " an issuer has `secret` and `public`, and trees must be exported to ONNX"
    )
