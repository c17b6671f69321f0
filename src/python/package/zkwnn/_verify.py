"""Checking a proof."""

import json
import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from os import PathLike
from typing import Any, Literal, TypeAlias

from . import _native, _options
from ._files import File, contents
from ._model import Model, chosen
from ._options import Lookup

# Here a `str` is the text itself, so that a stranger's words are never taken for a path.
Text: TypeAlias = str | bytes | PathLike[str]


class Rejected(_native.Error):
    """The proof is false, unreadable or not as required. `cause` names which, as in "altered"."""

    def __init__(self, reason: str, cause: str) -> None:
        super().__init__(reason, cause)
        self.reason = reason
        self.cause = cause

    def __str__(self) -> str:
        return self.reason


@dataclass(frozen=True)
class Bound:
    """Where a value lies, or the probability of the class `of`. Both ends count."""

    of: str | None
    at_least: float | None
    at_most: float | None


@dataclass(frozen=True, kw_only=True)
class Claim:
    """What is proved about one input. `result` is the label, or else the value or the bound in words."""

    result: str | None = None
    class_: int | None = None
    label: str | None = None
    value: float | None = None
    scores: list[int] | None = None
    seal: str | None = None
    fingerprint: str | None = None


@dataclass(frozen=True, kw_only=True)
class Verdict(Claim):
    """An accepted proof. The fields of `Claim` are those of the only claim, or of the opened one.

    Anyone can sign, so act on `vouched` and not on `signed`. Only then are there the four fields after it.
    """

    model: str
    message: str
    sealed: bool
    bound: Bound | None
    signed: bool
    vouched: bool
    issuer: str | None
    issuer_name: str | None
    subject: str | None
    expires: str | None
    claims: list[Claim] = field(repr=False)
    input: bytes | None = field(repr=False)
    row: dict[str, str] | None = field(repr=False)


class _Anyone:
    """No issuer is required. `None` cannot say that, since a lookup that failed could give it."""


_ANYONE = _Anyone()


def verify(
    proof: Text,
    *,
    model: Model | File | None = None,
    key: File | None = None,
    class_: int | None = None,
    label: object = None,
    at_least: float | None = None,
    at_most: float | None = None,
    of: object = None,
    message: str | None = None,
    issuer: Text | Sequence[Text] | _Anyone = _ANYONE,
    subject: str | None = None,
    opening: File | None = None,
    count: int | Literal["any"] = 1,
    allow_unsealed: bool = False,
    lookup: Lookup = "packed",
) -> Verdict:
    """Checks a proof's bytes, a link or a `Path`, and raises `Rejected` unless it meets every requirement."""
    if model is not None and key is not None:
        raise TypeError("give a model or a key, not both")
    demands = {
        "class": None if class_ is None else operator.index(class_),
        "label": _options.name(label),
        "bound": _options.bound(at_least, at_most, of),
        "message": message,
        "issuers": None if isinstance(issuer, _Anyone) else _joined(issuer),
        "subject": subject,
        "count": str(count),
        "allowUnsealed": allow_unsealed,
        "allowResidue": _options.is_residue(lookup),
    }
    verifier = chosen(model)._verifier if key is None else _of_key(contents(key))
    opening = None if opening is None else contents(opening)
    [(outcome, report)] = json.loads(verifier.verify(_bytes(proof), opening, _options.to_json(demands))).items()
    if outcome != "accepted":
        raise Rejected(report["reason"], report["cause"])
    return _verdict(report)


@lru_cache(maxsize=4)
def _of_key(key: bytes) -> _native.Verifier:
    return _native.Verifier.from_key(key)


def _bytes(text: Text) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else contents(text)


def _joined(issuers: Text | Sequence[Text]) -> str:
    files = issuers if isinstance(issuers, Sequence) and not isinstance(issuers, str | bytes) else [issuers]
    return b"\n".join(map(_bytes, files)).decode(errors="replace")


def _verdict(report: dict[str, Any]) -> Verdict:
    claims = [{"class_": claim.pop("class"), **claim} for claim in report["claims"]]
    vouched = report["vouched_by"] is not None
    signed = report["signed"] if vouched else {}
    return Verdict(
        **({} if report["subject"] is None else claims[report["subject"]]),
        model=report["model"],
        message=report["message"],
        sealed=report["sealed"],
        bound=report["bound"] and Bound(**report["bound"]),
        signed=report["signed"] is not None,
        vouched=vouched,
        issuer=signed.get("issuer"),
        issuer_name=report["vouched_by"],
        subject=signed.get("subject"),
        expires=signed.get("expires"),
        claims=[Claim(**claim) for claim in claims],
        input=report["input"] and bytes(report["input"]),
        row=report["row"] and {cell["column"]: cell["reading"] for cell in report["row"]},
    )
