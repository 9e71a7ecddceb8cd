"""Occam's inversion of synthetic soundings, and of two published ones."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from isopach import Layers, Sounding, invert, read_sounding
from isopach.mt.occam import SLACK
from isopach.mt.pairing import pair
from isopach.mt.response import response
from isopach.mt.sounding import errors

FREQUENCY = np.geomspace(1e3, 1e-3, 25)
EARTH = Layers([0, 800, 1200, 1600], [60, 8, 3, 300])


def sounding_of(earth, seed=0):
    """With errors of 5%, which the earth itself fits to an RMS of 0.9."""
    clean = np.array(response(earth, FREQUENCY))
    error, noise = np.array(errors(clean[0], 5)), np.random.default_rng(seed).normal(size=(2, 25))
    values = clean + error * noise * 0.9 / np.sqrt(np.mean(noise**2))
    return Sounding(FREQUENCY, values[0], error[0], values[1], error[1])


def misfit(sounding, model):
    off = np.array(response(model, sounding.frequency)) - [sounding.resistivity, sounding.phase]
    return np.sqrt(np.nanmean((off / [sounding.resistivity_error, sounding.phase_error]) ** 2))


def test_a_half_space_comes_back_uniform():
    found = invert(sounding_of(Layers([0], [70])))
    np.testing.assert_allclose(found.model.resistivity, 70, rtol=0.02)
    assert found.reached and found.roughness < 1e-6


@pytest.mark.parametrize("seed", range(10))
def test_the_target_is_met_and_not_overshot(seed):
    rng = np.random.default_rng(seed)
    earth = Layers(np.r_[0, np.sort(10 ** rng.uniform(1, 4.5, 4))], 10 ** rng.uniform(-0.5, 4, 5))
    sounding = sounding_of(earth, seed)
    found = invert(sounding)
    assert found.reached and 0.99 < found.rms <= 1
    assert misfit(sounding, found.model) == pytest.approx(found.rms)


@pytest.mark.parametrize("start", [0.1, 1e4])
def test_a_general_optimiser_finds_the_same_smoothest_model(start):
    sounding, tops = sounding_of(EARTH), np.r_[0, np.geomspace(100, 2e4, 19)]
    fits = {"type": "ineq", "fun": lambda m: 1.5 - misfit(sounding, Layers(tops, 10**m))}
    guess = np.log10(EARTH.at(tops))
    best = minimize(lambda m: np.sum(np.diff(m) ** 2), guess, constraints=fits, tol=1e-9)
    found = invert(sounding, Layers(tops, np.full(20, start)), target=1.5)
    assert found.roughness == pytest.approx(best.fun, rel=0.005)
    np.testing.assert_allclose(np.log10(found.model.resistivity), best.x, atol=0.03)


def test_resistivities_alone_can_be_inverted():
    sounding = replace(sounding_of(EARTH), phase=np.full(25, np.nan))
    assert misfit(sounding, invert(sounding).model) == pytest.approx(1, abs=0.01)


def test_an_unreachable_target_is_reported_with_a_smooth_model():
    sounding = sounding_of(EARTH)
    found = invert(replace(sounding, phase=sounding.phase + 10))
    assert not found.reached and "not reached" in str(found)
    assert 2 < found.least_rms < found.rms <= SLACK * found.least_rms


def test_occam1ds_best_fit_is_matched(data):
    path = data / "mt/mtpy_occam1d_reference/Occam1d_DataFile_DET.dat"
    values = np.loadtxt(path, skiprows=53, usecols=(4, 5)).reshape(-1, 4)
    sounding = Sounding(np.loadtxt(path, skiprows=6, max_rows=43), *values.T)
    assert invert(sounding).least_rms == pytest.approx(1.5822, abs=0.005)
    assert invert(sounding, target=1.6).reached


def test_the_australian_shield_sounding_fits(data, tmp_path):
    text = (data / "mt/constable1987_table5/aushield.dat").read_text()
    (tmp_path / "a.dat").write_text(text.replace("\trho", "\tlog10_rho"))
    sounding = read_sounding(tmp_path / "a.dat")
    assert sounding.resistivity_error[0] == pytest.approx(0.1 * 10**0.712, rel=1e-3)
    assert invert(sounding).reached


def test_the_true_log_fits_and_gives_the_ground_around_it():
    found = pair(sounding_of(EARTH), Layers([800, 1200], [8, 3]), 1600)
    around = found.with_log.model.at(np.array([300, 1000, 1400, 1e4]))
    np.testing.assert_allclose(around, EARTH.resistivity, rtol=0.05)
    assert found.with_log.reached and found.smooth.reached


def test_a_log_that_is_twice_too_conductive_does_not_fit():
    found = pair(sounding_of(EARTH), Layers([800, 1200], [4, 1.5]), 1600)
    assert found.with_log.least_rms > 3 and found.smooth.reached


@pytest.mark.parametrize("top, base", [(0, 500), (1e7, 2e7), (0, 1e7)])
def test_a_log_may_lie_anywhere(top, base):
    found = pair(sounding_of(Layers([0], [60])), Layers([top], [60]), base)
    assert found.with_log.reached and found.smooth.reached
