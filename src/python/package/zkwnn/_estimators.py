"""scikit-learn estimators, which train by boosting as `zkwnn train` does on a table."""

import warnings
from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d, validate_data

from . import _native, _options, _tables
from ._model import Model


class _Boosted(BaseEstimator):
    model_: Model

    def __init__(
        self,
        *,
        filters: int | None = None,
        fan_in: int | None = None,
        shrinkage: float | None = None,
        folds: int | None = None,
        types: Mapping[str, str] | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.filters = filters
        self.fan_in = fan_in
        self.shrinkage = shrinkage
        self.folds = folds
        self.types = types
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def _columns(self, X: Any, *, reset: bool) -> list[bytes | list[str]]:
        if not hasattr(X, "columns"):
            # NumPy would turn the numbers of a list that also has texts into texts.
            X = check_array(X, dtype=object if isinstance(X, list) else None, ensure_all_finite=False, estimator=self)
        validate_data(self, X, skip_check_array=True, reset=reset)
        return _tables.of_rows(X).columns

    def _targets(self, X: Any, y: Any) -> NDArray[Any]:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        targets = check_array(
            column_or_1d(y, warn=True), dtype=None, ensure_2d=False, ensure_min_samples=2, input_name="y"
        )
        check_consistent_length(X, targets)
        return np.asarray(targets)

    def _train(self, X: Any, y: Any, targets: NDArray[Any], classes: list[str] | None, weights: str | None) -> None:
        columns = self._columns(X, reset=True)
        names = list(getattr(self, "feature_names_in_", (f"x{number}" for number in range(len(columns)))))
        frame = _native.Frame([*names, _label(y, names)], [*columns, _tables.column(targets)])
        settings = {
            "method": "boost",
            "filters": self.filters,
            "fan-in": self.fan_in,
            "shrinkage": self.shrinkage,
            "folds": self.folds,
            "class-weights": weights,
        }
        # A grid search gives NumPy's own numbers.
        plain = _options.to_json({name: np.asarray(value).item() for name, value in settings.items()})
        if unknown := [name for name in self.types or {} if name not in names]:
            raise ValueError(f"types names {unknown}, but the columns are {names}")
        types = {**_plain_types(X, names, columns), **(self.types or {})}
        typed = [f"{name}={kind}" for name, kind in types.items()]
        native, left_out = _native.train(frame, classes, typed, plain, self._seed())
        for remark in left_out:
            warnings.warn(remark, stacklevel=3)
        self.model_ = Model(native)

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _answers(self, X: Any) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
        """Each row's class, and its probabilities or its value."""
        check_is_fitted(self, "model_")
        classes, numbers, doubt = self.model_._native.predict_rows(_native.Frame(None, self._columns(X, reset=False)))
        if doubt:
            warnings.warn(f"{doubt}. Such a cell counts as missing or rare here, and cannot be proved.", stacklevel=3)
        return np.frombuffer(classes, np.uint8), np.frombuffer(numbers, "<f8").reshape(len(classes), -1).copy()


def _label(y: Any, names: list[str]) -> str:
    """The target's own name, if it has one that no column has."""
    label = y.name if isinstance(getattr(y, "name", None), str) and y.name.strip() else "label"
    while label.lower() in map(str.lower, names):
        label += "_"
    return label


def _plain_types(X: Any, names: list[str], columns: list[bytes | list[str]]) -> dict[str, str]:
    """What the data's own types settle. An array's numbers are all features, even if they count up."""
    if hasattr(X, "iloc"):
        return {name: "category" for name, dtype in zip(names, X.dtypes, strict=True) if dtype.name == "category"}
    return {name: "number" for name, cells in zip(names, columns, strict=True) if isinstance(cells, bytes)}


class Classifier(ClassifierMixin, _Boosted):
    """Learns classes from numbers, texts and gaps. Prove with `model_`.

    `filters`, `fan_in`, `shrinkage` and `folds` are the command line's, and by default suit the data.
    `types` says how to read some columns, as in `{"zip": "category"}`. `class_weight` says what a mistake
    on each class costs. It changes `predict`, and not the probabilities.
    """

    def __init__(
        self,
        *,
        filters: int | None = None,
        fan_in: int | None = None,
        shrinkage: float | None = None,
        folds: int | None = None,
        types: Mapping[str, str] | None = None,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        super().__init__(
            filters=filters, fan_in=fan_in, shrinkage=shrinkage, folds=folds, types=types, random_state=random_state
        )
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any) -> Self:
        targets = self._targets(X, y)
        check_classification_targets(targets)
        self.classes_, numbers = np.unique(targets, return_inverse=True)
        if len(self.classes_) == 1:
            raise ValueError("y has only one class")
        self._train(X, y, numbers, [str(_options.name(label)) for label in self.classes_], self._weights())
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        classes, _ = self._answers(X)
        return np.asarray(self.classes_[classes])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        _, probabilities = self._answers(X)
        return probabilities

    def _weights(self) -> str:
        if not self.class_weight:
            return "equal"
        if isinstance(self.class_weight, str):
            return self.class_weight
        classes = self.classes_.tolist()
        if unknown := [label for label in self.class_weight if label not in classes]:
            raise ValueError(f"class_weight names {unknown}, which y does not have")
        return ",".join(f"{classes.index(label)}={weight}" for label, weight in self.class_weight.items())


class Regressor(RegressorMixin, _Boosted):
    """Learns a number from numbers, texts and gaps. Its settings are `Classifier`'s, less `class_weight`."""

    def fit(self, X: Any, y: Any) -> Self:
        self._train(X, y, self._targets(X, y).astype(np.float64), None, None)
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        _, values = self._answers(X)
        return values[:, 0]
