"""Inference from a fit: intervals, diagnostics, tests and prediction error."""
