"""The shapes of covariance: each is one function of distance in ranges, which it may overwrite.

Those with a sill are 1 at no distance. Those in `UNBOUNDED` are generalised covariances: they are 0
there, and valid only with a trend: a constant, or a linear one for "thin-plate" and powers above 2.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import njit
from scipy.special import gamma, kv

CAUCHY_RATE = np.exp(3) - 1  # so that it falls as far in one range as the exponential


def nugget(distance: np.ndarray, exponent: float) -> np.ndarray:
    """With a tiny range, the noise that variables measured on one sample have in common."""
    return np.less(distance, 1, out=distance)


def spherical(distance: np.ndarray, exponent: float) -> np.ndarray:
    return _spherical(distance.ravel()).reshape(distance.shape)


@njit(cache=True, nogil=True, fastmath=True)
def _spherical(distance: np.ndarray) -> np.ndarray:
    for i in range(len(distance)):
        h = min(distance[i], 1.0)
        distance[i] = 1 - h * (1.5 - 0.5 * h * h)
    return distance


def exponential(distance: np.ndarray, exponent: float) -> np.ndarray:
    distance *= -3
    return _decay(distance)


def gaussian(distance: np.ndarray, exponent: float) -> np.ndarray:
    distance *= distance
    distance *= -((7 / 4) ** 2)
    return _decay(distance)


def _decay(power: np.ndarray) -> np.ndarray:
    # Without the floor, products of far covariances are subnormal, and BLAS crawls.
    return np.exp(np.maximum(power, -100, out=power), out=power)


def cauchy(distance: np.ndarray, exponent: float) -> np.ndarray:
    """As smooth as the Gaussian, but with a long tail: a mixture of Gaussians of many ranges."""
    return _cauchy(distance.ravel()).reshape(distance.shape)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _cauchy(distance: np.ndarray) -> np.ndarray:
    for i in range(len(distance)):
        distance[i] = 1 / (1 + CAUCHY_RATE * distance[i] ** 2)
    return distance


def hole_effect(distance: np.ndarray, exponent: float) -> np.ndarray:
    """The cardinal sine, which unlike a damped cosine is valid in two and three dimensions."""
    return np.sinc(distance)


def matern(distance: np.ndarray, smoothness: float) -> np.ndarray:
    """Scaled to fall as far in one range as the exponential, which is its smoothness 0.5."""
    distance *= matern_rate(smoothness)
    return _matern(distance, smoothness)


@cache
def matern_rate(smoothness: float) -> float:
    """How many of the Matern function's own length scales make one range."""
    from scipy.optimize import brentq

    return brentq(lambda h: _matern(np.array([h]), smoothness)[0] - np.exp(-3), 1e-3, 100)


def _matern(h: np.ndarray, smoothness: float) -> np.ndarray:
    if smoothness == 0.5:
        return _decay(-h)
    if smoothness == 1.5:
        return (1 + h) * _decay(-h)
    if smoothness == 2.5:
        return (1 + h * (1 + h / 3)) * _decay(-h)
    h = np.clip(h, 1e-30, 100)
    return 2 ** (1 - smoothness) / gamma(smoothness) * h**smoothness * kv(smoothness, h)


def linear(distance: np.ndarray, exponent: float) -> np.ndarray:
    return np.negative(distance, out=distance)


def power(distance: np.ndarray, exponent: float) -> np.ndarray:
    """A variogram for exponents below 2; with 3, the cubic radial basis function."""
    return -(distance**exponent) if exponent <= 2 else distance**exponent


def thin_plate(distance: np.ndarray, exponent: float) -> np.ndarray:
    return distance**2 * np.log(np.maximum(distance, 1e-300))


SHAPES: dict[str, Callable[[np.ndarray, float], np.ndarray]] = {
    "nugget": nugget,
    "spherical": spherical,
    "exponential": exponential,
    "gaussian": gaussian,
    "cauchy": cauchy,
    "hole-effect": hole_effect,
    "matern": matern,
    "linear": linear,
    "power": power,
    "thin-plate": thin_plate,
}
COMPACT = frozenset({"nugget", "spherical"})
UNBOUNDED = frozenset({"linear", "power", "thin-plate"})
