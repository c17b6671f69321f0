import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import zkwnn

# Without this, scikit-learn skips one of its checks. It must be set before SciPy is loaded.
os.environ["SCIPY_ARRAY_API"] = "1"

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"
SEVEN = FIXTURES / "seven.png"


def command(*arguments):
    return subprocess.run(
        [Path(sys.executable).with_name("zkwnn"), *arguments], capture_output=True, text=True, check=False
    )


@pytest.fixture(scope="session")
def loans():
    table = pd.read_csv(ROOT / "examples/loans.csv").drop(columns="customer_id")
    return table.drop(columns="late"), table["late"]


@pytest.fixture(scope="session")
def risk(loans):
    return zkwnn.Classifier().fit(*loans)
