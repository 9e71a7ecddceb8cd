# Real boreholes, downloaded on the first run.
kind: solid
title: Sand, clay and peat under Utrecht Science Park
description: >-
  The top 10 m of 67 boreholes from DINOloket (TNO, Geological Survey of the Netherlands), as
  selected by Deltares for GeoST. Coordinates are on the Dutch grid.

data:
  intervals:
    url: https://raw.githubusercontent.com/Deltares-research/geost/33e6bcc7316fca850b44d7acc6d18ef3db579d87/data/boreholes_usp.parquet
    sha256: 19da454ca8919b69c20c3f3030506de99a2187071666e8cd564ad2f793884801
  hole: nr
  z: surface
  lithology: lith
  units: {sand: [Z], clay: [K], peat: [V]}
  max_depth: 10
  composite: 0.25
  length_unit: m

methods: [auto, rbf, gp, ik, svm, nn, nearest, majority]
