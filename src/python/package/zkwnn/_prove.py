"""Proofs, and the credentials that can stand behind them."""

import json
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from . import _inputs, _native, _options
from ._files import File, contents
from ._model import Model, chosen
from ._options import Backend, Lookup, Reveal


@dataclass(frozen=True)
class Proved:
    """`proof` and `link` are safe to share. `opening` reveals the input, and an unsealed proof has none."""

    result: str
    class_: int | None
    label: str | None
    value: float | None
    backend: str
    proof: bytes = field(repr=False)
    link: str = field(repr=False)
    opening: bytes | None = field(repr=False)


@dataclass(frozen=True)
class Aggregate:
    """`proof` is safe to share. Each of `openings` reveals one input."""

    count: int
    proof: bytes = field(repr=False)
    openings: list[bytes] = field(repr=False)


@dataclass(frozen=True)
class Issuer:
    """`public` is for verifiers. Whoever has `secret` can vouch in this issuer's name."""

    public: str
    secret: bytes = field(repr=False)


def prove(
    input: Any,
    *,
    model: Model | File | None = None,
    message: str = "",
    reveal: Reveal = "class",
    at_least: float | None = None,
    at_most: float | None = None,
    of: object = None,
    site: str = "",
    unsealed: bool = False,
    lookup: Lookup = "packed",
    backend: Backend = "auto",
) -> Proved:
    """Proves the class or the value of one input or credential, or only that it is within a bound."""
    model = chosen(model)
    asked = _options.disclosure(message, reveal, _options.bound(at_least, at_most, of))
    held = _inputs.one(model._native, input)
    prover = model._prover(unsealed=unsealed is True, lookup=lookup, backend=backend, aggregate=False)
    report, proof, opening = prover.prove(held, asked, site)
    return Proved(**json.loads(report), proof=proof, opening=opening)


def prove_aggregate(
    inputs: Any,
    *,
    model: Model | File | None = None,
    message: str = "",
    reveal: Reveal = "class",
    at_least: float | None = None,
    at_most: float | None = None,
    of: object = None,
    unsealed: bool = False,
    lookup: Lookup = "packed",
    backend: Backend = "auto",
) -> Aggregate:
    """Folds many inputs, such as a data frame's rows, into one proof. `verify` then needs a `count`."""
    model = chosen(model)
    asked = _options.disclosure(message, reveal, _options.bound(at_least, at_most, of))
    held = _inputs.many(model._native, inputs)
    prover = model._prover(unsealed=unsealed is True, lookup=lookup, backend=backend, aggregate=True)
    return Aggregate(len(held), *prover.prove_aggregate(held, asked))


def new_issuer(name: str = "") -> Issuer:
    """Makes a pair of keys, with which to vouch for inputs."""
    secret, public = _native.new_issuer(name)
    return Issuer(public, secret)


def attest(
    input: Any,
    *,
    issuer: File,
    model: Model | File | None = None,
    subject: str = "",
    expires: date | str | None = None,
    lookup: Lookup = "packed",
) -> bytes:
    """Signs an input with an issuer's secret. The credential is as secret as the input, and `prove` takes it."""
    native = chosen(model)._native
    last_day = None if expires is None else str(expires.date() if isinstance(expires, datetime) else expires)
    return native.attest(_inputs.one(native, input), contents(issuer), subject, last_day, _options.is_residue(lookup))
