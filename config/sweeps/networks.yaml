title: The paper's network settings, one at a time
description: >-
  The network of Table 2 (Geosciences 2025, 15(6), 206), with each setting of Table 5 changed in
  turn, on 191 picks of Claudius horizon A by G. Caumon (WesternGeco, courtesy of Geoscience Australia).
study: ../claudius.yaml
set:
  validation.protocols: [random]  # the paper's

design: one-at-a-time
vary:
  methods.nn-manual:
    layers: [[128, 128], [16, 16, 16, 16]]
    activation: [tanh, sigmoid]
    optimizer: [sgd, rmsprop]
    loss: [mae]
    epochs: [1000]
    batch_size: [32]
    validation_split: [0.1]
    patience: [10]
across:  # a network's score moves with its starting weights, so one seed would show little
  seed: {min: 1, max: 10}
