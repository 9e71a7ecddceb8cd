# Synthetic data: from wells, seismic picks and faults to a range of volumes. See docs/geology.md.
kind: surface
title: A synthetic prospect
description: >-
  A faulted anticline, from 18 wells and a grid of seismic lines. All of it is synthetic, drawn by
  data/synthetic-prospect/draw.py.

data:
  file: data/synthetic-prospect/wells.csv
  synthetic: true
  quantity: Subsea depth of the top reservoir
  error: 0  # the map passes through the wells
sources:
  seismic: {file: data/synthetic-prospect/seismic.csv, error: 6}
faults: data/synthetic-prospect/faults.csv

simulation:
  contact: 2040
  polygon: data/synthetic-prospect/licence.csv

grid: {cell: 50}
methods: [auto, ok, idw, mean]
