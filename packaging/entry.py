"""Entry point of the bundled application."""

import multiprocessing
import sys

from lsqgui.cli import program

if __name__ == "__main__":
    multiprocessing.freeze_support()
    sys.exit(program())
