"""Check a results folder against its manifest, and against what can be recomputed from it."""
