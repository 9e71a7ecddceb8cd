"""Figures, tables and the page that every kind of study reports with."""
