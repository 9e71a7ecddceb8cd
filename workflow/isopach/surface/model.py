"""A surface's data set as the cross-validation loop sees it."""

from typing import Any

import numpy as np

from isopach.study.dataset import Dataset
from isopach.surface.area import Area
from isopach.validation.samples import Samples
from isopach.validation.scores import regression_scores, squared_error

scores = regression_scores
loss = squared_error


def samples(dataset: Dataset) -> Samples:
    points = dataset.points
    xy = points[["x", "y"]].to_numpy(float)
    extras = {name: points[name].to_numpy() for name in ("group",) if name in points}
    bound = dataset.about["lower_bound"]
    return Samples(xy, points["value"].to_numpy(float), xy, extras, lower_bound=bound)


def context(dataset: Dataset) -> dict[str, Any]:
    """What estimators are given whichever rows a fold withholds."""
    return {}


def sites(dataset: Dataset) -> np.ndarray:
    """Where predictions are wanted: the nodes inside the boundary."""
    area = Area(**dataset.about)
    return area.grid.nodes()[area.mask().ravel()]
