"""Summary rows are detected from their values, and data rows are not excluded."""

import statistics

import numpy as np
import pytest

import lsqgui
from tests.data.helpers import read_table
from tests.reference import FIXTURES

X, Y = [1.2, 2.5, 3.1, 4.8, 7.3, 9.9], [20.4, 41.7, 52.2, 77.1, 130.6, 158.3]
TREES = ["ash", "birch", "cedar", "elm", "fir", "hazel", "larch", "oak", "pine", "rowan", "yew"]
LABELS = {
    "letters": "abcdef",
    "numbered": [f"S{i}" for i in range(6)],
    "words": TREES,
    "ids": "123456",
}
STATISTICS = {
    "Razem": sum,
    "Среднее": statistics.mean,
    "écart-type": statistics.stdev,
    "標準誤差": lambda values: statistics.stdev(values) / 6**0.5,
    "Anzahl": len,
    "Mediana": statistics.median,
    "Varianz": statistics.variance,
}


def find_summaries(rows, header="id,x,y"):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    return read_table("\n".join(lines) + "\n").summary_rows.tolist()


def build_summary_row(label):
    return label, *(round(STATISTICS[label](values), 3) for values in (X, Y))


@pytest.mark.parametrize("style", LABELS)
@pytest.mark.parametrize("label", STATISTICS)
def test_summary_is_detected_with_any_label(style, label):
    assert find_summaries([*zip(LABELS[style], X, Y), build_summary_row(label)]) == [6]


@pytest.mark.parametrize("style", LABELS)
def test_multiple_footer_summaries_are_detected(style):
    extremes = [("Kleinster", min(X), min(Y)), ("Größter", max(X), max(Y))]
    rows = [*zip(LABELS[style], X, Y), *map(build_summary_row, STATISTICS), *extremes]
    assert find_summaries(rows) == [*range(6, 15)]


@pytest.mark.parametrize("is_above", [False, True])
def test_subtotals_and_grand_total_are_detected(is_above):
    first, second = ([*zip(TREES[part], X[part], Y[part])] for part in (slice(3), slice(3, 6)))
    rows = [*first, ("Norte", 6.8, 114.3), *second, ("Sur", 22, 366), ("País", 28.8, 480.3)]
    assert find_summaries(rows[::-1] if is_above else rows) == (
        [0, 1, 5] if is_above else [3, 7, 8]
    )


def test_recurring_subtotal_of_small_integers():
    rows = [("A", 1, 2), ("A", 2, 5), ("Soma", 3, 7), ("B", 4, 1), ("B", 2, 2), ("Soma", 6, 3)]
    assert find_summaries(rows) == [2, 5]


def test_rounded_total_with_rate_column_is_detected():
    rows = [*zip(TREES, [1204, 877, 3310, 95], [3.5, 1.2, 9.9, 4.1]), ("Yhteensä", 5487, 7.0)]
    assert find_summaries(rows) == [4]


@pytest.mark.parametrize(
    "rows",
    [
        [("a", 1, 2), ("b", 2, 4), ("c", 3, 6), ("d", 6, 12)],
        [("S1", 1.5, 2.25), ("S2", 3.5, 6.75), ("S3", 2.0, 1.5), ("S4", 7.0, 10.5)],
        [("Ann", 1, 2.54), ("Bo", 2, 5.08), ("Cy", 3, 7.62), ("Di", 6, 15.24)],
        [("Ann", 31, 170), ("Bo", 45, 182), ("Cy", 28, 165), ("Max", 39, 177)],
        [("AL", 5.0, 3), ("NY", 19.6, 7), ("OH", 11.8, 1), ("SD", 0.9, 4)],
        [("S1", 1, 2.5), ("S2", 2, 4.1), ("S3", 3, 6.6), ("repeat", 3, 6.6)],
        [("control", 0, 0), ("low", 10, 12), ("medium", 20, 25), ("high", 30, 37)],
        [("Low", 5, 0.12), ("Medium", 10, 0.25), ("High", 15, 0.37), ("Top", 30, 0.74)],
        [("Std1", 10, 101), ("Std2", 20, 199), ("Std3", 30, 300), ("QC", 20, 200)],
        [(1, 1, 2.5), (2, 2, 4.1), (3, 3, 6.6), ("blank", 0, 0.1)],
    ],
)
def test_data_row_is_not_excluded(rows):
    assert find_summaries(rows) == []
    assert len(read_table("id,x,y\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))) == 4


def test_labelled_summaries_with_stale_values_are_detected():
    assert find_summaries([*zip("abcdef", X, Y), ("Mean", 4.1, 70), ("SEM", 1, 20)]) == [6, 7]


def test_labelled_total_above_partial_list_is_detected():
    assert find_summaries([("合计", 900, 9000), *zip(TREES, X, Y)]) == [0]


def test_unlabelled_total_is_detected():
    assert find_summaries(zip([2, 3, 5, 7, 8, 25], [41, 59, 113, 138, 161, 512]), "x,y") == [5]
    assert find_summaries(zip([1, 1, 2, 4, 8, 16], [3, 3, 6, 12, 24, 48]), "x,y") == []


def test_random_labelled_rows_are_not_excluded():
    for seed in range(300):
        rng = np.random.default_rng(seed)
        numbers = rng.uniform(0, rng.choice([10, 1000]), (2, rng.integers(4, 12))).round(seed % 3)
        assert find_summaries(zip(rng.permutation(TREES), *numbers)) == [], seed


def test_summaries_are_reported_and_keep_option_includes_them(fit_json):
    path = FIXTURES / "reading/summary_rows.csv"
    assert fit_json(path)["notes"] == ["2 summary rows left out (rows 5-6)"]
    assert lsqgui.fit_file(path, summary_rows="keep").n == 6
