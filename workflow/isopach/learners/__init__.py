"""Inverse distance weighting, networks and trees. Arrays only."""
