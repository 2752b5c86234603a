"""How often the search reaches the minimum that scipy finds from the true parameters."""

import time
import warnings

import numpy as np
from scipy import special
from scipy.optimize import least_squares

import lsqgui


def sum_gaussians(x, *p):
    peaks = np.reshape(p[:-2], (-1, 3))
    return sum(a * np.exp(-(((x - mu) / s) ** 2) / 2) for a, mu, s in peaks) + p[-2] + p[-1] * x


def sum_lorentzians(x, *p):
    peaks = np.reshape(p[:-2], (-1, 3))
    return sum(a / (1 + ((x - mu) / g) ** 2) for a, mu, g in peaks) + p[-2] + p[-1] * x


def evaluate_sine(x, a, omega, phi, c):
    return a * np.sin(omega * x + phi) + c


def draw_phase(rng):
    return rng.uniform(-np.pi, np.pi)


# Each of these returns (model, its function, x, true parameters, the noise's standard deviation).


def draw_doublet(rng):
    x = np.arange(4096.0)
    width = rng.uniform(1.5, 5)
    first = rng.uniform(200, 3800)
    second = first + width * rng.uniform(3, 6)
    true_parameters = [
        rng.uniform(200, 600),
        first,
        width,
        rng.uniform(100, 400),
        second,
        width,
        100,
        0,
    ]
    return "gaussians:2", sum_gaussians, x, true_parameters, 10


def draw_irregular_sine(rng):
    x = np.sort(rng.uniform(0, 100, rng.integers(30, 120)))
    omega = np.pi / np.median(np.diff(x)) * np.exp(rng.uniform(np.log(0.1), np.log(8)))
    return "sine", evaluate_sine, x, [1, omega, draw_phase(rng), 12], rng.uniform(0.05, 0.3)


def draw_nightly_sine(rng):
    """Clusters of observations, nearly a whole day apart."""
    nights = rng.choice(200, 25, replace=False)
    x = np.sort(np.repeat(nights, 3) + rng.uniform(0, 0.25, 75)) + 2_460_000
    omega = 2 * np.pi / rng.uniform(0.3, 20)

    def evaluate_model(x, a, omega, phi, c):
        return evaluate_sine(x - 2_460_000, a, omega, phi, c)

    return "sine", evaluate_model, x, [1, omega, draw_phase(rng), 12], 0.15


def draw_season(rng):
    x = np.arange(12 * rng.integers(10, 60)) / 12

    def evaluate_model(x, a, w, p, c, b, q):
        return evaluate_sine(x, a, w, p, c) + b * x + q * x * x

    true_parameters = [
        rng.uniform(1, 4),
        2 * np.pi,
        draw_phase(rng),
        350,
        1.5,
        rng.uniform(0.005, 0.05),
    ]
    return "a*sin(w*x+p)+c+b*x+q*x^2", evaluate_model, x, true_parameters, 0.4


def draw_season_on_growth(rng):
    x = np.arange(12 * rng.integers(10, 30)) / 12 + 1990

    def evaluate_model(x, a, w, p, b, k):
        return evaluate_sine(x - 1990, a, w, p, 0) + b * np.exp(k * (x - 1990))

    true_parameters = [rng.uniform(1, 4), 2 * np.pi, draw_phase(rng), 100, rng.uniform(0.02, 0.1)]
    return "a*sin(w*x+p)+b*exp(k*x)", evaluate_model, x, true_parameters, 0.5


def draw_chirp(rng):
    x = np.linspace(0, 10, rng.choice([300, 400, 1000]))

    def evaluate_model(x, a, w, b, p, c):
        return a * np.sin(w * x + b * x * x + p) + c

    true_parameters = [1, rng.uniform(1, 10), rng.uniform(0.2, 2.5), draw_phase(rng), 0.5]
    return "a*sin(w*x+b*x^2+p)+c", evaluate_model, x, true_parameters, rng.uniform(0.05, 0.3)


def draw_peaks(rng, count, fwhm_factor):
    widths = rng.uniform(12, 20, count) * 2.355 / fwhm_factor
    centres = rng.uniform(200, 400) + np.cumsum(rng.uniform(45, 85, count))
    return [*np.ravel([rng.uniform(250, 550, count), centres, widths], "F"), 300, -0.2]


def draw_crowded_peaks(rng):
    count = rng.integers(3, 7)
    x = np.linspace(100, 1000, rng.choice([300, 900]))
    return f"gaussians:{count}", sum_gaussians, x, draw_peaks(rng, count, 2.355), 10


def draw_crowded_lorentzians(rng):
    x = np.linspace(100, 1000, 600)
    return "lorentzians:4", sum_lorentzians, x, draw_peaks(rng, 4, 2), 10


