"""Folds whose test-to-training distances match those from the map's nodes to the data.

This is k-fold nearest neighbour distance matching (kNNDM) of Linnenbrink and others (2024).
"""

import numpy as np
from scipy.spatial import KDTree

from isopach.validation.folds import deal, number_rows

SEARCHED = 3_000  # the most places on which clusterings are tried


def match_distances(
    places: np.ndarray, sites: np.ndarray, folds: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each place's fold and weight."""
    few = places[rng.permutation(len(places))[:SEARCHED]]
    wanted = KDTree(few).query(sites[rng.permutation(len(sites))[:SEARCHED]])[0]
    levels = np.linspace(0.01, 0.99, 50)
    trials = []
    for count in np.unique(np.geomspace(folds, len(few), 20).round().astype(int)):
        fold = deal(number_rows(KDTree(few[:count]).query(few)[1]), folds, rng)
        gap = np.quantile(distance_to_training(few, fold), levels) - np.quantile(wanted, levels)
        trials.append((abs(gap).mean(), count, fold))
    _, count, fold = min(trials, key=lambda trial: trial[:2])
    if count == len(few):
        return rng.permutation(len(places)) % folds, np.ones(len(places))
    return fold[KDTree(few[:count]).query(places)[1]], np.ones(len(places))


def distance_to_training(places: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """From each tested place to the nearest one outside its fold."""
    distance = np.full(len(places), np.nan)
    for number in np.unique(fold[fold >= 0]):
        test = fold == number
        distance[test] = KDTree(places[~test], balanced_tree=False).query(places[test])[0]
    return distance
