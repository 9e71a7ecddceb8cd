"""Inverse distance weighting."""

from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from isopach.geostat.covariance import distances, ellipse
from isopach.geostat.tiles import by_tile


class InverseDistance(RegressorMixin, BaseEstimator):
    """The mean of the points, each weighted by an inverse power of its distance.

    Settings:
        power: The higher it is, the more the nearest points count.
        radius: Use only points this near, along the azimuth. Where there is none, use the nearest.
        azimuth: The direction of the search ellipse's long axis, clockwise from north.
        ratio: The ellipse's short axis over its long one. Distances across it are stretched to match.
    """

    def __init__(
        self,
        power: Annotated[float, Field(gt=0, le=20)] = 2,
        radius: Annotated[float, Field(gt=0)] | None = None,
        azimuth: float = 0,
        ratio: Annotated[float, Field(gt=0, le=1)] = 1,
    ) -> None:
        self.power = power
        self.radius = radius
        self.azimuth = azimuth
        self.ratio = ratio

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.xy_, self.values_ = validate_data(
            self, X, y, dtype=float, y_numeric=True, ensure_min_features=2
        )
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        metric = ellipse(1.0, self.azimuth, self.ratio)

        def work(tile: np.ndarray) -> np.ndarray:
            distance = np.maximum(distances(self.xy_, tile, metric), 1e-100)
            nearest = distance.min(axis=0)
            weights = (nearest / distance) ** self.power
            weights *= distance <= np.maximum(self.radius or np.inf, nearest)
            return (self.values_ @ weights / weights.sum(axis=0))[:, None]

        return by_tile(work, validate_data(self, X, dtype=float, reset=False), 512, 1)[:, 0]
