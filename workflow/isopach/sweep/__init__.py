"""Parameter sweeps: many variations of one study, scored on the same road."""
