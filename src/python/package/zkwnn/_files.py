"""Arguments that are a file or its contents."""

from os import PathLike
from pathlib import Path
from typing import TypeAlias

File: TypeAlias = bytes | bytearray | memoryview | str | PathLike[str]


def contents(file: File) -> bytes:
    return bytes(file) if isinstance(file, bytes | bytearray | memoryview) else Path(file).read_bytes()
