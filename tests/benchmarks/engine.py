"""`lsqgui.fit` with errors and residuals, compared with the faster of numpy's two fits."""

import warnings
from functools import partial

import numpy as np

import lsqgui
from tests.benchmarks.common import (
    format_milliseconds,
    generate_data,
    measure_interleaved,
    print_header,
    print_row,
)


def fit_with_lsqgui(x, y, degree, sigma):
    result = lsqgui.fit(x, y, degree, sigma=sigma)
    return result.stderr, result.residuals


def run():
    warnings.simplefilter("ignore", np.exceptions.RankWarning)
    print_header("rows", "data", "degree 1", "degree 3", "degree 9")
    ratios = []
    for row_count in (10, 1000, 10**5, 10**6, 10**7):
        for kind in ("even", "clustered", "weighted")[: 3 if row_count > 1000 else 1]:
            x, y, sigma = generate_data(row_count, kind)
            w = None if sigma is None else 1 / sigma
            cells = []
            for degree in (1, 3, 9):
                fits = np.polyfit, np.polynomial.Polynomial.fit
                duration, *baselines = measure_interleaved(
                    partial(fit_with_lsqgui, x, y, degree, sigma),
                    *(partial(fit, x, y, degree, w=w) for fit in fits),
                    round_count=1 if row_count == 10**7 else 7,
                )
                baseline = min(baselines)
                digit_count = 3 if baseline > 10 * duration else 2
                speedup = baseline / duration
                cells.append(f"{format_milliseconds(duration)} ms ({speedup:.{digit_count}g}×)")
                if row_count > 1000:
                    ratios.append(speedup)
            print_row(f"{row_count:,}", kind, *cells)
    mean = np.exp(np.log(ratios).mean())
    print(f"\nFrom 100,000 rows: geometric mean {mean:.1f}×, least {min(ratios):.1f}×.")
