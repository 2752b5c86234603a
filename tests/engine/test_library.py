"""Library models and their derived quantities, tested against independent definitions."""

import numpy as np
import pandas as pd
import pytest
from scipy import constants, integrate, optimize, special, stats

import lsqgui
from lsqgui.engine.models.library import LIBRARY, find_model
from tests.reference import FIXTURES


def evaluate_gaussian(x, a, mu, sigma):
    return a * stats.norm.pdf(x, mu, sigma) / stats.norm.pdf(mu, mu, sigma)


def evaluate_lorentzian(x, a, mu, gamma):
    return a * stats.cauchy.pdf(x, mu, gamma) / stats.cauchy.pdf(mu, mu, gamma)


def evaluate_pseudo_voigt(x, a, eta, mu, w, c):
    sigma = w / 2 / np.sqrt(np.log(4))
    return (
        evaluate_lorentzian(x, a * eta, mu, w / 2)
        + evaluate_gaussian(x, a * (1 - eta), mu, sigma)
        + c
    )


def define_two_peaks(shape):
    return lambda x, *p: shape(x, *p[:3]) + shape(x, *p[3:6]) + p[6] + p[7] * x


# Parameters are ordered by first occurrence in the library's formula.
DEFINITIONS = {
    "exponential-growth": lambda x, a, k: a * np.e ** (k * x),
    "exponential-decay": lambda x, a, k, c: c + a * stats.expon.sf(k * x),
    "exponential-saturation": lambda x, a, k: a * stats.expon.cdf(k * x),
    "double-decay": lambda x, a1, k1, a2, k2, c: a1 / np.exp(k1 * x) + a2 / np.exp(k2 * x) + c,
    "stretched-exponential": lambda x, a, tau, beta: a * stats.weibull_min.sf(x, beta, 0, tau),
    "rise-and-decay": lambda x, a, k1, k2: a / np.exp(k1 * x) - a / np.exp(k2 * x),
    "power": lambda x, a, b: a * np.exp(b * np.log(x)),
    "power-offset": lambda x, a, b, c: c + a * np.exp(b * np.log(x)),
    "logarithm": lambda x, a, b: np.log(x**a) + b,
    "reciprocal": lambda x, a, b: (a + b * x) / x,
    "rational": lambda x, a, b, c: np.polyval([b, a], x) / np.polyval([c, 1], x),
    "rational-quadratic": lambda x, *p: np.polyval(p[2::-1], x) / np.polyval([p[4], p[3], 1], x),
    "gaussian": lambda x, a, mu, sigma, c: evaluate_gaussian(x, a, mu, sigma) + c,
    "lorentzian": lambda x, a, mu, gamma, c: evaluate_lorentzian(x, a, mu, gamma) + c,
    "pseudo-voigt": evaluate_pseudo_voigt,
    "log-normal": lambda x, a, mu, sigma: evaluate_gaussian(np.log(x), a, np.log(mu), sigma),
    "gaussians:2": define_two_peaks(evaluate_gaussian),
    "lorentzians:2": define_two_peaks(evaluate_lorentzian),
    "sine": lambda x, a, omega, phi, c: np.imag(a * np.exp(1j * (omega * x + phi))) + c,
    "damped-sine": lambda x, a, k, omega, phi, c: (
        np.imag(a * np.exp((1j * omega - k) * x + 1j * phi)) + c
    ),
    "logistic": lambda x, a, k, x0: a * special.expit(k * (x - x0)),
    "boltzmann": lambda x, low, high, x0, w: low + (high - low) * stats.logistic.cdf(x, x0, w),
    "gompertz": lambda x, a, k, x0: a * stats.gumbel_r.cdf(x, x0, 1 / k),
    "weibull": lambda x, a, scale, shape: a * stats.weibull_min.cdf(x, shape, 0, scale),
    "error-function": lambda x, a, x0, w, c: a * (2 * stats.norm.cdf(x, x0, w / 2**0.5) - 1) + c,
    "4pl": lambda x, low, high, ec50, hill: low + (high - low) * stats.fisk.cdf(x, hill, 0, ec50),
    "4pl-log": lambda x, low, high, logec50, hill: (
        low + (high - low) * stats.fisk.cdf(10.0**x, hill, 0, 10.0**logec50)
    ),
    "5pl": lambda x, low, high, c, hill, s: low + (high - low) * stats.burr.cdf(x, hill, s, 0, c),
    "5pl-mirrored": lambda x, high, low, c, hill, s: (
        low + (high - low) * stats.burr12.cdf(x, hill, s, 0, c)
    ),
    "hill": lambda x, vmax, k, n: vmax * x**n / (k**n + x**n),
    "michaelis-menten": lambda x, vmax, km: 1 / (km / vmax / x + 1 / vmax),
    "substrate-inhibition": lambda x, vmax, km, ki: vmax / (1 + km / x + x / ki),
    "arrhenius": lambda x, a, ea: a * np.exp(-ea / constants.R / x),
    "broken-line": lambda x, y0, x0, m1, m2: y0 + m1 * (x - x0) + (m2 - m1) * (x - x0).clip(0),
}
X = np.linspace(0.2, 10, 80)


