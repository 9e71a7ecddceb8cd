"""The plain methods that the others are measured against."""

from typing import Annotated

import numpy as np
from pydantic import Field

from isopach.wireline.estimator import DEPTH, INTERVAL, WellRegressor


class IntervalMedian(WellRegressor):
    """The median of the row's interval, or of all the data in an interval that they lack."""

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        medians = [np.median(y[X[:, INTERVAL] == each]) for each in self.intervals_]
        self.median_ = np.median(y)
        self.offsets_ = np.array(medians) - self.median_

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return self.median_ + self._indicators(X) @ self.offsets_


class LogTrees(WellRegressor):
    """XGBoost on the depth, the interval and the curves.

    Settings:
        trees: The number of rounds of boosting.
        depth: The most levels in a tree.
        learning_rate: The share of each tree that is added.
    """

    def __init__(
        self,
        trees: Annotated[int, Field(ge=1)] = 100,
        *,
        depth: Annotated[int, Field(ge=1, le=30)] = 6,
        learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.3,
    ) -> None:
        self.trees = trees
        self.depth = depth
        self.learning_rate = learning_rate

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        from xgboost import XGBRegressor

        self.model_ = XGBRegressor(
            n_estimators=self.trees,
            max_depth=self.depth,
            learning_rate=self.learning_rate,
            n_jobs=1,
        ).fit(X[:, DEPTH:], y)

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict(X[:, DEPTH:])
