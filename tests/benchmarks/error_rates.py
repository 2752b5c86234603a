"""Simulated rates of false significance, false warnings and wrong rankings."""

from functools import partial

import numpy as np

import lsqgui
from lsqgui.engine.expression.parse import parse_model
from lsqgui.engine.expression.tree import Program, list_parameter_names
from lsqgui.engine.models.library import LIBRARY


def evaluate_gaussian(x, height, centre, width):
    return height * np.exp(-(((x - centre) / width) ** 2) / 2)


def draw_x(rng, row_counts=(30, 60, 150)):
    row_count = rng.choice(row_counts)
    is_even = rng.random() < 0.5
    return np.linspace(0.2, 10, row_count) if is_even else np.sort(rng.uniform(0.2, 10, row_count))


def compare_models(rng, curve, null_options, alternative_options):
    x = draw_x(rng)
    y = curve(x) + rng.normal(0, 0.1, len(x))
    return lsqgui.compare_fits(
        lsqgui.fit(x, y, **null_options), lsqgui.fit(x, y, **alternative_options)
    ).p


def compare_peak_counts(rng, second_height=0.0):
    def curve(x):
        return evaluate_gaussian(x, 3, 4, 0.8) + evaluate_gaussian(x, second_height, 7.5, 0.6) + 1

    return compare_models(rng, curve, {"model": "gaussians:1"}, {"model": "gaussians:2"})


def compare_decays(rng):
    models = {"model": "exponential-decay"}, {"model": "double-decay"}
    return compare_models(rng, lambda x: 3 * np.exp(-0.5 * x) + 1, *models)


def compare_line_with_season(rng):
    return compare_models(rng, lambda x: 1 + x, {"degree": 1}, {"model": "m*x+c+a*sin(w*x+p)"})


def compare_line_with_broken_line(rng):
    return compare_models(rng, lambda x: 1 + x, {"degree": 1}, {"model": "a+b*x+c*max(x-x0,0)"})


def compare_under_relative_weights(rng):
    x = draw_x(rng)
    y = (1 + 2 * x) * (1 + rng.normal(0, 0.1, len(x)))
    return lsqgui.compare_fits(*(lsqgui.fit(x, y, degree, weights="1/y^2") for degree in (1, 2))).p


def compare_shared_rates(rng):
    x = draw_x(rng)
    y = np.outer(np.exp(-0.5 * x), [3, 5]) + rng.normal(0, 0.1, (len(x), 2))
    return lsqgui.fit(x, y, model="exponential-decay", share="k")[0].solution.sharing.p


def fit_noise(rng, **options):
    """The p of F, then those of the parameters that are 0 or have no true value."""
    x = draw_x(rng)
    result = lsqgui.fit(x, 5 + rng.normal(0, 1, len(x)), **options)
    offsets = ("c", "c0", "top", "bottom", "y0")
    return [result.f_p, *(p for name, p in zip(result.names, result.p) if name not in offsets)]


def fit_small_noise(rng, **options):
    """The p of F and that of a polynomial's last coefficient, unless it is the intercept."""
    x = draw_x(rng, (8, 15, 40))
    result = lsqgui.fit(x, 5 + rng.normal(0, 1, len(x)), **options)
    return [result.f_p, result.p[-1] if len(result.p) > 1 else np.nan]


NULL_CASES = {
    "a second peak": compare_peak_counts,
    "a second decay": compare_decays,
    "a season on a line": compare_line_with_season,
    "a break in a line": compare_line_with_broken_line,
    "a quadratic term under 1/y² weights": compare_under_relative_weights,
    "a shared rate": compare_shared_rates,
    **{
        f"{model} on noise": partial(fit_noise, model=model)
        for model in (
            *("sine", "damped-sine", "gaussian", "lorentzians:2", "exponential-decay"),
            *("4pl", "boltzmann", "broken-line", "a*exp(-exp(b-k*x))+c"),
        )
    },
    "Auto degree on noise": partial(fit_small_noise, degree="auto"),
    "Huber line on noise": partial(fit_small_noise, degree=1, loss="huber"),
    "bisquare parabola on noise": partial(fit_small_noise, degree=2, loss="bisquare"),
    "sine on noise, Huber": partial(fit_noise, model="sine", loss="huber"),
}


