"""PyKrige's own automatic fit, as its users get it: the baseline that other methods must beat."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from isopach.geostat.ordinary import OrdinaryKriging
from isopach.geostat.variogram import Variogram


class PyKrigeKriging(RegressorMixin, BaseEstimator):
    """Ordinary kriging from all points, with the spherical variogram that PyKrige fits by itself.

    Repeated locations are averaged and covariates ignored. The fit is PyKrige's; the map is drawn
    by our engine, which gives the same numbers without a matrix of all nodes by all points.
    """

    max_points = 5_000

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        import pykrige

        sites, values = validate_data(
            self, X, y, dtype=float, y_numeric=True, ensure_min_features=2
        )
        xy, place = np.unique(sites[:, :2], axis=0, return_inverse=True)
        values = np.bincount(place, values) / np.bincount(place)
        peer = pykrige.OrdinaryKriging(*xy.T, values, variogram_model="spherical")
        self.variogram_ = Variogram("spherical", *map(float, peer.variogram_model_parameters))
        self.kriging_ = OrdinaryKriging(self.variogram_).fit(xy, values)
        return self

    def predict(
        self, X: ArrayLike, return_std: bool = False
    ) -> np.ndarray | tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self)
        targets = validate_data(self, X, dtype=float, reset=False)
        return self.kriging_.predict(targets[:, :2], return_std)

    def describe(self) -> dict:
        return self.kriging_.describe()
