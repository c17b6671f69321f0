"""What the package must not do to the program that imports it."""

import multiprocessing
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
import zkwnn
from conftest import SEVEN

ENDLESS_TRAINING = """
import numpy as np, signal, zkwnn
# A shell starts its background jobs with this signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
X = np.random.default_rng(0).random((50_000, 50))
train = zkwnn._native.train
zkwnn._native.train = lambda *all: (print("begun", flush=True), train(*all))[1]
try:
    zkwnn.Regressor(filters=60_000, folds=0).fit(X, X[:, 0])
except KeyboardInterrupt:
    print(zkwnn.predict({"strokes": [[[0, 0], [60, 0], [20, 100]]]}).label)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_stops_training_and_the_program_goes_on():
    with subprocess.Popen([sys.executable, "-c", ENDLESS_TRAINING], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "begun\n"
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(1)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[0] == "7\n"


def test_another_thread_runs_during_a_proof():
    model = zkwnn._model.chosen(None)
    prover = model._prover(unsealed=False, lookup="packed", backend="cpu", aggregate=False)
    arguments = zkwnn._inputs.one(model._native, SEVEN), zkwnn._options.disclosure("", "class", {}), ""
    events = []
    # With this interval, a thread runs only while the other has let go of the lock.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=lambda: events.append(prover.prove(*arguments) and "proved"))
        thread.start()
        events.append("ran")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["ran", "proved"]


def test_keys_stay_warm_for_a_model_that_is_given_as_a_file(risk, loans, monkeypatch):
    file = risk.model_.to_bytes()
    zkwnn.verify(zkwnn.prove(loans[0].iloc[0], model=file).proof, model=file)
    monkeypatch.delattr(zkwnn._native, "Prover")
    monkeypatch.delattr(zkwnn._native, "Verifier")
    assert zkwnn.verify(zkwnn.prove(loans[0].iloc[1], model=file).proof, model=file).label in risk.classes_


def proved_label():
    return zkwnn.prove(SEVEN).label


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_forked_process_proves():
    assert proved_label() == "7"
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(proved_label).get(timeout=60) == "7"


JUNK = [
    b"",
    b"ZKWC\x01" + b"\xff" * 99,
    "",
    "\ud800",
    None,
    3,
    [],
    [[]],
    {},
    {"strokes": [[[float("nan"), 1]]]},
    {"strokes": [[[1e308, -1e308], [0, 0]]]},
    np.zeros((0, 0), np.uint8),
    np.zeros((28, 28), np.uint8),
    np.zeros((2, 2, 2, 2), np.uint8),
    np.full((1, 4), np.inf),
]


@pytest.mark.parametrize("junk", JUNK, ids=range(len(JUNK)))
def test_junk_is_an_ordinary_error(junk, risk):
    uses = [
        zkwnn.prove,
        zkwnn.verify,
        zkwnn.prove_aggregate,
        zkwnn.Model.load,
        zkwnn.Model.from_onnx,
        lambda junk: zkwnn.prove(junk, model=risk.model_),
        lambda junk: zkwnn.attest(SEVEN, issuer=junk),
        lambda junk: zkwnn.Regressor().fit(junk, junk),
    ]
    for use in uses:
        with pytest.raises((ValueError, TypeError, OSError)):
            use(junk)