def measure_false_positives(case, seeds):
    """The highest rate of p < 0.05 among the p-values of a case."""
    p = np.array([NULL_CASES[case](np.random.default_rng(seed)) for seed in seeds])
    return float(np.max(np.mean(p < 0.05, axis=0)))


def draw_library_data(model, rng):
    """Parameters within 20% of the model's example, and noise of 0.5 to 2% of the range."""
    tree = parse_model(model.formula)
    x = draw_x(rng)
    true_parameters = np.array(model.example) * rng.uniform(0.8, 1.2, len(model.example))
    noiseless_y = Program([tree], list_parameter_names(tree))([x], true_parameters)[0]
    return x, noiseless_y + rng.normal(0, np.ptp(noiseless_y) * rng.choice([0.005, 0.02]), len(x))


def list_false_warnings(model, seeds):
    """The codes of each fit's warnings, on data that follow the model."""
    data = (draw_library_data(model, np.random.default_rng(seed)) for seed in seeds)
    return [[w.code for w in lsqgui.fit(x, y, model=model.name).warnings] for x, y in data]


# A true curve, with its number of parameters.
RANKING_CASES = {
    "constant": (lambda x: 3 + 0 * x, 1),
    "line": (lambda x: 1 + 0.3 * x, 2),
    "decay": (lambda x: 3 * np.exp(-0.6 * x) + 1, 3),
    "peak": (lambda x: evaluate_gaussian(x, 3, 5, 0.9) + 1, 4),
    "sigmoid": (lambda x: 1 + 3 / (1 + np.exp((5 - x) / 0.6)), 4),
}


def is_ranking_correct(case, seed):
    """Whether the top model has at most the true parameter count, and an RMS error below σ."""
    rng, (curve, parameter_count) = np.random.default_rng(seed), RANKING_CASES[case]
    x = draw_x(rng, (20, 40, 80))
    noise = rng.choice([0.05, 0.15])
    top_result = lsqgui.rank_models(x, curve(x) + rng.normal(0, noise, len(x)))[0]
    grid = np.linspace(x[0], x[-1], 1000)
    distance = np.sqrt(np.mean(np.square(top_result.predict(grid) - curve(grid))))
    return len(top_result.names) <= parameter_count and distance < noise


def converges_under_absolute_loss(seed):
    rng = np.random.default_rng(seed)
    x = np.geomspace(0.01, 100, 8 + seed % 9)
    y = 5 + 90 / (1 + (rng.uniform(0.3, 3) / x) ** rng.uniform(0.7, 2))
    return lsqgui.fit(x, y + rng.normal(0, 4, len(x)), model="4pl", loss="absolute").converged


def run(first_seed=1000):
    def list_seeds(count):
        return range(first_seed, first_seed + count)

    print("| p-value of | false positives at 0.05, in 400 draws |\n|---|---|")
    for case in NULL_CASES:
        print(f"| {case} | {measure_false_positives(case, list_seeds(400)):.1%} |", flush=True)
    p_values = [compare_peak_counts(np.random.default_rng(seed), 0.6) for seed in list_seeds(100)]
    print(f"\nA second peak of 6 noise SD found: {np.mean(np.less(p_values, 0.05)):.0%}")
    rates = {
        model.name: float(np.mean([*map(bool, list_false_warnings(model, list_seeds(200)))]))
        for model in LIBRARY
    }
    print("False warnings in 200 draws:", dict(sorted(rates.items(), key=lambda item: -item[1])))
    success_counts = {
        case: sum(is_ranking_correct(case, seed) for seed in list_seeds(40))
        for case in RANKING_CASES
    }
    print(
        "Good winners in 40 rankings:", {case: int(count) for case, count in success_counts.items()}
    )
    converged = sum(map(converges_under_absolute_loss, list_seeds(300)))
    print(f"Small 4PL fits that converge under absolute loss: {converged} of 300")
