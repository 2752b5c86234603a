"""Path of the directory with the examples, icons and translations."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# The directory is inside the package in a wheel, and next to it in a checkout.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"
