"""Quality of the multistart search, error rates, and Auto selection against scikit-learn."""

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV

import lsqgui
from lsqgui.engine.expression.parse import parse_model
from lsqgui.engine.expression.tree import Program, list_parameter_names
from lsqgui.engine.models.library import LIBRARY
from tests.benchmarks import error_rates, search


def count_search_failures(model, draws):
    """Count the random data sets on which the fit's RSS exceeds that of the true parameters."""
    tree = parse_model(model.formula)
    failure_count = 0
    curve = Program([tree], list_parameter_names(tree))
    for seed in range(draws):
        rng = np.random.default_rng(seed)
        row_count = int(rng.choice([30, 60, 200]))
        x = rng.uniform(0.1, 10, row_count) if seed % 2 else np.linspace(0.1, 10, row_count)
        true_parameters = np.array(model.example) * rng.uniform(0.7, 1.3, len(model.example))
        noiseless_y = curve([x], true_parameters)[0]
        noise = rng.normal(0, np.ptp(noiseless_y) * rng.choice([0.005, 0.02, 0.08]), row_count)
        x_unit, y_unit = 10.0 ** rng.integers(-4, 5, 2)
        kelvin = pd.Series(x * x_unit, name="T (K)")  # arrhenius requires kelvin
        result = lsqgui.fit(kelvin, (noiseless_y + noise) * y_unit, model=model.name)
        failure_count += result.rss / y_unit**2 > noise @ noise * (1 + 1e-9)
    return failure_count


def _predict_with_ridge_cv(t, y, grid, degree):
    model = RidgeCV(np.geomspace(1e-10, 1e2, 50)).fit(np.vander(t, degree + 1)[:, :-1], y)
    return model.predict(np.vander(grid, degree + 1)[:, :-1])


def _predict_with_degree_search(t, y, grid):
    """The lowest leave-one-out error, as GridSearchCV with LeaveOneOut picks it."""
    errors = []
    for degree in range(min(16, len(t) - 1)):
        q = np.linalg.qr(np.polynomial.chebyshev.chebvander(t, degree))[0]
        with np.errstate(all="ignore"):
            errors.append(np.mean(((y - q @ (q.T @ y)) / (1 - (q * q).sum(axis=1))) ** 2))
    return np.polynomial.Chebyshev.fit(t, y, int(np.nanargmin(errors)))(grid)


def measure_auto_errors(row_count, is_evenly_spaced, draws=200):
    """Return RMS error quantiles on sin 2πx for Auto λ, RidgeCV, Auto degree and a degree search.

    Auto λ and RidgeCV use degree 9.
    """
    errors = []
    for seed in range(draws):
        rng = np.random.default_rng(seed)
        x = np.linspace(0, 1, row_count) if is_evenly_spaced else rng.uniform(0, 1, row_count)
        y = np.sin(2 * np.pi * x) + rng.normal(0, 0.1, row_count)
        grid = np.linspace(x.min(), x.max(), 200)
        t, t_grid = (2 * (v - x.min()) / np.ptp(x) - 1 for v in (x, grid))
        curves = (
            lsqgui.fit(x, y, 9, ridge="auto").predict(grid),
            _predict_with_ridge_cv(t, y, t_grid, 9),
            lsqgui.fit(x, y, "auto").predict(grid),
            _predict_with_degree_search(t, y, t_grid),
        )
        errors.append([np.sqrt(np.mean((c - np.sin(2 * np.pi * grid)) ** 2)) for c in curves])
    return np.quantile(errors, [0.5, 0.9], axis=0)


def run():
    print("| points | Auto λ | RidgeCV | Auto degree | degree search |\n|---|---|---|---|---|")
    for is_evenly_spaced in (True, False):
        for row_count in (10, 30, 100):
            cells = [
                f"{median:.4f} / {high:.4f}"
                for median, high in measure_auto_errors(row_count, is_evenly_spaced).T
            ]
            print(
                f"| {row_count}, {'even' if is_evenly_spaced else 'random'} |",
                " | ".join(cells),
                "|",
                flush=True,
            )
    failure_counts = {model.name: int(count_search_failures(model, 200)) for model in LIBRARY}
    print(
        "\nLibrary misses in 200 draws:",
        {name: n for name, n in failure_counts.items() if n} or "none",
    )
    search.run()
    error_rates.run()
