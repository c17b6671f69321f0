"""A row means one thing, however Python holds it, or is refused."""

import numpy as np
import pandas as pd
import pytest
import zkwnn
from catboost import CatBoostClassifier
from conftest import SEVEN
from PIL import Image

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.integers(0, 30, (300, 3)) / 10, columns=["age", "income", "debt"])


@pytest.fixture(scope="module")
def fitted():
    return zkwnn.Regressor(filters=200).fit(X, X @ [100, 10, 1])


def value(row, fitted):
    return zkwnn.predict(row, model=fitted.model_).value


def test_names_count_wherever_there_are_any(fitted):
    turned = X[["income", "debt", "age"]]
    with_target = pd.concat([turned, pd.Series(np.zeros(len(X)))], axis=1)
    for row in (next(turned.itertuples()), turned.to_records()[0], turned.to_records()[:1], with_target.iloc[0]):
        assert value(row, fitted) == fitted.predict(X[:1])[0]


def test_what_could_be_misread_is_refused(fitted, tmp_path):
    (tmp_path / "short.csv").write_text("1,2")
    for row in (
        [7, *X.iloc[0]],
        {1.0, 2.0, 3.0},
        {1: 1.0, 0: 2.0, 2: 3.0},
        tmp_path / "short.csv",
        b"a,b",
        [[1, 2, 3]],
    ):
        with pytest.raises((zkwnn.Error, TypeError)):
            value(row, fitted)
    with pytest.raises(FileNotFoundError):
        value("mistyped.csv", fitted)


def test_floats_read_as_their_file_does(fitted):
    assert list(fitted.predict(X.astype("float32"))) == list(fitted.predict(X))


@pytest.mark.parametrize(
    "cells",
    [
        pd.array([True, False, None], dtype="boolean"),
        pd.to_timedelta([1, 40, None], unit="D"),
        pd.Categorical([10**17, 10**17 + 1, 10**17 + 2]),
    ],
)
def test_a_cell_does_not_depend_on_its_neighbours(cells):
    table = pd.DataFrame({"cell": cells, "kind": "dog"}).iloc[[0, 1, 2] * 30]
    fitted = zkwnn.Classifier(filters=100).fit(table, ["a", "b", "c"] * 30)
    for index, label in enumerate("abc"):
        assert fitted.predict(table.iloc[[index]])[0] == label
        assert zkwnn.predict(table.iloc[index], model=fitted.model_).label == label


def test_imported_trees_take_flags_and_say_when_names_are_ignored(tmp_path):
    flagged = X.assign(debt=X["debt"] > 1)
    trees = CatBoostClassifier(iterations=20, verbose=0, allow_writing_files=False).fit(flagged, flagged["debt"] * 1)
    trees.save_model(str(tmp_path / "trees.onnx"), format="onnx")
    model = zkwnn.Model.from_onnx(tmp_path / "trees.onnx")
    for index in range(10):
        with pytest.warns(UserWarning, match="no column names"):
            found = zkwnn.predict(flagged.iloc[index], model=model).probabilities["1"]
        assert found == pytest.approx(trees.predict_proba(flagged)[index, 1], abs=1e-5)


def test_a_pillow_image_reads_as_its_file_does(tmp_path):
    seven = Image.open(SEVEN).convert("L")
    turned = seven.resize((112, 112)).transpose(Image.Transpose.ROTATE_90)
    exif = turned.getexif()
    exif[0x0112] = 6
    turned.save(tmp_path / "turned.jpg", exif=exif)
    Image.fromarray(np.asarray(seven).astype(np.uint16) * 257).save(tmp_path / "deep.png")
    for name in ("turned.jpg", "deep.png"):
        assert zkwnn.predict(Image.open(tmp_path / name)).label == "7"
