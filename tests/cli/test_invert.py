"""`isopach invert`, on a synthetic table."""

import json

import numpy as np
import pandas as pd
import pytest

from isopach.cli.main import parse
from isopach.errors import InputError

HALF_SPACE = "period,rho,phase\n0.01,50,45\n0.1,50,45\n1,50,45\n10,50,45\n"


@pytest.fixture
def invert(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site.csv").write_text(HALF_SPACE)

    def run(*words):
        options = parse(["invert", *words])
        return options.run(options)

    return run


def test_it_writes_the_model_and_then_replaces_its_own_files(invert, tmp_path, capsys):
    folder = tmp_path / "results/site"
    invert("site.csv")
    np.testing.assert_allclose(pd.read_csv(folder / "model.csv")["resistivity"], 50)
    np.testing.assert_allclose(pd.read_csv(folder / "response.csv")["occam_phase"], 45)
    assert (folder / "figures/sounding.png").is_file()

    (tmp_path / "site.csv").write_text(HALF_SPACE.replace(",45", ",70"))
    invert("site.csv")
    assert "not reached" in capsys.readouterr().out
    assert json.loads((folder / "inversion.json").read_text())["reached"] is False
    with pytest.raises(InputError, match="is the input"):
        invert(str(folder / "response.csv"), "--out", str(folder))


def test_a_users_file_is_not_replaced(invert, tmp_path):
    (tmp_path / "model.csv").write_text("mine")
    with pytest.raises(InputError, match="not written by isopach"):
        invert("site.csv", "--out", ".")
    assert (tmp_path / "model.csv").read_text() == "mine"
