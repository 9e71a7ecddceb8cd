"""Variograms, covariances, kriging and simulation. Arrays only."""
