"""Command-line argument parsing."""

import argparse
import re
from collections.abc import Sequence
from typing import Any

from lsqgui.common.version import __version__
from lsqgui.data.options import DECIMALS, READ_CHOICES, SEPARATORS
from lsqgui.engine.spec import AUTO, CHOICES
from lsqgui.output.formats import FORMATS

_USAGE = """lsqgui [FILE] [options]          open the window
       lsqgui fit FILE... [options]     fit without a window
       lsqgui rank FILE [options]       rank the polynomials and the library models"""


def parse_int_or_auto(text: str) -> int | str:
    return AUTO if text.lower() == AUTO else int(text)


def parse_float_or_auto(text: str) -> float | str:
    return AUTO if text.lower() == AUTO else float(text)


def _add_column_options(add: Any) -> None:
    add(
        "-x",
        action="append",
        metavar="COL",
        help="a name, or a position from 1; 0 is the row number; repeat for several predictors",
    )
    add("-y", action="append", metavar="COL", help="repeat for several series")
    add("--group", metavar="COL", help="one curve for each value of this column")
    add("--compute", action="append", metavar="FORMULA", help="add a column, such as 'lny = ln(y)'")
    add("--range", metavar="LO:HI", help="fit only this range of x; LO..HI for times of day")
    add("--exclude", action="append", metavar="ROWS", help="leave out rows, such as 3,7-9")
    add("--hold-out", action="append", metavar="ROWS", help="keep rows as a test set")


def _add_model_options(add: Any) -> None:
    add("--degree", type=parse_int_or_auto, metavar="N", help="0 to 30, or auto (default 1)")
    add(
        "--no-intercept",
        action="store_const",
        const=False,
        dest="intercept",
        help="through the origin",
    )
    add(
        "--no-cross-terms",
        action="store_const",
        const=False,
        dest="cross_terms",
        help="no products of predictors",
    )
    add("--model", metavar="MODEL", help="a library name, or a formula such as a*exp(-b*x)+c")
    add("--start", action="append", metavar="a=1", help="a start value; never required")
    add("--fix", action="append", metavar="a=1", help="hold a parameter")
    add("--bound", action="append", metavar="a=0:10", help="keep a parameter in a range")
    add("--share", action="append", metavar="a", help="a parameter common to all series")
    add("--ridge", type=parse_float_or_auto, metavar="L", help="a number, or auto")
    add("--lasso", type=parse_float_or_auto, metavar="L", help="a number, or auto")
    add("--penalty-on", choices=CHOICES["penalty_on"], type=str.lower)
    add("--solver", choices=CHOICES["solver"], type=str.lower)
    add("--learning-rate", type=float, metavar="R", help="for gd and adam")
    add("--epochs", type=int, metavar="N", help="for gd and adam (default 2000)")


def _add_uncertainty_options(add: Any) -> None:
    add("--sigma", metavar="COL", help="known standard deviations of y")
    add(
        "--relative-sigma",
        action="store_const",
        const=True,
        help="they are known only up to a factor",
    )
    add("--weights", metavar="COL", help="relative weights, or 1/y, 1/y^2, 1/x or 1/x^2")
    add("--x-sigma", metavar="COL", help="standard deviations of x")
    add("--loss", choices=CHOICES["loss"], type=str.lower)
    add("--level", type=float, metavar="P", help="the confidence level (default 0.95)")
    add(
        "--predict", action="append", metavar="X", help="y at this x; with several predictors X1,X2"
    )
    add("--invert", action="append", metavar="Y", help="x at this measured y")
    add("--new-sigma", type=float, metavar="S", help="the σ of a new reading")
    add("--new-weight", type=float, metavar="W", help="the weight of a new reading")
    add("--replicates", type=int, metavar="N", help="how many readings it is the mean of")


def _add_reader_options(add: Any) -> None:
    add("--sheet", metavar="NAME", help="a name, or a position from 1")
    add("--table", type=int, metavar="N", help="where a file holds several")
    add("--encoding", metavar="NAME")
    add("--separator", metavar="NAME", help=", ".join(SEPARATORS) + ", or one character")
    add("--decimal", metavar="MARK", help=" or ".join(DECIMALS))
    add("--header-row", type=int, metavar="N", help="the line with the names; 0 for none")
    for option, help_text in (
        ("date_order", "for dates such as 03/04/2025"),
        ("orientation", "whether each variable is a column or a row"),
        ("colon_format", "for cells such as 1:30"),
        ("summary_rows", "totals, means and the like (default exclude)"),
    ):
        flag = "--" + option.replace("_", "-")
        add(flag, choices=READ_CHOICES[option], type=str.lower, help=help_text)


def _add_figure_options(add: Any) -> None:
    add("--size", type=float, nargs=2, metavar=("W", "H"), help="in centimetres (default 16 11)")
    add("--dpi", type=int, metavar="N", help="default 300")
    for name in ("--title", "--x-label", "--y-label"):
        add(name, metavar="TEXT")
    add("--no-legend", action="store_const", const=False, dest="legend")
    add("--equation", action="store_const", const=True, help="write the equation with its errors")
    add("--residuals", action="store_const", const=True, help="add a strip of residuals")


def parse_arguments(command: str, tokens: Sequence[str]) -> dict[str, Any]:
    """Parse `tokens` into a dict of options, omitting those not specified.

    `command` is "fit", "rank", or empty for the GUI.
    """
    parser = argparse.ArgumentParser(
        "lsqgui", _USAGE, "A live least-squares curve fitter.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"lsqgui {__version__}")
    file_nargs: Any = {"fit": "+", "rank": 1, "": "?"}[command]
    parser.add_argument(
        "files", nargs=file_nargs, metavar="FILE", help="data or a project; - is standard input"
    )
    for title, add_options in (
        ("columns and rows", _add_column_options),
        ("model", _add_model_options),
        ("errors and readings", _add_uncertainty_options),
        ("reading the file", _add_reader_options),
    ):
        add_options(parser.add_argument_group(title).add_argument)
    add = parser.add_argument_group("output").add_argument
    for axis in "xy":
        add(f"--log-{axis}", action="store_const", const=True, help=f"draw {axis} on a log axis")
    if command:
        names = list(FORMATS) if command == "fit" else ["text", "json"]
        add("--format", choices=names, type=str.lower, metavar="F", help=", ".join(names))
        add("-o", "--output", metavar="PATH", help="write there; its suffix picks the format")
    if command == "fit":
        _add_figure_options(parser.add_argument_group("figures").add_argument)
    namespace = parser.parse_intermixed_args(_join_negative_values(tokens))
    return {name: value for name, value in vars(namespace).items() if value is not None}


def _join_negative_values(tokens: Sequence[str]) -> list[str]:
    """Join options to values such as -1e3, -5:5 or -a*x, which argparse would parse as options."""
    joined: list[str] = []
    for token in tokens:
        expects_value = joined and joined[-1] in (
            "--predict",
            "--invert",
            "--range",
            "--model",
            "--ridge",
            "--lasso",
        )
        if expects_value and re.match(r"-[^-]", token):
            joined[-1] += "=" + token
        else:
            joined.append(token)
    return joined
