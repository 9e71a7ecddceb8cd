"""What a plane wave sees of a layered earth, by Wait's recursion.

Impedances here are divided by the root of ωμ, so that the square of one is an apparent resistivity.
"""

import numpy as np

from isopach.mt.layers import Layers

MU = 4e-7 * np.pi
_ROOT_I = np.sqrt(1j)


def response(layers: Layers, frequency: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The apparent resistivity in ohm.m, and the phase in degrees, at frequencies in hertz."""
    thickness = np.diff(np.r_[0, layers.tops[1:]])
    surface = impedance(thickness, layers.resistivity[None], np.asarray(frequency, float))[0]
    return np.abs(surface) ** 2, np.angle(surface, deg=True)


def impedance(thickness: np.ndarray, resistivity: np.ndarray, frequency: np.ndarray) -> np.ndarray:
    """At the ground, (models, frequencies), for resistivities of shape (models, layers)."""
    return _recursion(thickness, resistivity, frequency)[0][0]


def sensitivity(
    thickness: np.ndarray, resistivity: np.ndarray, frequency: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One model's impedance, and d ln(impedance) / d ln(resistivity) as (frequencies, layers)."""
    at_tops, own, reach, tanh = (
        each[:, 0] for each in _recursion(thickness, resistivity[None], frequency)
    )
    below, above = at_tops[1:], own[:-1]
    passed = above**2 * (1 - tanh**2) / (above + below * tanh) ** 2  # d top / d base, of a layer
    direct = at_tops[:-1] - passed * (below + reach * (above - below**2 / above))
    direct = np.vstack([direct, at_tops[-1]]) / 2
    direct[1:] *= np.cumprod(passed, axis=0)
    return at_tops[0], (direct / at_tops[0]).T


def _recursion(
    thickness: np.ndarray, resistivity: np.ndarray, frequency: np.ndarray
) -> tuple[np.ndarray, ...]:
    """By layer, model and frequency: the impedance at its top, its own, kh, and tanh(kh)."""
    root = np.sqrt(resistivity.T)[:, :, None]
    own = _ROOT_I * root
    skins = thickness[:, None, None] / root[:-1] * np.sqrt(np.pi * MU * frequency)
    # tanh((1 + i) x) from real functions, which are vectorised where the complex one is not.
    real, imaginary = np.tanh(skins), 1j * np.tan(skins)
    tanh = (real + imaginary) / (1 + real * imaginary)
    series, shunt = own[:-1] * tanh, tanh * (1 / own[:-1])
    at_tops = np.empty((*resistivity.T.shape, len(frequency)), complex)
    at_tops[-1] = below = own[-1]
    for layer in reversed(range(len(thickness))):
        at_tops[layer] = below = (below + series[layer]) / (1 + below * shunt[layer])
    return at_tops, own, (1 + 1j) * skins, tanh
