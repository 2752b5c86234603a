"""Propagation of a column's σ to a computed column."""

import numpy as np
import pytest

import lsqgui
from tests.reference import FIXTURES

PATH = FIXTURES / "fitting/rate_constants.csv"
CELSIUS, K, SIGMA = np.loadtxt(PATH, delimiter=",", skiprows=1, encoding="utf-8").T
INVERSE = ("--compute", "u = 1/(T+273.15)", "-x", "u")


@pytest.mark.parametrize(
    ("computed", "y", "sigma"),
    [
        (["g = ln(k)"], np.log(K), SIGMA / K),
        (["g = 1/k"], 1 / K, SIGMA / K**2),
        (["h = 60*k", "g = log10(h)"], np.log10(60 * K), SIGMA / K / np.log(10)),
    ],
)
def test_sigma_is_propagated_to_first_order(fit_json, computed, y, sigma):
    options = [argument for text in computed for argument in ("--compute", text)]
    record = fit_json(PATH, *INVERSE, *options, "-y", "g", "--sigma", "dk")
    values, covariance = np.polyfit(1 / (CELSIUS + 273.15), y, 1, w=1 / sigma, cov="unscaled")
    slope = record["parameters"][1]
    assert (slope["value"], slope["stderr"]) == pytest.approx((values[0], covariance[0, 0] ** 0.5))
    assert any("propagated" in line for line in record["conventions"])


def test_project_preserves_propagated_sigma(run, tmp_path):
    options = ("--compute", "g = ln(k)", "-y", "g", "--sigma", "dk", "-o", tmp_path / "a.lsq")
    assert run("fit", PATH, *INVERSE, *options)[0] == 0
    result = lsqgui.fit_file(tmp_path / "a.lsq")
    assert (result.coefficients[1], result.stderr[1]) == pytest.approx((-7724, 82), abs=1)


def test_computed_sigma_is_not_propagated_again(fit_json):
    options = ("--compute", "g = ln(k)", "--compute", "s = dk/k", "-y", "g", "--sigma", "s")
    record = fit_json(PATH, *INVERSE, *options)
    assert record["parameters"][1]["stderr"] == pytest.approx(82, abs=1)
