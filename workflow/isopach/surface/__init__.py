"""Studies that map a surface from scattered points."""
