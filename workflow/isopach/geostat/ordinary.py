"""Ordinary and universal kriging with one variogram, given or fitted."""

from dataclasses import asdict
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from isopach.errors import InputError
from isopach.geostat.covariance import Covariance
from isopach.geostat.experimental import DIRECTIONS, Pairs
from isopach.geostat.fitting import fit_variogram
from isopach.geostat.kriging import Kriging
from isopach.geostat.trend import DEGREES, Polynomial
from isopach.geostat.variogram import Model, Variogram


class OrdinaryKriging(RegressorMixin, BaseEstimator):
    """Kriging with a variogram fitted by weighted least squares, or given whole as `variogram`.

    Columns of `X` after x and y are external drift.

    Settings:
        model: The shape of the variogram.
        partial_sill: The sill less the nugget. Fitted if not given.
        range: The practical range along the azimuth. Fitted if not given.
        nugget: Measurement error plus variation finer than the well spacing. Fitted if not given.
        azimuth: The direction of the longest range, clockwise from north. Fitted if not given.
        ratio: The minor range over the major; 1 is isotropic. Fitted if not given.
        trend: A linear or quadratic trend makes this universal kriging.
    """

    def __init__(
        self,
        variogram: Variogram | None = None,
        *,
        model: Model = "spherical",
        partial_sill: Annotated[float, Field(ge=0)] | None = None,
        range: Annotated[float, Field(gt=0)] | None = None,
        nugget: Annotated[float, Field(ge=0)] | None = None,
        azimuth: float | None = None,
        ratio: Annotated[float, Field(gt=0, le=1)] | None = None,
        trend: Literal["constant", "linear", "quadratic"] = "constant",
    ) -> None:
        self.variogram = variogram
        self.model = model
        self.partial_sill = partial_sill
        self.range = range
        self.nugget = nugget
        self.azimuth = azimuth
        self.ratio = ratio
        self.trend = trend

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        sites, values = validate_data(
            self, X, y, dtype=float, y_numeric=True, ensure_min_features=2
        )
        if not np.ptp(sites[:, :2], axis=0).any():
            raise InputError("All points lie at one place: check the x and y columns.")
        trend = Polynomial(sites, DEGREES[self.trend])
        columns = trend(sites)
        self._pairs = Pairs(sites, values - columns @ np.linalg.lstsq(columns, values)[0])
        names = "partial_sill", "range", "nugget", "azimuth", "ratio"
        fixed = {name: getattr(self, name) for name in names if getattr(self, name) is not None}
        self.variogram_ = self.variogram or fit_variogram(self._pairs, self.model, **fixed)
        covariance = Covariance(self.variogram_.structure)
        self.kriging_ = Kriging(
            covariance, sites, values, noise=self.variogram_.nugget, trend=trend
        )
        return self

    def predict(
        self, X: ArrayLike, return_std: bool = False
    ) -> np.ndarray | tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self)
        targets = validate_data(self, X, dtype=float, reset=False)
        if not return_std:
            return self.kriging_.predict(targets)
        mean, variance = self.kriging_.predict_with_variance(targets)
        return mean, np.sqrt(variance + self.variogram_.nugget)

    def describe(self) -> dict:
        return {
            "variogram": asdict(self.variogram_),
            "directions": [self._pairs.variogram(azimuth).as_lists() for azimuth in DIRECTIONS],
            "notes": [],
        }