def draw_weak_line(rng):
    """A narrow, weak line beside a broad, strong one."""
    x = np.arange(8192.0)
    strong = [5000, rng.uniform(2000, 6000), rng.uniform(100, 400)]
    weak = [rng.uniform(100, 200), rng.uniform(200, 8000), rng.uniform(2, 5)]
    return "gaussians:2", sum_gaussians, x, [*strong, *weak, 100, 0], 10


def draw_peak_and_dip(rng):
    x = np.linspace(0, 100, 200)
    true_parameters = [
        5,
        rng.uniform(15, 40),
        3,
        -rng.uniform(2, 6),
        rng.uniform(60, 85),
        4,
        10,
        0.01,
    ]
    return "gaussians:2", sum_gaussians, x, true_parameters, 0.2


def draw_two_tones(rng):
    x = np.linspace(0, 50, 400)

    def evaluate_model(x, a, w, p, b, v, q):
        return evaluate_sine(x, a, w, p, 0) + evaluate_sine(x, b, v, q, 0)

    true_parameters = [
        3,
        rng.uniform(0.5, 5),
        draw_phase(rng),
        0.6,
        rng.uniform(6, 20),
        draw_phase(rng),
    ]
    return "a*sin(w*x+p)+b*sin(v*x+q)", evaluate_model, x, true_parameters, 0.3


def draw_ring_down(rng):
    x = np.linspace(0, 1, 5000)

    def evaluate_model(x, a, k, omega, phi, c):
        return np.exp(-k * x) * evaluate_sine(x, a, omega, phi, 0) + c

    true_parameters = [1, rng.uniform(5, 60), rng.uniform(300, 3000), draw_phase(rng), 0.1]
    return "damped-sine", evaluate_model, x, true_parameters, 0.03


def draw_bessel(rng):
    x = np.linspace(0, 20, 150)
    true_parameters = [2, rng.uniform(0.3, 5), 1]
    return "a*j0(k*x)+c", lambda x, a, k, c: a * special.j0(k * x) + c, x, true_parameters, 0.05


def draw_diffraction(rng):
    x = np.linspace(-10, 10, 300)

    def evaluate_model(x, a, k, x0):
        return a * np.sinc(k * (x - x0)) ** 2

    true_parameters = [5, rng.uniform(0.2, 1.5), rng.uniform(-4, 4)]
    return "a*sinc(k*(x-x0))^2", evaluate_model, x, true_parameters, 0.05


def draw_double_decay_on_years(rng):
    x = np.linspace(1990, 2020, 120)

    def evaluate_model(x, a, k, b, q, c):
        return a * np.exp(-k * (x - 1990)) + b * np.exp(-q * (x - 1990)) + c

    true_parameters = [50, rng.uniform(0.05, 0.2), 80, rng.uniform(0.8, 3), 5]
    return "double-decay", evaluate_model, x, true_parameters, 0.5


KINDS = {
    "doublet in 4,096 channels": draw_doublet,
    "irregularly sampled sine": draw_irregular_sine,
    "season on a parabola": draw_season,
    "chirp": draw_chirp,
    "3 to 6 crowded Gaussians": draw_crowded_peaks,
    "4 crowded Lorentzians": draw_crowded_lorentzians,
    "weak line beside a strong one": draw_weak_line,
    "peak and dip": draw_peak_and_dip,
    "nightly sine on Julian dates": draw_nightly_sine,
    "season on growth, on years": draw_season_on_growth,
    "two tones": draw_two_tones,
    "ring-down": draw_ring_down,
    "Bessel function": draw_bessel,
    "diffraction pattern": draw_diffraction,
    "double decay on years": draw_double_decay_on_years,
}


def reaches_minimum(kind, seed):
    rng = np.random.default_rng(seed)
    model, evaluate_model, x, true_parameters, noise = KINDS[kind](rng)
    y = evaluate_model(x, *true_parameters) + rng.normal(0, noise, len(x))
    with warnings.catch_warnings(action="ignore"):
        reference = least_squares(
            lambda p: evaluate_model(x, *p) - y, true_parameters, x_scale="jac"
        )
    return lsqgui.fit(x, y, model=model).rss <= 2 * reference.cost * (1 + 1e-5)


def run(draws=100, first_seed=1000):
    print("| kind | reached | mean time, ms |\n|---|---|---|")
    for kind in KINDS:
        start = time.perf_counter()
        success_count = sum(reaches_minimum(kind, first_seed + seed) for seed in range(draws))
        milliseconds = 1000 * (time.perf_counter() - start) / draws
        print(f"| {kind} | {success_count} of {draws} | {milliseconds:.0f} |", flush=True)
