"""Which cells the holes speak for. The answer is the same for every method."""

from itertools import product

import numpy as np
from scipy.spatial import ConvexHull, KDTree

from isopach.geostat.domains import domains
from isopach.geostat.holes import Holes
from isopach.geostat.implicit import Kriged
from isopach.solid.space import EXTRAPOLATED, SUPPORTED, Blocks, Space

_TESTED_SHARE = 0.95
_STRAY_SHARE = 0.01


def usual_reach(holes: Holes) -> float:
    """The distance from other holes within which validation tests nearly all samples.

    `holes` are in isotropic coordinates. A step down the hole is added, for cells between samples.
    """
    step = np.median(np.linalg.norm(holes.steps(), axis=1))
    return float(np.hypot(np.quantile(holes.gaps(), _TESTED_SHARE), step))


def support(space: Space, holes: Holes) -> np.ndarray:
    """A cell is supported inside the samples' hull, within reach of one in its own domain."""
    inside = np.flatnonzero(_in_hull(space.blocks, holes.sites))
    centres, metric = space.blocks.centres()[inside], space.anisotropy.metric
    domain = domains(centres, space.fault_surfaces())
    state = np.full(space.blocks.shape, EXTRAPOLATED)
    for number, part in holes.by_domain().items():
        rows, tree = domain == number, KDTree(part.sites @ metric.T, balanced_tree=False)
        distance = tree.query(centres[rows] @ metric.T, distance_upper_bound=space.reach)[0]
        state.flat[inside[rows][np.isfinite(distance)]] = SUPPORTED
    return state


def above_ground(blocks: Blocks, collars: np.ndarray, sites: np.ndarray) -> np.ndarray | None:
    """The cells above the surface through the collars; None if holes rise above it, as they do
    when some are drilled from underground."""
    collars = collars[np.argsort(-collars[:, 2], kind="stable")]
    collars = collars[np.unique(collars[:, :2], axis=0, return_index=True)[1]]
    none = np.zeros(len(collars), dtype=bool)
    ground = Kriged(Holes(collars * [1, 1, 0], collars[:, 2:], none, none, none))
    few = sites[:: 1 + len(sites) // 5_000]
    if np.mean(few[:, 2] > ground.predict(few * [1, 1, 0])[:, 0] + blocks.cell[2]) > _STRAY_SHARE:
        return None
    columns = blocks.centres()[: blocks.counts[0] * blocks.counts[1]] * [1, 1, 0]
    return blocks.middles(2)[:, None, None] > ground.predict(columns).reshape(blocks.shape[1:])


def _in_hull(blocks: Blocks, sites: np.ndarray) -> np.ndarray:
    """Each sample is taken to fill a cell, so that even holes on one section have a hull."""
    scaled = (sites - blocks.corner) / blocks.cell - 0.5
    if len(scaled) > 1_000:
        scaled = scaled[ConvexHull(scaled, qhull_options="QJ").vertices]
    corners = scaled[:, None] + np.array(list(product((-0.501, 0.501), repeat=3)))
    layer, row, column = np.ogrid[tuple(map(slice, blocks.shape))]
    low, high = np.full(blocks.shape[1:], -np.inf), np.full(blocks.shape[1:], np.inf)
    for east, north, up, offset in ConvexHull(corners.reshape(-1, 3), qhull_options="QJ").equations:
        limit = -(east * column[0] + north * row[0] + offset) / (up or 1e-12)
        low, high = (np.maximum(low, limit), high) if up < 0 else (low, np.minimum(high, limit))
    return (layer >= low) & (layer <= high)
