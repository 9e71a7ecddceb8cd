"""The `isopach` command."""
