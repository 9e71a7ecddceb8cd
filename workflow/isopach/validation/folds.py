"""The protocols that divide samples into folds."""

import numpy as np

from isopach.errors import InputError
from isopach.validation.samples import Samples, Split
from isopach.validation.seeds import derive


def make_splits(
    samples: Samples, protocol: str, *, folds: int, repeats: int, seed: int, sites: np.ndarray
) -> list[Split]:
    """One split per repeat. `sites` (m, like location) are where predictions are wanted."""
    place = np.unique(samples.location, axis=0, return_inverse=True)[1].ravel()
    if place.max() + 1 < folds:
        raise InputError(f"validation.folds: {folds} folds need as many locations; lower it.")
    splits = []
    for repeat in range(repeats):
        rng = np.random.default_rng(derive(seed, protocol, repeat))
        fold = (rng.permutation(place.max() + 1) % folds)[place]
        # The paper averages its folds' scores, so each fold weighs the same.
        splits.append(Split(protocol, repeat, fold, 1 / np.bincount(fold)[fold]))
    return splits
