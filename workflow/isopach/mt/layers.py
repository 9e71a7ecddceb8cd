"""A layered earth, and the few layers that carry a resistivity log's conductance."""

from dataclasses import dataclass

import numpy as np

from isopach.errors import InputError

_MOST_BOUNDARIES = 2_000  # the depths among which a log's boundaries are chosen
_GAP = 10  # usual steps between two samples, beyond which nothing is known between them


@dataclass(frozen=True)
class Layers:
    """`tops` in metres, rising, and `resistivity` in ohm.m. The last layer has no base."""

    tops: np.ndarray
    resistivity: np.ndarray

    def __post_init__(self) -> None:
        for name in "tops", "resistivity":
            object.__setattr__(self, name, np.asarray(getattr(self, name), float))
        ordered = np.all(np.diff(self.tops) > 0) and np.all(self.resistivity > 0)
        if not ordered or self.tops.shape != self.resistivity.shape:
            raise InputError("Layers need tops that deepen, and a resistivity above zero for each.")

    def at(self, depth: np.ndarray) -> np.ndarray:
        """The resistivity at each depth. The first layer reaches up to the ground."""
        return self.resistivity[np.searchsorted(self.tops[1:], depth, "right")]

    def conductance(self, top: float, base: float) -> float:
        """The total longitudinal conductance between two depths, in siemens."""
        edges = np.r_[top, self.tops[1:].clip(top, base), base]
        return float(np.sum(np.diff(edges) / self.resistivity))


def gaps(depth: np.ndarray) -> np.ndarray:
    """Which of the steps between a log's samples are gaps."""
    return np.diff(depth) > _GAP * np.median(np.diff(depth))


def reduce_log(depth: np.ndarray, resistivity: np.ndarray, count: int = 6) -> Layers:
    """The `count` layers whose cumulative conductance follows the log's most closely.

    Each layer has exactly the conductance of its part of the log; a gap has the log's mean
    conductivity. Samples that are NaN, or not above zero, are passed over.
    """
    depth, resistivity = np.asarray(depth, float), np.asarray(resistivity, float)
    usable = np.isfinite(depth) & (resistivity > 0)
    depth, first = np.unique(depth[usable], return_index=True)
    if len(depth) < 2:
        raise InputError("A log needs a resistivity above zero at two depths or more.")
    sampled, step, gap = 1 / resistivity[usable][first], np.diff(depth), gaps(depth)
    conductivity = (sampled[1:] + sampled[:-1]) / 2
    conductivity[gap] = np.average(conductivity[~gap], weights=step[~gap])

    nodes = np.linspace(depth[0], depth[-1], min(len(depth), _MOST_BOUNDARIES))
    total = np.interp(nodes, depth, np.r_[0, np.cumsum(conductivity * step)])
    corners = _corners(total, min(count, len(nodes) - 1))
    return Layers(nodes[corners[:-1]], np.diff(nodes[corners]) / np.diff(total[corners]))


def _corners(curve: np.ndarray, count: int) -> np.ndarray:
    """The ends of the `count` chords that fit an evenly sampled curve best, in least squares."""
    size = len(curve)
    cost = np.full((size, size), np.inf)  # of the chord from a row's node to a column's
    for start in range(size - 1):
        rise, run = curve[start + 1 :] - curve[start], np.arange(1.0, size - start)
        slope = rise / run
        cost[start, start + 1 :] = (
            np.cumsum(rise**2) - 2 * slope * np.cumsum(rise * run) + slope**2 * np.cumsum(run**2)
        )
    least, came_from = cost[0], []
    for _ in range(count - 1):
        through = least[:, None] + cost
        came_from.append(through.argmin(axis=0))
        least = through.min(axis=0)
    corners = [size - 1]
    for previous in reversed(came_from):
        corners.append(previous[corners[-1]])
    return np.array([0, *reversed(corners)])
