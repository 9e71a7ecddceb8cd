# Synthetic data: the basin of synthetic-basin.yaml, cut by ten faults.
kind: surface
title: A synthetic faulted basin, from 191 clustered points
description: >-
  Six faults strike NE-SW and four WNW-ESE, with the youngest throws of the paper's Table 1: 50 to
  100 m, and none on F2 and F10. Their places are invented. The methods get the traces but not the
  throws. The holdout is 2,000 nodes of the true surface, without noise.

synthetic:
  points: 191
  faults: true

methods: [auto, ok, idw, mean]
