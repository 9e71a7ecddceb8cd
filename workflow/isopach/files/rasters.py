"""Grids in and out, through rasterio. Arrays are south row first, with NaN for no data."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import rasterio
from rasterio.transform import from_origin

from isopach.files.grid import Grid
from isopach.files.plain import replacing

NODATA = -3.4028234663852886e38  # the lowest float32, which no surface reaches


def write_raster(
    path: Path,
    grid: Grid,
    bands: Sequence[np.ndarray] | np.ndarray,
    crs: str | None = None,
    *,
    descriptions: Sequence[str] = (),
    unit: str = "",
) -> None:
    """Write a float32 GeoTIFF. `bands` is a sequence of arrays in the grid's shape."""
    stack = np.asarray(bands, dtype=np.float32).reshape(-1, *grid.shape)[:, ::-1]
    profile = {
        "width": grid.columns,
        "height": grid.rows,
        "count": len(stack),
        "dtype": "float32",
        "crs": crs,
        "transform": from_origin(grid.west, grid.extent[3], grid.cell, grid.cell),
        "nodata": NODATA,
    }
    with replacing(path) as scratch, rasterio.open(scratch, "w", "GTiff", **profile) as raster:
        raster.write(np.where(np.isfinite(stack), stack, np.float32(NODATA)))
        for band, description in zip(raster.indexes, descriptions, strict=False):
            raster.set_band_description(band, description)
        raster.units = [unit] * len(stack)


def read_raster(path: Path) -> tuple[Grid, np.ndarray]:
    """The grid, and the (bands, rows, columns) values, of what `write_raster` wrote."""
    with rasterio.open(path) as raster:
        west, south = raster.bounds.left, raster.bounds.bottom
        grid = Grid(west, south, raster.res[0], raster.width, raster.height)
        return grid, raster.read(masked=True).astype(float).filled(np.nan)[:, ::-1]
