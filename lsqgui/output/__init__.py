"""The export format registry and batch fitting."""
