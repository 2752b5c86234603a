"""Choosing among models, degrees and penalties."""
