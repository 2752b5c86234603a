"""Plots, drawn the same way on screen and into files."""

import PySide6  # noqa: F401  # before pyqtgraph, so that it picks this binding
