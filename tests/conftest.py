import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if not os.environ.get("ISOPACH_DATA"):
        pytest.skip("needs the public data sets: set ISOPACH_DATA to their folder")
    return Path(os.environ["ISOPACH_DATA"])


@pytest.fixture(scope="session")
def isopach():
    """Run the command as a user would. The result has `stdout` and `stderr`."""

    def run(*words, status=0, **options):
        command = [sys.executable, "-m", "isopach.cli", *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
