import time

import numpy as np


def generate_data(count, kind="even", seed=0):
    """Return x, y and σ; σ is None unless `kind` is "weighted"."""
    rng = np.random.default_rng([seed, count])
    x = np.linspace(0, 10, count) if kind == "even" else rng.uniform(0, 10, count)
    if kind == "clustered":
        x = rng.choice([0.5, 1.5, 4, 9], count) + rng.normal(0, 0.15, count)
    sigma = rng.uniform(0.1, 0.6, count) if kind == "weighted" else None
    return x, np.sin(x) + rng.normal(0, 0.3 if sigma is None else sigma, count), sigma


def measure_seconds(function, budget_seconds=0.6):
    """Return the median duration of at least three calls of `function`, after one warm-up call."""
    function()
    durations = []
    while len(durations) < 3 or (sum(durations) < budget_seconds and len(durations) < 200):
        start = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start)
    return float(np.median(durations))


def print_header(*names):
    print_row(*names)
    print("|---" * len(names) + "|")


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def format_milliseconds(value):
    return f"{1000 * value:.3g}" if value < 1 else f"{1000 * value:.0f}"


def measure_interleaved(*functions, round_count=5):
    """Return each function's median duration. Interleaving spreads machine drift over all."""
    return np.median(
        [[measure_seconds(function, 0.05) for function in functions] for _ in range(round_count)],
        axis=0,
    )
