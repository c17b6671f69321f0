"""Zero-knowledge proofs of what a weightless neural network says about a private input."""

from typing import TYPE_CHECKING, Any

from ._model import Model, Prediction, predict
from ._native import Error
from ._prove import Aggregate, Issuer, Proved, attest, new_issuer, prove, prove_aggregate
from ._verify import Bound, Claim, Rejected, Verdict, verify

if TYPE_CHECKING:
    from ._estimators import Classifier, Regressor

__all__ = [
    "Aggregate",
    "Bound",
    "Claim",
    "Classifier",
    "Error",
    "Issuer",
    "Model",
    "Prediction",
    "Proved",
    "Regressor",
    "Rejected",
    "Verdict",
    "attest",
    "new_issuer",
    "predict",
    "prove",
    "prove_aggregate",
    "verify",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # scikit-learn takes a second to load, which a proof or a command need not wait for.
        if name not in ("Classifier", "Regressor"):
            raise AttributeError(f"module 'zkwnn' has no attribute {name!r}")
        from . import _estimators

        return getattr(_estimators, name)
