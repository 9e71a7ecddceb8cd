import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if not os.environ.get("ISOPACH_DATA"):
        pytest.skip("needs the public data sets: set ISOPACH_DATA to their folder")
    return Path(os.environ["ISOPACH_DATA"])
