"""Studies that predict NMR T2 distributions from conventional logs."""
