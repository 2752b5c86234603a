"""Cells whose interpretation depends on their column."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lsqgui import FitError
from lsqgui.data.timescale import UNITS
from tests.data.helpers import get_values, list_labels, read_table


def read_column(cells, name="y", **options):
    rows = "".join(f"{index};{cell}\n" for index, cell in enumerate(cells.split("|")))
    return read_table(f"x;{name}\n{rows}", **options).columns[1]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("870|950|1.020|1.135", [870, 950, 1020, 1135]),
        ("500|1.000|2.000|4.000", [500, 1000, 2000, 4000]),
        ("1|10|100|1,000|10,000", [1, 10, 100, 1000, 10000]),
        ("750|1,250|2,125", [750, 1250, 2125]),
        ("1.950|2.020|3|3.500", [1.95, 2.02, 3, 3.5]),
        ("500|125|15.625|1.953", [500, 125, 15.625, 1.953]),
        ("1500|1,250|2,125", [1500, 1.25, 2.125]),
        ("1.2×10^3|4 x 10^-2|3·10⁻³|10^4|2,5*10**2", [1200, 0.04, 0.003, 1e4, 250]),
        ("1.5-|2|3.25-", [-1.5, 2, -3.25]),
        ("1:10|1:160|1:1,000|1:2", [0.1, 1 / 160, 0.001, 0.5]),
        ("5‰|1.2%|0", [5, 12, 0]),
        ("2019年|2020年|2022年", [2019, 2020, 2022]),
        ("2009-10|2010-11|2011-12|2012-13|2013/2014", [2009, 2010, 2011, 2012, 2013]),
        ("1/2|1/4|1/16", [0.5, 0.25, 0.0625]),
        ("5.9|4.8 b|6.2*|5 (p)", [5.9, 4.8, 6.2, 5]),
        ("200|500|2k", [200, 500, np.nan]),
        ("2×12^3|1|2", [np.nan, 1, 2]),
    ],
)
def test_number_formats_are_parsed(cells, expected):
    assert_allclose(read_column(cells).values, expected, rtol=1e-15)


def test_thousands_points_are_detected_late_in_long_file():
    values = np.random.default_rng(0).integers(500, 3000, 40_000)
    values[:20_000] = 500 + values[:20_000] // 7
    assert read_column("|".join(f"{v:,}".replace(",", ".") for v in values)).values.tolist() == [
        *values
    ]


@pytest.mark.parametrize(
    ("cells", "option", "value", "expected_last"),
    [
        ("1,950|2,020|3|3,500", "decimal", "comma", 3.5),
        ("950|1.021|870|1.135", "decimal", "comma", 1135),
        ("00:00|10:00|30:30", "colon_format", "mm:ss", 30.5),
        ("1:10|1:20|1:40", "colon_format", "ratio", 0.025),
        ("Nov-22|Nov-23|Nov-24", "date_order", "ymd", 731),
        ("Dec-30|Dec-31|Jan-01", "date_order", "mdy", 366),
    ],
)
def test_ambiguous_column_error_names_option(cells, option, value, expected_last):
    with pytest.raises(FitError, match=f"--{option.replace('_', '-')} {value}"):
        read_column(cells)
    assert read_column(cells, **{option: value}).values[-1] == expected_last


@pytest.mark.parametrize(
    ("name", "cells", "seconds"),
    [
        ("t (mm:ss)", "00:30|01:00|10:45", [0, 30, 615]),
        ("Time (min)", "0:30|1:00|10:45", [0, 30, 615]),
        ("t (hh:mm)", "00:30|01:00|36:45", [0, 1800, 130500]),
        ("t", "08:30|09:00|10:45", [0, 1800, 8100]),
        ("t", "59:00|59:30|1:00:10", [0, 30, 70]),
        ("t", "-0:30:00|1:00:00|10000:00:00", [0, 5400, 36001800]),
        ("t", "0 days 06:00:00|1 days 06:00:00|PT31H00M00S", [0, 86400, 90000]),
        ("t", "Nov-24|Dec-24|Jan-25", [0, 30 * 86400, 61 * 86400]),
    ],
)
def test_time_formats_are_parsed(name, cells, seconds):
    column = read_column(cells, name)
    assert_allclose(column.values * UNITS[column.time.unit], seconds, rtol=1e-13)


def test_typed_time_uses_column_colon_format(table, fit_json):
    path = table(**{"t (mm:ss)": ["00:00", "10:00", "20:00"], "y": [0, 1, 2]})
    assert fit_json(path, "--predict", "15:00")["predictions"][0]["y"] == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("cells", "labels", "expected"),
    [
        (("2.1 ± 0.1", "3.9+/-0.25"), ["y", "y ±"], [[2.1, 0.1], [3.9, 0.25]]),
        (("2,1 ± 0,1 mA", "(4 ± 1) mA"), ["y (mA)", "y ± (mA)"], [[2.1, 0.1], [4, 1]]),
        (("(-3dB,-45°)", "(-6.5dB,-63°)"), ["y (dB)", "y 2 (°)"], [[-3, -45], [-6.5, -63]]),
    ],
)
def test_pair_splits_into_two_columns_and_preserves_indices(cells, labels, expected):
    table = read_table(f"x\ty\tz\n1\t{cells[0]}\t7\n2\t{cells[1]}\t8\n")
    assert list_labels(table) == ["x", labels[0], "z", labels[1]]
    assert get_values(table)[:, [1, 3]].tolist() == expected


def test_mixed_currencies_are_reported(run, table):
    with pytest.raises(FitError, match="“y” mixes units"):
        read_column("$3|€4|$5")
    path = table(x=[1, 2, 4], price=["$3", "€4", "$5"], y=[2, 3, 7])
    assert "“price” could not be read" in run("fit", path)[1]
    status, _, messages = run("fit", path, "-y", "price")
    assert status == 1 and "“price” could not be read" in messages


def test_row_number_fallback_reports_unparsed_column(fit_json, table):
    record = fit_json(table(band=["1-2", "2-5", "5-9"], y=[2, 3, 7]))
    assert record["x"] == ["row"] and "“band” could not be read" in record["notes"][0]


@pytest.mark.parametrize("padding_rows", [0, 60_000])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "cp1252") for text in ("Müller", "d (Å)", "T (°C)", "Größe", "año", "µm")),
        *((text, "cp1250") for text in ("Obciążenie", "Napětí", "Hőmérséklet")),
        *((text, "gb18030") for text in ("浓度", "电流/mA", "温度(℃)")),
        ("Температура", "cp1251"),
        ("データ", "cp932"),
        ("Müller", "utf-8"),
    ],
)
def test_encoding_is_detected_at_any_offset(text, encoding, padding_rows):
    content = "x,y,note\n" + "1,2.5,ok\n" * padding_rows + f"2,3,{text}\n3,5,ok\n"
    assert read_table(content, encoding).columns[2].get_cell_text(padding_rows) == text


def test_thousands_points_of_one_column_apply_to_the_table():
    table = read_table("x;a;b\n1;870;1.410\n2;950;1.395\n3;1.020;1.380\n4;1.135;1.362\n")
    expected = [[1, 870, 1410], [2, 950, 1395], [3, 1020, 1380], [4, 1135, 1362]]
    assert get_values(table).tolist() == expected
