"""Kriging with no settings. docs/auto.md gives the method."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from isopach.errors import InputError
from isopach.geostat.candidate import Candidate, Family
from isopach.geostat.explanation import describe
from isopach.geostat.likelihood import Likelihood
from isopach.geostat.roughness import Roughness, distrust

PILOT = Family(1.5)
RIVALS = Family(0.5), Family(1.5, is_anisotropic=False)


class AutoKriging(RegressorMixin, BaseEstimator):
    """Kriging that fits its own model, resists bad picks and adapts to local roughness.

    Columns of `X` after x and y are external drift.
    """

    def fit(self, X: ArrayLike, y: ArrayLike, error: ArrayLike | None = None) -> Self:
        sites, values = validate_data(
            self, X, y, dtype=float, y_numeric=True, ensure_min_features=2, ensure_min_samples=2
        )
        if not np.ptp(sites[:, :2], axis=0).any():
            raise InputError("All points lie at one place: check the x and y columns.")
        variance = np.broadcast_to(np.square(0.0 if error is None else error), len(sites))
        self.rows_ = rows = np.lexsort([variance, values, *sites.T])
        data = Likelihood(sites[rows], values[rows].astype(float), variance[rows])
        pilot = _adapt(data)
        self.weights_ = _weigh([pilot, *(data.fit(Candidate(f, pilot.deviates)) for f in RIVALS)])
        # A model fitted to these very sites is surer than it should be, the more so for few.
        self.model_ = data.model(self.weights_, inflation=1.1 + 15 / len(sites))
        self.kriging_ = self.model_.solve()
        return self

    def predict(
        self, X: ArrayLike, return_std: bool = False
    ) -> np.ndarray | tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self)
        targets = validate_data(self, X, dtype=float, reset=False)
        mean, variance = self.kriging_.predict_with_variance(targets)
        mean, variance = self.model_.skew.moments(mean, variance + self.model_.nugget_at(targets))
        mean += self.model_.data.level
        return (mean, np.sqrt(variance)) if return_std else mean

    def describe(self) -> dict:
        return describe(self.model_, self.kriging_, self.weights_, self.rows_)


def _adapt(data: Likelihood) -> Candidate:
    """Fit a pilot model, and learn from its errors where the data are rough and which are bad."""
    pilot = data.fit(Candidate(PILOT, np.zeros(PILOT.root.shape[1])))
    errors, variance = data.model({pilot: 1.0}).solve().leave_one_out()
    data.roughness = Roughness(data.sites[:, :2], errors / np.sqrt(variance), data.length)
    for _ in range(2):
        for _ in range(2):
            model = data.model({pilot: 1.0})
            errors, variance = model.solve().leave_one_out()
            data.distrust = distrust(errors, model.without_distrust(variance))
        pilot = data.fit(pilot)
    return pilot


def _weigh(candidates: list[Candidate]) -> dict[Candidate, float]:
    """Tempered posterior weights, since no candidate is the truth. Slight ones are left out."""
    costs = np.array([each.cost + each.family.is_anisotropic for each in candidates])
    weights = np.exp((costs.min() - costs) / 2)
    weights = np.maximum(weights - 0.1, 0)
    shares = zip(candidates, weights / weights.sum(), strict=True)
    return {each: float(share) for each, share in shares if share}
