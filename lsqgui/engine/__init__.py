"""Fitting and statistics, on numpy and the standard library alone."""
