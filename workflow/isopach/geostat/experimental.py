"""Experimental variograms: half the mean squared difference between points, by distance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from isopach.errors import InputError

LAGS = 15
DIRECTIONS = (0.0, 45.0, 90.0, 135.0)
FEW_PAIRS = 20
MOST_PAIRS = 600_000


@dataclass(frozen=True, eq=False)
class ExperimentalVariogram:
    """The lags that hold any pairs. `distance` is their mean; `azimuth` is None for all directions."""

    distance: np.ndarray
    semivariance: np.ndarray
    pairs: np.ndarray
    azimuth: float | None

    def as_lists(self) -> dict:
        """Ready for JSON."""
        return {name: np.asarray(value).tolist() for name, value in vars(self).items()}


def experimental_variogram(
    xy: ArrayLike,
    values: ArrayLike,
    azimuth: float | None = None,
    tolerance: float = 22.5,
    lags: int = LAGS,
    cutoff: float | None = None,
) -> ExperimentalVariogram:
    """The variogram of pairs within `tolerance` degrees of `azimuth`, or of all pairs.

    It has `lags` equal steps up to `cutoff`, by default a third of the data's diagonal, or all of it
    if that leaves few pairs.
    Above about 1,100 points, the pairs are a sample.
    """
    pairs = Pairs(np.asarray(xy, dtype=float), np.asarray(values, dtype=float), cutoff)
    return pairs.variogram(azimuth, tolerance, lags)


class Pairs:
    """The pairs of distinct locations within the cutoff, found once for many variograms.

    Each pair's semivariance is net of its points' `error` variances.
    """

    def __init__(
        self,
        xy: np.ndarray,
        values: np.ndarray,
        cutoff: float | None = None,
        error: np.ndarray | None = None,
    ) -> None:
        if not (np.isfinite(xy).all() and np.isfinite(values).all()):
            raise InputError("A variogram needs finite coordinates and values: leave out the gaps.")
        self.diagonal = float(np.hypot(np.ptp(xy[:, 0]), np.ptp(xy[:, 1])))
        self.is_sample = len(xy) * (len(xy) - 1) > 2 * MOST_PAIRS
        first, second = _sample(xy[:, :2]) if self.is_sample else np.triu_indices(len(xy), 1)
        east, north = (axis.take(first) - axis.take(second) for axis in xy.T[:2])
        distance = np.sqrt(east**2 + north**2)
        self.cutoff = cutoff or self.diagonal / 3
        if not cutoff and np.count_nonzero((distance > 0) & (distance <= self.cutoff)) < FEW_PAIRS:
            self.cutoff = self.diagonal
        kept = np.flatnonzero((distance > 0) & (distance <= self.cutoff * (1 + 1e-9)))
        self.distance = distance[kept]
        self.azimuth = np.degrees(np.arctan2(east[kept], north[kept]))
        first, second = first[kept], second[kept]
        self.semivariance = (values[first] - values[second]) ** 2 / 2
        if error is not None:
            self.semivariance -= (error[first] + error[second]) / 2

    def variogram(
        self, azimuth: float | None = None, tolerance: float = 22.5, lags: int = LAGS
    ) -> ExperimentalVariogram:
        lag = self.lag(lags)
        if azimuth is not None:
            turn = (self.azimuth - azimuth) / 180
            lag[np.abs(turn - np.round(turn)) * 180 > tolerance + 1e-9] = -1
        pairs, distance, semivariance = class_means(lag, self.distance, self.semivariance)
        return ExperimentalVariogram(distance, semivariance, pairs, azimuth)

    def lag(self, lags: int = LAGS) -> np.ndarray:
        """Each pair's lag. One on an edge, as on a grid, takes the lower in any unit."""
        return (self.distance / self.cutoff * lags * (1 - 2e-9)).astype(int)


def class_means(classes: np.ndarray, *quantities: np.ndarray) -> list[np.ndarray]:
    """The count, then each quantity's mean, in every class that has members. Class -1 is left out."""
    shifted = classes + 1
    counts = np.bincount(shifted)
    filled = np.flatnonzero(counts[1:]) + 1
    sums = [np.bincount(shifted, quantity)[filled] for quantity in quantities]
    return [counts[filled], *(total / counts[filled] for total in sums)]


def _sample(xy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs at every scale: half at random, half a log-uniform step apart in a k-d tree's order."""
    from scipy.spatial import KDTree

    order = KDTree(xy, leafsize=4, balanced_tree=False, compact_nodes=False).indices
    random, half = np.random.default_rng(0), MOST_PAIRS // 2
    steps = np.concatenate([len(xy) ** random.random(half), random.integers(1, len(xy), half)])
    first = random.integers(len(xy), size=2 * half)
    second = (first + steps.astype(int)) % len(xy)
    codes = np.sort(np.minimum(first, second) * len(xy) + np.maximum(first, second))
    first, second = np.divmod(codes[np.diff(codes, prepend=-1) > 0], len(xy))
    return order[first], order[second]
