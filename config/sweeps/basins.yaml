title: The paper's ranking, over 30 synthetic basins
description: >-
  Is kriging's win luck, and when do networks catch up? Each seed draws another basin, and the
  holdout scores in sweep.csv are against its true surface.
study: ../synthetic-basin.yaml
set:
  validation.protocols: [random]  # the paper's

methods: [ok, idw, nn-manual, nn-tuned]
across:
  synthetic.points: [50, 191, 800]
  seed: {min: 1, max: 30}
