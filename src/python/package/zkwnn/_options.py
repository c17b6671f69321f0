"""Options that several functions take, as the library reads them."""

import json
from collections.abc import Mapping
from typing import Literal, TypeAlias

Lookup: TypeAlias = Literal["packed", "residue"]
Backend: TypeAlias = Literal["auto", "cpu", "gpu", "reference"]
Reveal: TypeAlias = Literal["class", "scores"]


def is_residue(lookup: Lookup) -> bool:
    if lookup not in ("packed", "residue"):
        raise ValueError('lookup must be "packed" or "residue"')
    return lookup == "residue"


def bound(at_least: float | None, at_most: float | None, of: object) -> dict[str, object]:
    return {
        "atLeast": None if at_least is None else float(at_least),
        "atMost": None if at_most is None else float(at_most),
        "of": name(of),
    }


def name(label: object) -> str | None:
    """A class's name. One that was the number 1 is "1", whether or not it came as 1.0."""
    if label is None or isinstance(label, str):
        return label
    return str(label).removesuffix(".0")


def to_json(options: Mapping[str, object]) -> str:
    return json.dumps(options, allow_nan=False)


def disclosure(message: str, reveal: Reveal, limits: dict[str, object]) -> str:
    if reveal not in ("class", "scores"):
        raise ValueError('reveal must be "class" or "scores"')
    return to_json({"message": message, "scores": reveal == "scores", "bound": limits})