def find_root(function, level, low=1e-9, high=100):
    return optimize.brentq(lambda x: function(x) - level, low, high, xtol=1e-14)


def build_derivative(function):
    return lambda x: (function(x + 1e-5) - function(x - 1e-5)) / 2e-5


def locate_maximum(function):
    start = X[function(X).argmax()]
    return find_root(build_derivative(function), 0, start - 0.15, start + 0.15)


def measure_peak(function, suffix="", low=-np.inf):
    """The FWHM and area of a peak without a baseline."""
    mode = locate_maximum(function)
    left, right = (find_root(function, function(mode) / 2, mode, end) for end in (1e-9, 100))
    area = sum(integrate.quad(function, *ends)[0] for ends in ((low, mode), (mode, np.inf)))
    return {"FWHM" + suffix: right - left, "area" + suffix: area}


def measure_decay(function):
    start = function(0)
    return {
        "half-life": find_root(function, start / 2),
        "time constant": find_root(function, start / np.e),
    }


def measure_wave(omega):
    period = find_root(lambda x: np.sin(omega * x), 0, 1.5 * np.pi / omega, 2.5 * np.pi / omega)
    return {"period": period, "frequency": 1 / period}


def measure_quantities(name, p):
    """Compute each derived quantity of model `name` numerically from its definition."""

    def evaluate_curve(x):
        return DEFINITIONS[name](x, *p)

    def measure_half_life(rate):
        return find_root(lambda x: np.exp(-rate * x), 0.5)

    match name:
        case "exponential-growth":
            return {"doubling time": find_root(evaluate_curve, 2 * evaluate_curve(0))}
        case "exponential-decay" | "exponential-saturation":
            return measure_decay(lambda x: evaluate_curve(x) - evaluate_curve(1e3))
        case "double-decay":
            return {"half-life 1": measure_half_life(p[1]), "half-life 2": measure_half_life(p[3])}
        case "stretched-exponential":
            return {"half-life": find_root(evaluate_curve, evaluate_curve(0) / 2)}
        case "rise-and-decay":
            return {
                "peak time": locate_maximum(evaluate_curve),
                "area": integrate.quad(evaluate_curve, 0, 200)[0],
            }
        case "gaussian" | "lorentzian" | "pseudo-voigt":
            return measure_peak(lambda x: DEFINITIONS[name](x, *p[:-1], 0))
        case "log-normal":
            return measure_peak(evaluate_curve, low=0)
        case "gaussians:2" | "lorentzians:2":
            shape = evaluate_gaussian if name == "gaussians:2" else evaluate_lorentzian
            first = measure_peak(lambda x: shape(x, *p[:3]), " 1")
            return first | measure_peak(lambda x: shape(x, *p[3:6]), " 2")
        case "sine":
            return measure_wave(p[1])
        case "damped-sine":
            wave = measure_wave(p[2])
            energy_ratio = np.exp(-p[1] * wave["period"]) ** 2  # over one cycle
            quality = -2 * np.pi / np.log(energy_ratio)
            return wave | {"half-life": measure_half_life(p[1]), "quality factor": quality}
        case "logistic" | "gompertz":
            return {
                "steepest slope": build_derivative(evaluate_curve)(
                    np.linspace(0, 10, 100_001)
                ).max()
            }
        case "weibull":
            return {"median": find_root(evaluate_curve, p[0] / 2)}
        case "4pl" | "5pl" | "5pl-mirrored":
            return {"EC50": find_root(evaluate_curve, (p[0] + p[1]) / 2)}
        case "4pl-log":
            return {"EC50": 10 ** find_root(evaluate_curve, (p[0] + p[1]) / 2)}
        case "hill":
            return {"EC50": find_root(evaluate_curve, p[0] / 2)}
        case "michaelis-menten":
            return {"initial slope": evaluate_curve(1e-12) / 1e-12}
        case "substrate-inhibition":
            return {"optimum": locate_maximum(evaluate_curve)}
    return {}


