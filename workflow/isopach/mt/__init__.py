"""Magnetotellurics over a layered earth: layers from a log, their response, and inversion."""
