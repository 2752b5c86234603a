"""The search reaches the minimum that a fit started at the true parameters reaches."""

import numpy as np
import pytest

import lsqgui
from tests.benchmarks.error_rates import converges_under_absolute_loss
from tests.benchmarks.search import KINDS, reaches_minimum
from tests.reference import FIXTURES, SHARED, needs_shared


@pytest.mark.parametrize("kind", KINDS)
def test_search_reaches_the_minimum_of_scipy(kind):
    assert [seed for seed in range(2) if not reaches_minimum(kind, seed)] == []


@pytest.mark.parametrize(
    ("name", "model", "expected_rss"),
    [
        ("doublet", "gaussians:2", 406993.16665934515),
        ("crowded_peaks", "gaussians:4", 56377.29655276006),
        ("seasonal", "a*sin(w*x+p)+c+b*x+q*x^2", 73.7632715621607),
        ("irregular_sine", "sine", 1.174806249488589),
        ("chirp", "a*sin(w*x+b*x^2+p)+c", 3.308430445849958),
        ("cancelling_peaks", "gaussians:2", 43.67823768937525),
    ],
)
def test_search_reaches_the_known_minimum(name, model, expected_rss):
    result = lsqgui.fit_file(FIXTURES / f"fitting/{name}.csv", model=model)
    assert result.rss == pytest.approx(expected_rss, rel=1e-7)


@needs_shared
@pytest.mark.parametrize(
    ("name", "model", "expected_rss"),
    [("raman", "gaussians:5", 1563046.3573873122), ("xrd", "lorentzians:4", 102542.20163658372)],
)
def test_measured_spectrum_has_positive_peaks_and_the_rss_of_lmfit(name, model, expected_rss):
    result = lsqgui.fit_file(SHARED / f"reference/peaks_{name}.csv", model=model)
    assert result.rss <= expected_rss * (1 + 1e-6)
    assert (result.coefficients[np.char.startswith(result.names, "a")] > 0).all()


def test_absolute_loss_converges_on_small_dose_responses():
    assert [seed for seed in range(25) if not converges_under_absolute_loss(seed)] == []