def fit_with_x_name(x, y, name="x", **options):
    return lsqgui.fit(pd.Series(x, name=name), y, **options)


@pytest.mark.parametrize("name", [model.name for model in LIBRARY])
def test_model_and_derived_quantities_match_their_definitions(name):
    true_parameters = np.multiply(find_model(name).example, 1.07)  # no parameter is 1
    y = DEFINITIONS[name](X, *true_parameters)
    result = fit_with_x_name(X, y, "T (K)", model=name)
    assert result.coefficients == pytest.approx(true_parameters, rel=1e-6)
    values = {label: estimate.value for label, estimate in result.derived.items()}
    assert values == pytest.approx(measure_quantities(name, true_parameters), rel=1e-6)


@pytest.mark.parametrize("name", ["gaussian", "pseudo-voigt", "damped-sine", "rise-and-decay"])
def test_derived_errors_match_numerical_propagation(name):
    true_parameters = find_model(name).example
    y = DEFINITIONS[name](X, *true_parameters) + np.random.default_rng(1).normal(0, 0.02, len(X))
    values, covariance = optimize.curve_fit(DEFINITIONS[name], X, y, true_parameters)
    differences = [
        [measure_quantities(name, values + sign * step) for sign in (1, -1)]
        for step in np.linalg.cholesky(covariance).T / 10
    ]
    for label, estimate in lsqgui.fit(X, y, model=name).derived.items():
        expected = 5 * np.linalg.norm([above[label] - below[label] for above, below in differences])
        assert estimate.stderr == pytest.approx(expected, rel=1e-3), label


def test_ec50_interval_is_that_of_a_fit_in_log_dose():
    x, log_form = np.geomspace(0.01, 100, 12), DEFINITIONS["4pl-log"]
    y = log_form(np.log10(x), 5, 95, 0.2, 1.1) + np.random.default_rng(2).normal(0, 6, 12)
    values, covariance = optimize.curve_fit(log_form, np.log10(x), y, (5, 95, 0.2, 1.1))
    expected = 10 ** np.array(stats.t.interval(0.95, 8, values[2], covariance[2, 2] ** 0.5))
    assert lsqgui.fit(x, y, model="4pl").derived["EC50"].ci == pytest.approx(expected, rel=1e-3)


def get_values(result):
    return dict(zip(result.names, result.coefficients))


def add_noise(y, sigma, seed=0):
    return y + np.random.default_rng(seed).normal(0, sigma, len(y))


@pytest.mark.parametrize("seed", range(4))
def test_peaks_on_noise_are_in_range_and_wider_than_the_sampling(seed):
    values = get_values(lsqgui.fit(X, add_noise(0 * X, 1, seed), model="gaussians:2"))
    for index in "12":
        assert X[0] <= values["mu" + index] <= X[-1]
        assert 2.355 * values["sigma" + index] >= X[1] - X[0]
        assert abs(values["a" + index]) < 20


