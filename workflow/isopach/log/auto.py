"""The automatic method for logs: trees on the curves in their surroundings."""

import numpy as np

from isopach.wireline.estimator import WellRegressor
from isopach.wireline.windows import surroundings


class AutoLog(WellRegressor):
    """Boosted trees on each curve as measured, and as scaled within its well."""

    def __init__(self, *, logs: np.ndarray | None = None) -> None:
        self.logs = logs

    def _features(self, X: np.ndarray) -> np.ndarray:
        return np.hstack([surroundings(X, self.logs), self._indicators(X)])

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        from xgboost import XGBRegressor

        self.model_ = XGBRegressor(n_jobs=1).fit(self._features(X), y)

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict(self._features(X))
