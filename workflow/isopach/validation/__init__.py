"""Folds, the cross-validation loop, scores and ranking."""
