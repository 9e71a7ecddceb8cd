"""The models that `auto` weighs: broad and fine structures, a nugget, a regional dip and a skew.

Each has twelve parameters, free of units. Both structures have the logarithms of a standard
deviation and of a range, and two numbers for an ellipse. Then come the logarithms of the nugget's
and the dip's standard deviations, and the skew's strength and pivot.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

BROAD, FINE, NUGGET, DIP, SKEW = slice(0, 4), slice(4, 8), 8, 9, slice(10, 12)
MOST_SKEW = 0.9


@dataclass(frozen=True)
class Family:
    """A choice of smoothness and anisotropy, with a normal prior on the parameters."""

    smoothness: float
    is_anisotropic: bool = True

    @cached_property
    def centre(self) -> np.ndarray:
        fine = [-1.3, 0.1] if self.smoothness < 1 else [-1.15, -0.7]
        return np.array([0, 1.4, 0, 0, *fine, 0, 0, -2.5, 0, 0, 0])

    @cached_property
    def root(self) -> np.ndarray:
        """`centre + root @ deviates` are the parameters, for standard normal deviates."""
        own, shared = (0.3, 0.3) if self.is_anisotropic else (0, 0)
        root = np.diag([1.2, 0.8, own, own, 1.2, 0.8, own, own, 1.5, 1, 0.4, 0.7])
        # Data fix a variogram's slope better than its sill, so a longer range lifts the sill.
        root[0, 1], root[4, 5] = 0.56, 0.32 if self.smoothness < 1 else 0.56
        common = np.zeros((12, 2))
        common[[2, 6, 3, 7], [0, 0, 1, 1]] = shared
        return np.hstack([root, common])


@dataclass(frozen=True, eq=False)
class Candidate:
    """A family's fitted member. `cost` is its negative log posterior."""

    family: Family
    deviates: np.ndarray
    cost: float = np.inf

    @cached_property
    def parameters(self) -> np.ndarray:
        return np.clip(self.family.centre + self.family.root @ self.deviates, -12, 12)


def metric(parameters: np.ndarray, length: float) -> np.ndarray:
    """Of one structure's four parameters. The range is the geometric mean of its two axes."""
    _, log_range, first, second = parameters
    mean = np.sqrt(1 + first**2 + second**2)
    root = np.array([[1 + mean - first, -second], [-second, 1 + mean + first]])
    return root / (np.sqrt(2 + 2 * mean) * length * np.exp(log_range))
