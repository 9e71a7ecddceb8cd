title: Inverse distance and variogram choices, on 191 seismic picks
description: >-
  Claudius horizon A, picked by G. Caumon (WesternGeco, courtesy of Geoscience Australia).
  Sills, ranges and nuggets are fitted in every fold.
study: ../claudius.yaml

vary:
  methods.idw.power: {min: 1, max: 12, steps: 12}
  methods.idw.azimuth: [0, 45, 90, 135]
  methods.idw.ratio: [1, 0.5, 0.25]
  methods.ok.model: [spherical, exponential, gaussian, matern, power]
  methods.ok.trend: [constant, linear]
  methods.ok.azimuth: [0, 45, 90, 135]
  methods.ok.ratio: [1, 0.5, 0.25]