def test_pseudo_voigt_fraction_is_bounded_unless_the_user_bounds_it():
    y = add_noise(3 * np.exp(-(np.abs((X - 5) / 1.5) ** 3)), 0.01)  # flatter than a Gaussian
    assert get_values(lsqgui.fit(X, y, model="pseudo-voigt"))["eta"] == 0
    assert get_values(lsqgui.fit(X, y, model="pseudo-voigt", bound={"eta": (-5, 5)}))["eta"] < -0.1


def test_user_bound_allows_a_centre_outside_the_range():
    y = evaluate_gaussian(X, 3, 11, 2)
    assert get_values(lsqgui.fit(X, y, model="gaussian"))["mu"] <= 10
    result = lsqgui.fit(X, y, model="gaussian", bound={"mu": (0, 20)})
    assert get_values(result)["mu"] == pytest.approx(11)


def test_negative_peaks_are_fitted():
    true_parameters = -2, 3, 0.4, -1, 7, 0.5, 5, 0.1
    y = add_noise(DEFINITIONS["gaussians:2"](X, *true_parameters), 0.01)
    assert lsqgui.fit(X, y, model="gaussians:2").coefficients == pytest.approx(
        true_parameters, rel=0.03
    )


@pytest.mark.parametrize(
    ("name", "slope"), [("4pl", "hill"), ("4pl-log", "hill"), ("5pl", "hill"), ("boltzmann", "w")]
)
def test_falling_sigmoid_has_top_above_bottom_and_a_negative_slope(name, slope):
    y = add_noise(10 + 80 / (1 + (X / 4) ** 5), 0.5)
    values = get_values(lsqgui.fit(X, y, model=name))
    assert values["top"] > values["bottom"] + 70
    assert values[slope] < 0


def test_log_dose_error_suggests_log_model():
    path = FIXTURES / "fitting/log_dose.csv"
    with pytest.raises(lsqgui.FitError, match="4pl-log"):
        lsqgui.fit_file(path, model="4pl")
    assert get_values(lsqgui.fit_file(path, model="4pl-log"))["hill"] == pytest.approx(-1.1, 0.05)


def test_arrhenius_converts_labelled_units_and_rejects_unlabelled_celsius():
    celsius = np.linspace(20, 90, 8)
    y = DEFINITIONS["arrhenius"](celsius + 273.15, 1e9, 60_000)
    for x, name in ((celsius, "T (°C)"), (celsius * 1.8 + 32, "T (°F)"), (celsius + 273.15, "T")):
        result = fit_with_x_name(x, y, name, model="arrhenius")
        assert result.coefficients == pytest.approx([1e9, 60_000], rel=1e-6)
    for name, model in (("T", "arrhenius"), ("T (°C)", "A*exp(-E/x)")):
        with pytest.raises(lsqgui.FitError, match=r"273\.15"):
            fit_with_x_name(celsius, y, name, model=model)


def test_negated_rate_swaps_half_life_and_doubling_time():
    growth = lsqgui.fit(X, 2 ** (X / 4) + 1, model="exponential-decay").derived
    assert "half-life" not in growth and growth["doubling time"].value == pytest.approx(4)
    decay = lsqgui.fit(X, 2 ** (-X / 4), model="exponential-growth").derived
    assert list(decay) == ["half-life"] and decay["half-life"].value == pytest.approx(4)


def test_half_life_is_unbounded_when_the_rate_could_be_zero(fit_json, run):
    arguments = FIXTURES / "fitting/ranked_line.csv", "--model", "exponential-decay"
    record = fit_json(*arguments)
    low_rate, high_rate = record["parameters"][1]["ci"]
    assert low_rate < 0
    assert record["derived"][0]["ci"] == [pytest.approx(np.log(2) / high_rate), None]
    assert "∞" in run("fit", *arguments)[1]
