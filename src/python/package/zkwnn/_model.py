"""Models, and what they say."""

import json
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from os import PathLike
from typing import Any, Self

from . import _inputs, _native, _options
from ._files import File, contents


class Model:
    """A weightless network. It keeps the keys that proving and verifying make, and threads may share it."""

    def __init__(self, native: _native.Model) -> None:
        self._native = native
        self._provers: dict[str, _native.Prover] = {}

    @classmethod
    def load(cls, file: File) -> Self:
        """Reads a model file, ours or Zero Gravity's, from its path or its bytes."""
        return cls(_native.Model(contents(file)))

    @classmethod
    def from_onnx(
        cls, trees: Any, *, columns: Iterable[str] = (), label: str | None = None, classes: Iterable[object] = ()
    ) -> Self:
        """Imports a tree ensemble from its file's path or bytes, or an `onnx.ModelProto`.

        The options are those of `zkwnn convert`, whose notes become warnings.
        """
        file = trees.SerializeToString() if hasattr(trees, "SerializeToString") else contents(trees)
        native, caveats = _native.Model.from_onnx(
            file, list(columns), label, [str(_options.name(name)) for name in classes]
        )
        for caveat in caveats:
            warnings.warn(caveat, stacklevel=2)
        return cls(native)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the model's file. It refuses to replace a proof or a secret."""
        self._native.save(path)

    def to_bytes(self) -> bytes:
        """The model's file."""
        return self._native.to_bytes()

    def key(self) -> bytes:
        """A key file, which verifies sealed proofs without the model."""
        return self._native.key()

    @property
    def digest(self) -> str:
        """The name by which proofs refer to it."""
        return self._native.digest

    @property
    def labels(self) -> list[str]:
        """Each class's name, or the name of the value."""
        return self._native.labels

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<zkwnn.Model {self.digest[:16]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.load, (self.to_bytes(),)

    def _prover(self, *, unsealed: bool, lookup: str, backend: str, aggregate: bool) -> _native.Prover:
        options = json.dumps([{"sealed": not unsealed, "lookup": lookup, "aggregate": aggregate}, backend])
        if options not in self._provers:
            self._provers[options] = _native.Prover(self._native, options)
        return self._provers[options]

    @cached_property
    def _verifier(self) -> _native.Verifier:
        return _native.Verifier(self._native)


def chosen(model: Model | File | None) -> Model:
    """The model that a `model` argument means."""
    if isinstance(model, Model):
        return model
    return _loaded(None if model is None else contents(model))


@lru_cache(maxsize=4)
def _loaded(file: bytes | None) -> Model:
    return Model(_native.Model(file))


@dataclass(frozen=True)
class Prediction:
    """A class with any probabilities, or else a value."""

    class_: int | None
    label: str | None
    scores: list[int]
    probabilities: dict[str, float] | None
    value: float | None


def predict(input: Any, *, model: Model | File | None = None) -> Prediction:
    """What a model says about one input. The default is the built-in digit model."""
    native = chosen(model)._native
    found = json.loads(native.predict(_inputs.one(native, input)))
    probabilities = found["probabilities"] and dict(found["probabilities"])
    return Prediction(found["class"], found["label"], found["scores"], probabilities, found["value"])
