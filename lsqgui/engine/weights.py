"""Computation of row weights from the weighting mode."""

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.engine.sample import Array, Points, Sample

MAX_MAGNITUDE = 1e130  # so that sums of squares stay finite


def require_points(points: Points) -> Points:
    if not len(points.y):
        raise FitError("no_points")
    if max(max(values.max(), -values.min()) for values in points[:2]) > MAX_MAGNITUDE:
        raise FitError("out_of_range")
    return points


def compute_sqrt_weights(
    weighting: str, x: Array, column: Array | None, fitted: Array | None
) -> Array | None:
    """Return √w for each row, or None for equal weights. An invalid weight gives 0, NaN or inf."""
    if weighting == "none":
        return None
    source = fitted if weighting.startswith("1/y") else x[:, 0] if "/x" in weighting else column
    assert source is not None
    with np.errstate(all="ignore"):
        if weighting == "weights":
            return np.sqrt(source)
        if weighting.endswith("^2"):
            return 1 / np.abs(source)
        return 1 / (source if weighting.endswith("sigma") else np.sqrt(source))


def compute_effective_sqrt_weights(sqrt_weights: Array, x_sigma: Array, slope: Array) -> Array:
    """Return the effective-variance √w, with `x_sigma` propagated through `slope` into y."""
    return sqrt_weights / np.hypot(1, sqrt_weights * x_sigma * slope)


def build_weighted_points(sample: Sample, weighting: str, fitted: Array | None = None) -> Points:
    """Return the used rows with validated weights. `fitted` has one value per used row."""
    rows = sample.get_used_rows()
    used = sample[rows]
    sqrt_weights = compute_sqrt_weights(weighting, used.x, used.weighting, fitted)
    if (
        sqrt_weights is not None
        and len(sqrt_weights)
        and not (sqrt_weights.min() > 1 / MAX_MAGNITUDE and sqrt_weights.max() < MAX_MAGNITUDE)
    ):
        if (is_valid := (sqrt_weights > 0) & (sqrt_weights < np.inf)).all():
            raise FitError("out_of_range")
        invalid_index = np.argmin(is_valid)
        row = int(np.arange(len(sample))[rows][invalid_index]) + 1
        if used.weighting is None or "/" in weighting:
            raise FitError("bad_rule_weight", row=row, rule=weighting)
        name = "σ" if weighting.endswith("sigma") else "w"
        value = used.weighting[invalid_index]
        if np.isnan(value):
            raise FitError("missing_weight", row=row, name=name)
        raise FitError("bad_weight", row=row, name=name, value=float(value))
    return Points(used.x, used.y, sqrt_weights)
