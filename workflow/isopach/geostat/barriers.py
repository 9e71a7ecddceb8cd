"""Faults as barriers: which wells can be seen from which targets."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from isopach.geostat.faults import Fault


class Barriers:
    """Hides a well from a target if the straight line between them meets a trace."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        traces = [np.array(fault.trace) @ [1, 1j] for fault in faults]
        self.vertices, self.starts = np.concatenate(traces), np.cumsum([0, *map(len, traces)])
        self.centres = np.array([trace.mean() for trace in traces])
        self.radii = np.array([np.abs(trace - trace.mean()).max() for trace in traces])
        self.strides = np.array([np.abs(np.diff(trace)).max() for trace in traces])

    def sight(self, wells: np.ndarray, tile: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the wells that some target may see, and for each the targets that do."""
        targets = tile[:, 0] + 1j * tile[:, 1]
        centre = targets.mean()
        seen = np.empty((len(wells), len(tile)), dtype=bool)
        nearest_first = np.argsort(np.abs(self.centres - centre))
        rows = _sight(
            wells[:, 0] + 1j * wells[:, 1] - centre,
            targets.real - centre.real,
            targets.imag - centre.imag,
            self.vertices - centre,
            self.starts[nearest_first],
            self.starts[nearest_first + 1],
            self.centres[nearest_first] - centre,
            self.radii[nearest_first],
            self.strides[nearest_first],
            seen,
        )
        return rows, seen[: len(rows)]


@njit(cache=True, nogil=True, fastmath=True)
def _sight(
    wells: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    vertices: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    centres: np.ndarray,
    radii: np.ndarray,
    strides: np.ndarray,
    seen: np.ndarray,
) -> np.ndarray:
    """The tile's centre is the origin. Each well looks down a corridor as wide as the tile."""
    radius = np.sqrt(np.max(x * x + y * y)) * 1.001
    rows, segments = np.empty(len(wells), np.int64), np.empty(len(vertices), np.int64)
    kept = 0
    for row, well in enumerate(wells):
        length, count = abs(well), 0
        turn = well.conjugate() / length if length else 1 + 0j
        for fault in range(len(starts)):
            centre, reach = centres[fault] * turn, radii[fault] + radius
            if abs(centre.imag) <= reach and -reach <= centre.real <= length + reach:
                count = _in_corridor(
                    vertices,
                    starts[fault],
                    ends[fault],
                    strides[fault],
                    turn,
                    length,
                    radius,
                    segments,
                    count,
                )
                if count < 0:
                    break
        if count >= 0:
            seen[kept] = True
            for j in segments[:count]:
                _cast_shadow(well, vertices[j], vertices[j + 1], x, y, seen[kept])
            rows[kept] = row
            kept += 1
    return rows[:kept]


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _in_corridor(
    vertices: np.ndarray,
    start: int,
    end: int,
    stride: float,
    turn: complex,
    length: float,
    radius: float,
    segments: np.ndarray,
    count: int,
) -> int:
    """Add a trace's segments in the corridor to the count, or return -1 if it walls it off."""
    came_from = 0  # the wall at which the trace entered, while it stays between tile and well
    j = start - 1
    while (j := j + 1) < end - 1:
        a, b = vertices[j] * turn, vertices[j + 1] * turn
        gap = max(min(a.imag, b.imag), -max(a.imag, b.imag)) - radius
        gap = max(gap, -b.real - radius - stride, b.real - max(length, radius) - stride)
        if gap > 0:  # no segment is longer than the stride, so so many more lie outside too
            j, came_from = j + int(gap / stride), 0
            continue
        near, far = min(a.real, b.real), max(a.real, b.real)
        if abs(a.imag) > radius:
            came_from = 1 if a.imag > 0 else -1
        if near <= radius or far >= length:
            came_from = 0
        if came_from * b.imag < -radius:
            return -1
        if far >= -radius and near <= max(length, radius):
            segments[count] = j
            count += 1
    return count


@njit(cache=True, nogil=True, inline="always")
def _cast_shadow(
    well: complex, a: complex, b: complex, x: np.ndarray, y: np.ndarray, seen: np.ndarray
) -> None:
    """Hide the targets beyond a segment, between the well's rays through its two ends."""
    a, b = a - well, b - well
    area = a.real * b.imag - a.imag * b.real
    if area < 0:
        a, b, area = b, a, -area
    if area > 0:
        for i in range(len(x)):
            east, north = x[i] - well.real, y[i] - well.imag
            first, second = a.real * north - a.imag * east, east * b.imag - north * b.real
            seen[i] &= (first < 0) | (second < 0) | (first + second <= area)
