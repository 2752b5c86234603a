"""A live least-squares curve fitter. Importing it loads no Qt."""

from lsqgui.api.fitting import compare_fits, fit, fit_file, rank_models, show
from lsqgui.api.result import Result
from lsqgui.common.problems import FitError
from lsqgui.common.version import __version__

__all__ = [
    "FitError",
    "Result",
    "__version__",
    "compare_fits",
    "fit",
    "fit_file",
    "rank_models",
    "show",
]
