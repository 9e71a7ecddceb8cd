"""Kernel ridge regression on a few hundred centres, so that its cost is linear in the rows."""

from typing import Self

import numpy as np
from scipy.linalg import solve
from sklearn.base import BaseEstimator, RegressorMixin

_CENTRES = 400
_BLOCK = 2_000  # rows at a time


class SmoothRidge(RegressorMixin, BaseEstimator):
    """A Matérn 3/2 kernel on standardised columns, held to their ranges in training."""

    def __init__(self, penalty: float = 1e-3) -> None:
        self.penalty = penalty

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.low_, self.high_, self.origin_ = X.min(axis=0), X.max(axis=0), X.mean(axis=0)
        # The indicator of a rare class would otherwise set its rows far from all others.
        indicator = (self.low_ == 0) & (self.high_ == 1)
        spread = np.where(indicator | (self.high_ == self.low_), 0.5, X.std(axis=0))
        self.unit_ = spread * 2 * np.sqrt(X.shape[1] / 3)
        centres = X[:: len(X) // _CENTRES + 1]
        self.centres_ = self._scaled(centres)
        basis, self.mean_ = self._basis(X), y.mean(axis=0)
        penalty = self.penalty * self._basis(centres) + 1e-8 * np.eye(len(centres))
        normal = basis.T @ basis + len(X) * penalty
        self.weights_ = solve(normal, basis.T @ (y - self.mean_), assume_a="pos")
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        blocks = np.array_split(X, len(X) // _BLOCK + 1)
        return np.concatenate([self._basis(rows) @ self.weights_ for rows in blocks]) + self.mean_

    def _scaled(self, X: np.ndarray) -> np.ndarray:
        return (X.clip(self.low_, self.high_) - self.origin_) / self.unit_

    def _basis(self, X: np.ndarray) -> np.ndarray:
        rows, centres = self._scaled(X), self.centres_
        squares = (rows**2).sum(axis=1)[:, None] + (centres**2).sum(axis=1) - 2 * rows @ centres.T
        distance = np.sqrt(squares.clip(0))
        return (1 + distance) * np.exp(-distance)
