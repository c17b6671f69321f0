"""Times the Python package, and prints each row's name and milliseconds as JSON."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import zkwnn

times: dict[str, float] = {}


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def cold_and_warm(name: str, work: Callable[[], object]) -> None:
    times[f"{name}, first call"] = milliseconds(work)
    times[f"{name}, warm"] = statistics.median(milliseconds(work) for _ in range(21))


seven = Path(sys.argv[1]).read_bytes()
cold_and_warm("prove", lambda: zkwnn.prove(seven))
proof = zkwnn.prove(seven).proof
cold_and_warm("verify", lambda: zkwnn.verify(proof))
times["`prove_aggregate` of 512, per input"] = milliseconds(lambda: zkwnn.prove_aggregate([seven] * 512)) / 512

X = np.random.default_rng(0).normal(size=(100_000, 20))
classifier = zkwnn.Classifier()
times["`fit`, 100,000 rows of 20"] = milliseconds(lambda: classifier.fit(X, X[:, 0] * X[:, 1] > X[:, 2]))
times["`predict_proba`, those rows"] = milliseconds(lambda: classifier.predict_proba(X))
times["`predict_proba`, one row"] = milliseconds(lambda: classifier.predict_proba(X[:1]))
print(json.dumps(times))
