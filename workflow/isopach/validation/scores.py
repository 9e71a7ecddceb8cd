"""Scores of out-of-fold predictions."""

import numpy as np

from isopach.validation.samples import Prediction, Samples, Split


def squared_error(samples: Samples, prediction: Prediction) -> np.ndarray:
    """Each row's loss, by which methods for a numeric target are ranked."""
    return (prediction.mean - samples.target) ** 2


def regression_scores(samples: Samples, prediction: Prediction, split: Split) -> dict[str, float]:
    """Scores of a numeric target. `samples` and `prediction` hold the split's tested rows."""
    error, weight = prediction.mean - samples.target, split.weight[split.tested]
    mse = np.average(error**2, weights=weight)
    return {"mae": np.average(abs(error), weights=weight), "mse": mse, "rmse": np.sqrt(mse)}
