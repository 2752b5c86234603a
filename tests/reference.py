"""Independent sources of expected values: exact arithmetic and external data sets."""

import json
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "resources" / "examples"
FIXTURES = ROOT / "tests" / "fixtures"
SHARED = ROOT.parent / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="../shared/data is absent")


def load_cases(name, predicate=lambda case: True):
    """Load pytest parameters (name, case) from the JSON file `name`, filtered by `predicate`."""
    if not SHARED.exists():
        return [pytest.param(None, None, marks=needs_shared)]
    content = json.loads((SHARED / name).read_text("utf-8"))
    pairs = content.items() if isinstance(content, dict) else ((c["file"], c) for c in content)
    return [pytest.param(key, case, id=key) for key, case in pairs if predicate(case)]


def read_csv_columns(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def count_correct_digits(actual, expected):
    """Return the minimum number of correct digits; the error is absolute where `expected` is 0."""
    actual = np.asarray(actual, float)
    expected = np.asarray(expected, float)
    error = np.abs(actual - expected) / np.where(expected == 0, 1, np.abs(expected))
    return -math.log10(max(error.max(), 1e-17)) if np.isfinite(error).all() else 0


def fit_exactly(x, y, degree, weights=None, intercept=True):
    """Coefficients, standard errors and RSS from the normal equations in rational numbers."""
    x, y = ([Fraction(float(value)) for value in column] for column in (x, y))
    w = [Fraction(float(value)) for value in weights] if weights is not None else [1] * len(x)
    powers = range(not intercept, degree + 1)
    size = len(powers)
    moments = [sum(a * b**k for a, b in zip(w, x)) for k in range(2 * degree + 1)]
    right_hand_side = [sum(a * b**i * c for a, b, c in zip(w, x, y)) for i in powers]
    rows = [
        [*(moments[i + j] for j in powers), target, *(Fraction(i == j) for j in powers)]
        for i, target in zip(powers, right_hand_side)
    ]
    for i in range(size):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for j in set(range(size)) - {i}:
            rows[j] = [a - rows[j][i] * b for a, b in zip(rows[j], rows[i])]
    coefficients = [row[size] for row in rows]
    rss = sum(a * c * c for a, c in zip(w, y)) - sum(
        b * t for b, t in zip(coefficients, right_hand_side)
    )
    errors = [math.sqrt(rss / (len(x) - size) * row[size + 1 + i]) for i, row in enumerate(rows)]
    return np.array(coefficients, float), np.array(errors), float(rss)
