"""The floor that every method should beat."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data


class Mean(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Predicts the mean of the training values everywhere."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.mean_ = validate_data(self, X, y, y_numeric=True, multi_output=True)[1].mean(axis=0)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return np.full((len(validate_data(self, X, reset=False)), *self.mean_.shape), self.mean_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True
        return tags
