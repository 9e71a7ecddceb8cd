title: The paper's ranking, over 30 synthetic basins
description: >-
  Is kriging's win luck, and when do networks catch up? Each seed draws another basin, and the
  holdout scores in sweep.csv are against its true surface.
study: ../synthetic-basin.yaml
methods: [ok, idw, nn-manual, nn-tuned]
set:
  validation.protocols: [random]  # the paper's
  # The paper's search, of 20 trials trained twice, would take several times as long.
  methods.nn-tuned: {trials: 6, executions: 1}

across:
  seed: {min: 1, max: 30}
  synthetic.points: [50, 191, 1000]
