import pytest

from isopach.kinds import parse_study
from isopach.solid.ingest import ingest


@pytest.fixture
def read(tmp_path):
    """Ingest a solid study. Texts of several lines under `data` become files."""

    def run(settings=None, **data):
        for key, text in data.items():
            if isinstance(text, str) and "\n" in text:
                (tmp_path / f"{key}.csv").write_text(text)
                data[key] = f"{key}.csv"
        given = {"kind": "solid", "data": data, "anisotropy": {"ratios": [1, 1]}}
        return ingest(parse_study(given | (settings or {}), tmp_path / "study.yaml"))

    return run
