"""Closed surfaces round the units of a block model."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.ndimage import distance_transform_edt
from skimage.measure import marching_cubes

from isopach.solid.space import Space

Mesh = tuple[np.ndarray, np.ndarray]


def probability_name(unit: str) -> str:
    return f"probability_{unit}"


def meshes(
    space: Space, arrays: Mapping[str, np.ndarray], counted: np.ndarray, step: int = 1
) -> Iterator[Mesh]:
    """Each unit's vertices and outward-facing triangles, from every `step`-th cell."""
    thinned = (slice(None, None, step),) * 3
    arrays = {name: array[thinned] for name, array in arrays.items()}
    inside = np.pad(counted[thinned], 1)
    # Cells that do not count mirror the nearest that does, which closes a body on their faces.
    nearest = distance_transform_edt(~inside, return_distances=False, return_indices=True)
    for number in range(len(space.units)):
        own = np.pad(arrays["unit"] == number, 1) & inside
        if not own.any():
            yield np.zeros((0, 3)), np.zeros((0, 3), dtype=int)
            continue
        distance = np.pad(abs(_lead(space, arrays, number)), 1)[tuple(nearest)]
        distance = np.maximum(distance / (distance.max() or 1), 1e-4)
        vertices, triangles, *_ = marching_cubes(np.where(own, distance, -distance), 0)
        cells = (vertices[:, ::-1].astype(float) - 1) * step + 0.5
        yield space.blocks.corner + cells * space.blocks.cell, triangles


def _lead(space: Space, arrays: Mapping[str, np.ndarray], number: int) -> np.ndarray:
    """A smooth field that is zero on a unit's boundary."""
    if space.cutoffs:
        limits = space.cutoffs[max(number - 1, 0) : number + 1]
        return np.min([abs(arrays["value"] - limit) for limit in limits], axis=0)
    shares = [arrays[probability_name(name)] for name in space.units]
    own = shares.pop(number)
    return np.log((own + 1e-30) / (np.max(shares, axis=0) + 1e-30))
