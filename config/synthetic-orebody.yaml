# Synthetic data: a dipping, faulted ore layer of known shape. It shows the three cautions.
kind: solid
title: A synthetic ore layer, from 40 drill holes
description: >-
  A layer 16 m thick dips 25° east, and a fault drops it by 70 m. Ignoring the anisotropy breaks it
  into blobs, and ignoring the fault smears the offset. The holdout is the true body's cells.

synthetic:
  holes: 40
faults:
  - {point: [300, 200, -150], dip: 75, dip_direction: 270}
blocks:
  cell: [10, 10, 4]
  extent: [[-50, -50, -340], [650, 450, 0]]

methods:
  auto:
  rbf:
    variations: {ignore: [anisotropy, faults]}
  gp:
  svm:
    variations: {penalty: [0.1]}
  nn:
  nearest:
  majority:
