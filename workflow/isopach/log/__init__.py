"""Studies that rebuild a missing well log from the others."""
