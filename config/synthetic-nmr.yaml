# Synthetic data: three wells. The last has no NMR log, and the first has a gap in it.
kind: nmr
title: T2 distributions in synthetic wells
description: >-
  Layered sands and shales with two sizes of pore, in 32 bins from 0.3 to 3,000 ms.

synthetic:
  wells: 3
  depths: 500

methods: [auto, nn-bins, nn-gaussians, extra-trees, mean]
