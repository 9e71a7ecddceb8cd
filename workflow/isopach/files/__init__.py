"""Readers and writers of tables, vectors, rasters and logs."""
