import datetime
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
import zkwnn
from conftest import FIXTURES, ROOT, SEVEN, command


@pytest.fixture(scope="module")
def seven():
    return zkwnn.prove(SEVEN, message="for Ada", site="https://example.org/")


def test_a_proof_and_its_link_verify_and_open(seven):
    assert (seven.label, seven.class_, seven.backend) == ("7", 7, "cpu")
    assert zkwnn.verify(seven.link, label=7, message="for Ada").label == "7"
    verdict = zkwnn.verify(seven.proof, class_=7, opening=seven.opening)
    assert len(verdict.input) == 784
    assert (verdict.scores, verdict.vouched, verdict.sealed) == (None, False, True)
    assert "opening" not in repr(seven)


def test_every_kind_of_rejection_raises(seven):
    altered = seven.proof[:2000] + bytes([seven.proof[2000] ^ 1]) + seven.proof[2001:]
    cases = [
        (altered, {}, "altered"),
        (seven.proof[:-1], {}, "truncated"),
        (str(FIXTURES / "v1/builtin.link"), {}, "not-a-proof"),
        (seven.proof, {"class_": 0}, "not-as-required"),
        (seven.proof, {"message": ""}, "not-as-required"),
        (seven.proof, {"issuer": zkwnn.new_issuer().public}, "not-as-required"),
        (seven.proof, {"model": FIXTURES / "v1/ram.wnn"}, "unknown-model"),
        (seven.proof, {"opening": zkwnn.prove(SEVEN).opening}, "other-opening"),
        (zkwnn.prove(SEVEN, unsealed=True).proof, {}, "unsealed"),
    ]
    for proof, required, cause in cases:
        with pytest.raises(zkwnn.Rejected) as caught:
            zkwnn.verify(proof, **required)
        assert pickle.loads(pickle.dumps(caught.value)).cause == cause


@pytest.mark.parametrize(
    "required", [{"issuer": None}, {"issuer": []}, {"subject": "Ada"}, {"lable": "7"}, {"count": 0}, {"label": "x"}]
)
def test_a_requirement_that_cannot_be_meant_is_never_dropped(seven, required):
    with pytest.raises((TypeError, ValueError)):
        zkwnn.verify(seven.proof, **required)


def test_released_files_verify():
    assert zkwnn.verify(FIXTURES / "v1/builtin.link").label == "7"
    assert len(zkwnn.verify(FIXTURES / "v1/aggregate.proof", key=FIXTURES / "v1/ram.key", count=3).claims) == 3


def test_a_picture_may_come_in_any_form(seven):
    flat = np.frombuffer(zkwnn.verify(seven.proof, opening=seven.opening).input, np.uint8)
    grey = flat.reshape(28, 28)
    scores = zkwnn.predict(SEVEN).scores
    for form in (str(SEVEN), SEVEN.read_bytes(), flat, flat.tobytes(), grey, np.dstack([grey] * 3)):
        assert zkwnn.predict(form).scores == scores
    assert zkwnn.predict({"strokes": [np.array([[0, 0], [60, 0], [20, 100]])]}).label == "7"


def test_a_bound_on_a_credential_is_vouched_for(risk, loans):
    model, bank = risk.model_, zkwnn.new_issuer("bank")
    row = loans[0].iloc[risk.predict_proba(loans[0])[:, 1].argmin()]
    credential = zkwnn.attest(row, model=model, issuer=bank.secret, subject="Ada", expires=datetime.date(2999, 1, 1))
    proof = zkwnn.prove(credential, model=model, at_most=0.1, of="yes").proof

    verdict = zkwnn.verify(proof, key=model.key(), at_most=0.2, of="yes", issuer=bank.public, subject="Ada")
    assert (verdict.vouched, verdict.issuer_name, verdict.expires, verdict.label) == (True, "bank", "2999-01-01", None)
    assert verdict.bound == zkwnn.Bound(of="yes", at_least=None, at_most=0.1)
    untrusted = zkwnn.verify(proof, model=model)
    assert (untrusted.signed, untrusted.vouched, untrusted.subject) == (True, False, None)
    with pytest.raises(zkwnn.Rejected):
        zkwnn.verify(proof, model=model, at_most=0.05, of="yes")
    with pytest.raises(zkwnn.Error, match="not met"):
        zkwnn.prove(row, model=model, at_least=0.5, of="yes")


def test_a_frame_folds_into_chunks_and_each_row_opens(risk, loans):
    X = loans[0]
    folded = zkwnn.prove_aggregate(X, model=risk.model_)
    with pytest.raises(zkwnn.Rejected):
        zkwnn.verify(folded.proof, model=risk.model_)
    verdict = zkwnn.verify(folded.proof, model=risk.model_, count=len(X), opening=folded.openings[-1])
    assert [claim.label for claim in verdict.claims] == list(risk.predict(X))
    assert verdict.row["region"] == X["region"].iloc[-1]


def test_the_command_is_on_the_path_and_takes_our_proof(seven, tmp_path):
    (tmp_path / "seven.proof").write_bytes(seven.proof)
    assert json.loads(command("verify", tmp_path / "seven.proof", "--json").stdout)["label"] == "7"
    assert command("verify", tmp_path / "seven.proof", "--class", "1").returncode == 1
    with pytest.raises(zkwnn.Error):
        zkwnn.Model.load(FIXTURES / "v1/ram.wnn").save(tmp_path / "seven.proof")


def test_the_catboost_example(tmp_path):
    example = ROOT / "examples/catboost_proof.py"
    printed = subprocess.run([sys.executable, example], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert printed == 'the probability of "malignant" is at most 0.05\n'
    assert example.read_text().split("\n\n", 1)[1] in (ROOT / "docs/python.md").read_text()
