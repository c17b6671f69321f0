import numpy as np
import pandas as pd
import pytest
import zkwnn
from conftest import ROOT, command
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks


@parametrize_with_checks([zkwnn.Classifier(filters=100), zkwnn.Regressor(filters=100)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def mixed(rows=400):
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "size": random.normal(size=rows).round(3),
            "coat": random.choice(["curly", "Total", "straight", None], rows),
            "zip": pd.Categorical(random.choice([10115, 20095, 80331], rows)),
            "legs": pd.array(random.choice([2, 4, None], rows), dtype="Int64"),
            "tame": random.random(rows) < 0.5,
            "born": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 900, rows), unit="D"),
        }
    )
    X.loc[::7, "size"] = np.nan
    X.loc[::9, "born"] = pd.NaT
    return X, X["size"].fillna(2) + 2 * (X["coat"] == "Total") + 2 * (X["zip"] == 20095) + (X["born"] > "2021-03-01")


def test_texts_and_gaps_are_learned_in_cross_validation():
    X, y = mixed()
    assert cross_val_score(zkwnn.Regressor(), X, y, cv=3, error_score="raise").min() > 0.9
    assert cross_val_score(zkwnn.Classifier(), X, y > 2, cv=3, scoring="roc_auc", error_score="raise").min() > 0.95


def test_a_pipeline_is_searched_in_other_processes():
    X = np.arange(200.0).reshape(2, 100).T
    search = GridSearchCV(
        make_pipeline(StandardScaler(), zkwnn.Classifier()),
        {"classifier__fan_in": np.array([2, 4])},
        cv=2,
        n_jobs=2,
        error_score="raise",
    )
    assert search.fit(X, X[:, 0] > 50).score(X, X[:, 0] > 50) > 0.95


def test_a_row_in_any_form_is_proved_as_the_estimator_answers():
    X, y = mixed()
    fitted = zkwnn.Regressor(filters=100).fit(X, y)
    for index in (0, 1, 2):
        row = X.iloc[index]
        [expected] = fitted.predict(X.iloc[[index]])
        for form in (row, X.iloc[[index]], row.to_dict(), row[::-1], list(row), row.to_numpy()):
            assert zkwnn.predict(form, model=fitted.model_).value == expected
    assert zkwnn.verify(zkwnn.prove(row, model=fitted.model_).proof, model=fitted.model_).value == expected


def test_labels_that_a_file_would_confuse_stay_apart():
    y = np.repeat(["NA", "Yes", "yes", "10", "9"], 30)
    X = np.repeat(np.arange(5.0), 30)[:, None]
    fitted = zkwnn.Classifier().fit(X, y)
    assert list(fitted.predict(X)) == list(y)
    assert [zkwnn.predict(row, model=fitted.model_).label for row in X[::30]] == list(y[::30])


def test_the_command_line_trains_the_same_model(risk, loans, tmp_path):
    risk.model_.save(tmp_path / "ours.wnn")
    loans[0].join(loans[1]).to_csv(tmp_path / "loans.csv", index=False)
    command("train", tmp_path / "loans.csv", "--label", "late", "--class-weights", "equal", "-o", tmp_path / "its.wnn")
    assert zkwnn.Model.load(tmp_path / "its.wnn") == zkwnn.Model.load(tmp_path / "ours.wnn")


def test_an_id_is_left_out_with_a_warning():
    table = pd.read_csv(ROOT / "examples/loans.csv")
    X = table.drop(columns="late")
    with pytest.warns(UserWarning, match="customer_id"):
        fitted = zkwnn.Classifier().fit(X, table["late"])
    assert fitted.score(X, table["late"]) > 0.8


def test_an_unknown_category_is_answered_but_not_proved(risk, loans):
    row = loans[0].iloc[:1].assign(region="Atlantis")
    with pytest.warns(UserWarning, match="Atlantis"):
        assert risk.predict(row)[0] in risk.classes_
    with pytest.raises(zkwnn.Error, match="Atlantis"):
        zkwnn.prove(row, model=risk.model_)
