"""What the input curves do around each depth, and in its interval and well as a whole."""

import numpy as np

from isopach.wireline.estimator import CURVES, DEPTH, WELL


def surroundings(X: np.ndarray, logs: np.ndarray | None) -> np.ndarray:
    source = X if logs is None else logs
    found = np.empty((len(X), 2 * X[:, CURVES].shape[1]))
    for well in np.unique(X[:, WELL]):
        own, wanted = source[source[:, WELL] == well], X[:, WELL] == well
        mean, std = np.nanmean(own[:, CURVES], axis=0), np.nanstd(own[:, CURVES], axis=0)
        found[wanted] = np.hstack([X[wanted, CURVES], (X[wanted, CURVES] - mean) / (std + 1e-9)])
    return np.column_stack([X[:, DEPTH], found])
