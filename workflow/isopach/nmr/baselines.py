"""The plain method that the others are measured against."""

import numpy as np

from isopach.learners.trees import Count
from isopach.wireline.estimator import CURVES, WellRegressor


class BinTrees(WellRegressor):
    """scikit-learn's extremely randomised trees, from the curves to every bin.

    Settings:
        n_estimators: The number of trees.
        min_samples_leaf: The fewest depths in a leaf.
    """

    def __init__(
        self,
        n_estimators: Count = 100,
        *,
        min_samples_leaf: Count = 1,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        from sklearn.ensemble import ExtraTreesRegressor

        self.model_ = ExtraTreesRegressor(**self.get_params()).fit(X[:, CURVES], y)

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict(X[:, CURVES])
