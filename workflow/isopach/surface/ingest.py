"""From a surface study's files to its data set."""

from importlib import import_module
from typing import Any

import pandas as pd

from isopach.study.dataset import Dataset
from isopach.surface.area import Area
from isopach.surface.extent import choose_grid


def ingest(study: Any) -> Dataset:
    if study.synthetic:
        return import_module("isopach.surface.synthetic").basin(study)
    data = study.data

    def read(source: Any) -> pd.DataFrame:
        table = pd.read_csv(source.local()).rename(columns=str.lower)
        named = {key: (getattr(data, key) or key).lower() for key in ("x", "y", "value")}
        points = pd.DataFrame({key: table[name] for key, name in named.items()})
        return points.assign(row=points.index + 2).dropna().reset_index(drop=True)

    points = read(data.file)
    area = Area(
        grid=choose_grid(study.grid, points[["x", "y"]].to_numpy()),
        crs=data.crs,
        quantity=data.quantity or data.value or "Value",
        unit=data.unit or "",
        lower_bound=study.lower_bound,
    )
    tables = {"holdout": read(study.holdout)[["x", "y", "value"]]} if study.holdout else {}
    return Dataset(points, area.model_dump(), [f"Read {len(points):,} points."], tables=tables)
