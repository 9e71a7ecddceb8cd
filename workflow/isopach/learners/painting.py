"""Evaluate trees on a grid by painting each leaf's box, instead of walking each tree for each node.

A Gaussian filter turns a box into the product of two ramps, so smoothing is the same painting with
soft edges. A scattered point is a grid of one node, and gets the same sum in the same order.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.special import ndtr

from isopach.parallel import spread

REACH = 4.0  # the filter ends at this many standard deviations, as SciPy's does
RAMP_STEPS = 4096
_NORMAL = ndtr(np.linspace(-REACH, REACH, RAMP_STEPS + 1))
RAMP = (_NORMAL - _NORMAL[0]) / (_NORMAL[-1] - _NORMAL[0])


@dataclass(frozen=True)
class Trees:
    """The nodes of all trees, parents first. The estimate is (start + leaves) / divisor."""

    roots: np.ndarray
    children: np.ndarray  # (nodes, 2), counted from the tree's root; negative at a leaf
    columns: np.ndarray
    thresholds: np.ndarray  # float32; a value at or below goes to the first child
    values: np.ndarray
    start: float = 0.0
    divisor: float = 1.0
    single_precision: bool = False  # whether the library sums its trees in float32


@dataclass(frozen=True)
class Canvas:
    """Where the paint goes: node `row * stride + column` lies at `x[column]`, `y[row]`."""

    x: np.ndarray
    y: np.ndarray
    stride: int
    tiles: np.ndarray  # (tiles, 4): the ranges of rows and of columns
    covariates: np.ndarray  # (covariates, nodes), NaN at the nodes not asked for
    places: np.ndarray  # each point's node


def grid_canvas(points: np.ndarray) -> Canvas | None:
    """The rectilinear grid on which the points lie, if they fill enough of it to gain by it."""
    if len(points) < 1000 or points.shape[1] < 2:
        return None
    x, y = np.unique(points[:, 0]), np.unique(points[:, 1])
    if len(x) * len(y) > 16 * len(points):
        return None
    places = np.searchsorted(y, points[:, 1]) * len(x) + np.searchsorted(x, points[:, 0])
    covariates = np.full((points.shape[1] - 2, len(x) * len(y)), np.nan, np.float32)
    covariates[:, places] = points[:, 2:].T
    if not np.array_equal(covariates[:, places], points[:, 2:].T):
        return None  # one node with two values of a covariate
    # In a small tile a covariate varies little, which rules out most of its branches.
    height, width = (16, 64) if len(covariates) else (64, 1024)
    top, left = np.mgrid[: len(y) : height, : len(x) : width].reshape(2, -1)
    tiles = [top, np.minimum(top + height, len(y)), left, np.minimum(left + width, len(x))]
    return Canvas(x, y, len(x), np.column_stack(tiles), covariates, places)


def scattered_canvas(points: np.ndarray) -> Canvas:
    places = np.arange(len(points))
    columns = np.ascontiguousarray(points.T)
    tiles = np.column_stack([places, places + 1] * 2)
    return Canvas(columns[0], columns[1], 0, tiles, columns[2:], places)


def paint(trees: Trees, canvas: Canvas, smoothing: float) -> np.ndarray:
    """The estimate at the canvas's points."""
    boxes = np.empty((len(trees.values), 2 + len(canvas.covariates), 2), np.float32)
    boxes[trees.roots] = -np.inf, np.inf
    root_of = np.repeat(trees.roots, np.diff(trees.roots, append=len(boxes)))[:, None]
    children = np.where(trees.children < 0, -1, trees.children + root_of)
    parents = trees.roots
    while len(parents := parents[children[parents, 0] >= 0]):
        for side, child in enumerate(children[parents].T):
            boxes[child] = boxes[parents]
            boxes[child, trees.columns[parents], 1 - side] = trees.thresholds[parents]
        parents = children[parents].ravel()

    sums = np.full(canvas.covariates.shape[1], trees.start, float)
    forest = trees.roots, children, boxes, trees.values.astype(float)
    nodes = canvas.x, canvas.y, canvas.stride, canvas.covariates
    single = trees.single_precision and not smoothing
    spread(
        lambda tiles: _paint_tiles(forest, nodes, tiles, float(smoothing), single, sums),
        np.array_split(canvas.tiles, min(len(canvas.tiles), 16)),
    )
    return sums[canvas.places] / trees.divisor


