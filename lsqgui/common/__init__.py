"""Shared by all layers: errors, progress reporting, growable arrays, resources and version."""