@njit(cache=True, nogil=True, error_model="numpy")
def _paint_tiles(
    forest: tuple, nodes: tuple, tiles: np.ndarray, smoothing: float, single: bool, sums: np.ndarray
) -> None:
    """Walk each tree once per tile, into the boxes that reach the tile."""
    roots, children, boxes, values = forest
    x, y, stride, covariates = nodes
    extents = np.empty((len(tiles), boxes.shape[1], 2))
    for tile in range(len(tiles)):
        _measure(nodes, tiles[tile], REACH * smoothing, extents[tile])
    waiting = np.empty(len(values) + 1, np.int64)
    across, shares = np.empty(len(x)), np.empty(len(x))
    for root in roots:
        for tile in range(len(tiles)):
            waiting[0], count = root, 1
            while count:
                count -= 1
                node = waiting[count]
                outside, cut = _compare(boxes, node, extents, tile)
                if outside:
                    continue
                if children[node, 0] >= 0:
                    waiting[count], waiting[count + 1] = children[node, 1], children[node, 0]
                    count += 2
                    continue
                top, bottom = _window(y, tiles[tile, 0], tiles[tile, 1], boxes, node, 1, smoothing)
                left, right = _window(x, tiles[tile, 2], tiles[tile, 3], boxes, node, 0, smoothing)
                width = np.uint64(right - left)  # unsigned indices let the loops be vectorised
                for at in range(width):
                    across[at] = _cover(x[left + np.int64(at)], boxes, node, 0, smoothing)
                for row in range(top, bottom):
                    first = np.uint64(row * stride + left)
                    value = values[node] * _cover(y[row], boxes, node, 1, smoothing)
                    if cut:
                        _mask(across, covariates, first, width, boxes, node, shares)
                    _add(value, shares if cut else across, first, width, single, sums)


@njit(cache=True, nogil=True, inline="always")
def _compare(boxes: np.ndarray, node: int, extents: np.ndarray, tile: int) -> tuple[bool, bool]:
    """Whether a box misses a tile, and whether a covariate's bound passes through the tile."""
    outside, cut = False, False
    for axis in range(boxes.shape[1]):
        low, high = boxes[node, axis, 0], boxes[node, axis, 1]
        least, most = extents[tile, axis, 0], extents[tile, axis, 1]
        outside |= (most <= low) | (least > high)
        cut |= (axis > 1) & ((least <= low) | (most > high))
    return outside, cut


@njit(cache=True, nogil=True, inline="always")
def _mask(
    across: np.ndarray,
    covariates: np.ndarray,
    first: np.uint64,
    width: np.uint64,
    boxes: np.ndarray,
    node: int,
    shares: np.ndarray,
) -> None:
    """Fill `shares` with `across`, or with 0 where a covariate lies outside the box."""
    for at in range(width):
        shares[at] = across[at]
    for axis in range(2, boxes.shape[1]):
        low, high = boxes[node, axis, 0], boxes[node, axis, 1]
        for at in range(width):
            level = covariates[axis - 2, first + at]
            shares[at] = shares[at] if (level > low) & (level <= high) else 0.0


@njit(cache=True, nogil=True, inline="always")
def _add(
    value: float,
    shares: np.ndarray,
    first: np.uint64,
    width: np.uint64,
    single: bool,
    sums: np.ndarray,
) -> None:
    if single:
        for at in range(width):
            sums[first + at] = np.float32(sums[first + at] + value * shares[at])
    else:
        for at in range(width):
            sums[first + at] += value * shares[at]


@njit(cache=True, nogil=True)
def _measure(nodes: tuple, tile: np.ndarray, reach: float, extent: np.ndarray) -> None:
    """Fill `extent` with the least and greatest value that each column takes in the tile."""
    x, y, stride, covariates = nodes
    extent[0, 0], extent[0, 1] = x[tile[2]] - reach, x[tile[3] - 1] + reach
    extent[1, 0], extent[1, 1] = y[tile[0]] - reach, y[tile[1] - 1] + reach
    for axis in range(2, len(extent)):
        least, most = np.inf, -np.inf
        for row in range(tile[0], tile[1]):
            for column in range(tile[2], tile[3]):
                level = covariates[axis - 2, row * stride + column]
                least, most = level if level < least else least, level if level > most else most
        extent[axis, 0], extent[axis, 1] = least, most


@njit(cache=True, nogil=True)
def _window(
    places: np.ndarray,
    start: int,
    end: int,
    boxes: np.ndarray,
    node: int,
    axis: int,
    smoothing: float,
) -> tuple[int, int]:
    """The part of `places[start:end]` that a box reaches."""
    while start < end and places[start] <= boxes[node, axis, 0] - REACH * smoothing:
        start += 1
    while start < end and places[end - 1] > boxes[node, axis, 1] + REACH * smoothing:
        end -= 1
    return start, end


@njit(cache=True, nogil=True, inline="always")
def _cover(place: float, boxes: np.ndarray, node: int, axis: int, smoothing: float) -> float:
    """The share of the filter about `place` that lies between a box's two sides."""
    if smoothing == 0:
        return 1.0
    cover = 0.0
    for side in range(2):
        deviations = (np.float64(boxes[node, axis, side]) - place) * (1 / smoothing)
        step = (min(max(deviations, -REACH), REACH) + REACH) * (RAMP_STEPS / (2 * REACH))
        below = min(int(step), RAMP_STEPS - 1)
        cover = RAMP[below] + (step - below) * (RAMP[below + 1] - RAMP[below]) - cover
    return cover
