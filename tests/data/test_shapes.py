"""Table detection: orientation, headers, sections and non-tabular formats."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from lsqgui import FitError
from lsqgui.data.defaults import choose_default_columns
from lsqgui.data.timescale import UNITS
from tests.data.helpers import get_values, list_labels, read_table
from tests.reference import FIXTURES

CASES = json.loads((FIXTURES / "reading/expected.json").read_text("utf-8"))
EXPECTED_ERRORS = {"interleaved_values.vms": "interleave", "comma_three_decimals.csv": "--decimal"}


@pytest.mark.parametrize("name", sorted(CASES.keys() - EXPECTED_ERRORS.keys()))
def test_fixture_matches_expected_fit(name, fit_json):
    case = CASES[name]
    path = FIXTURES / "reading" / name
    record = fit_json(path, *case["options"])
    assert record["n"] == case["n"]
    if "slope" in case:
        coefficients = [item["value"] for item in record["parameters"]]
        assert_allclose(coefficients, [case["intercept"], case["slope"]], rtol=1e-9)
    else:
        column = read_table(path.read_bytes()).columns[0]
        assert np.ptp(column.values) * UNITS[column.time.unit] == case["x_span_seconds"]
    assert "S31" not in record["y"]


@pytest.mark.parametrize("name", EXPECTED_ERRORS)
def test_fixture_is_rejected_with_expected_error(name, run):
    status, _, messages = run("fit", FIXTURES / "reading" / name)
    assert status == 1 and EXPECTED_ERRORS[name] in messages


FEATURES = ["title", "units", "groups", "labels", "summary", "comment", "sideways", "pad"]
BODY = "a,1,5,2,7\nb,3,1,4,1\nc,9,2,6,5\nd,3,5,8,9\ne,7,9,3,2\n"


@pytest.mark.parametrize(
    ("header", "x"),
    [
        ("item,2019,2020,2021,2023", [2019, 2020, 2021, 2023]),
        (",FY2022,FY2021,FY2020,FY2019", [2022, 2021, 2020, 2019]),
        ("item,2019 [YR2019],2020 [YR2020],2021 [YR2021],2022 (p)", [2019, 2020, 2021, 2022]),
        ("item,2020Q1,2020Q2,2020Q3,2020Q4", [0, 91, 182, 274]),
        ("well,0 s,30 s,60 s,500 s", [0, 30, 60, 500]),
        ("A title\n\ndose,1,2,4,8", [1, 2, 4, 8]),
    ],
)
def test_numeric_header_row_becomes_x(header, x):
    table = read_table(f"{header}\n{BODY}")
    assert list_labels(table)[1:] == [*"abcde"]
    assert get_values(table)[:, :2].T.tolist() == [x, [1, 5, 2, 7]]


@pytest.mark.parametrize("header", ["id,rep1,rep2,rep3,rep4", "id,Day 1,Day 2,Day 3,Day 4"])
def test_named_columns_are_not_transposed(header):
    assert list_labels(read_table(f"{header}\n{BODY}")) == header.split(",")


def test_label_columns_provide_names_and_units():
    rows = ["Aruba,ABW,GDP,%,1,2,4", "Aruba,ABW,Jobs,%,2,3,3", "", "Chad,TCD,GDP,%,5,,1"]
    table = read_table("\n".join(["country,code,series,unit,1990,1991,1992", *rows]))
    assert list_labels(table)[1:] == ["Aruba ABW GDP (%)", "Aruba ABW Jobs (%)", "Chad TCD GDP (%)"]
    assert_array_equal(get_values(table)[:, 3], [5, np.nan, 1])


def test_empty_rows_do_not_end_row_oriented_table():
    rows = "name,code,1990,1991,1992\nAruba,ABW,1,2,4\nNowhere,INX,,,\nChad,TCD,5,3,1\n"
    assert list_labels(read_table(rows))[1:] == ["Aruba", "Chad"]


def test_row_oriented_block_below_metadata():
    settings = "Mode,,,,Absorbance\nWavelength,,,,600,nm\nStart:,2020-02-01 10:00:00\n\n"
    rows = "Cycle,1,2,3,4,5\nTime,0,60,120,180,240\nA1,0.1,0.2,0.4,OVER,0.5\nA2,1,3,2,4,6\n"
    rows += "\nEnd,2020-02-01 11:00:00\n"
    assert list_labels(read_table(settings + rows)) == ["Cycle", "Time", "A1", "A2"]


def test_column_numbers_above_labelled_rows_are_names():
    assert list_labels(read_table(",1,2,3,4\n" + BODY))[1:] == [*"1234"]


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        (
            "geo\t2019 \t2020 \t2021 \t2022\nA,B\t4.8 b\t6 \t6.2 p\t5\nA,C\t5 \t: \t6.3 \t4\n",
            [2019, 2020, 2021, 2022],
            [4.8, 6, 6.2, 5],
        ),
        (",2021,,2022,\n,Q3,Q4,Q1,Q2\n" + BODY, [0, 92, 184, 274], [1, 5, 2, 7]),
        ("Sample,S1,S2,S3,S4\nConc,1,2,4,8\nAbs,3,5,9,20\n", [1, 2, 4, 8], [3, 5, 9, 20]),
        ("User,Ann,,t,v\nGain,5,,0,1\n,,,1,3\n,,,2,5\n,,,3,6\n", [0, 1, 2, 3], [1, 3, 5, 6]),
        ("Year,y\n2019,1\n2020,3\n2021r,4\n2022*,7\n", [2019, 2020, 2021, 2022], [1, 3, 4, 7]),
        ("Conc,Abs\n1,2\n,3\n5,8\n,9\n", [1, 1, 5, 5], [2, 3, 8, 9]),
    ],
    ids=[
        "flags",
        "quarters",
        "two rows",
        "settings at the left",
        "provisional years",
        "replicates",
    ],
)
def test_default_columns_include_all_points(text, x, y):
    table = read_table(text)
    assert [table.columns[j].values.tolist() for j in choose_default_columns(table)] == [x, y]


def test_numeric_metadata_above_single_column_is_skipped():
    assert get_values(read_table("5\n0.25\n11\n13\n19\n12\n18\n")).T.tolist() == [
        [11, 13, 19, 12, 18]
    ]


def test_skipped_empty_column_is_reported(fit_json, table):
    record = fit_json(table(x=[1, 2, 4], y=["", "", ""], z=[2, 3, 7]))
    assert record["notes"] == ["3 rows have no y"]


def test_ambiguous_orientation_requires_option():
    text = "dose,0,1,5,7\n" + BODY
    with pytest.raises(FitError, match="--orientation rows / --orientation columns"):
        read_table(text)
    assert len(read_table(text, orientation="rows")) == 4
    assert len(read_table(text, orientation="columns")) == 6


def test_orientation_rows_transposes_table():
    table = read_table("id,p,q,r\nx,1,2,4\ny,3,1,2\n", orientation="rows")
    assert list_labels(table) == ["id", "x", "y"]
    assert get_values(table)[:, 1:].tolist() == [[1, 3], [2, 1], [4, 2]]


@pytest.mark.parametrize("name", ["years_across_numeric.csv", "years_across_named.csv"])
def test_column_names_select_orientation(name, fit_json):
    x, y = ("name:2021", "name:2022") if "numeric" in name else ("2021年", "2022年")
    assert fit_json(FIXTURES / "reading" / name, "-x", x, "-y", y)["n"] == 5


def test_second_row_oriented_block_is_selectable():
    table = read_table((FIXTURES / "reading/plate_kinetics_sideways.csv").read_bytes(), table=2)
    assert table.columns[table.find_column("A1")].values[:2].tolist() == [99, 171]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("t,A,A,B,B\n,lo,hi,lo,hi", ["t", "A lo", "A hi", "B lo", "B hi"]),
        (",2020,,2021,\nage,m,f,m,f", ["age", "2020 m", "2020 f", "2021 m", "2021 f"]),
        (
            "t,A,,B,\n,m,s,m,s\ns,mV,mV,mV,mV",
            ["t (s)", "A m (mV)", "A s (mV)", "B m (mV)", "B s (mV)"],
        ),
        ("t,A,,B,", ["t", "A", "A #2", "B", "B #2"]),
        ("Operator,Bob,,,\nt,p,q,r,u", [*"tpqru"]),
        ("Results of the run,,,,\nt,p,q,r,u", [*"tpqru"]),
        ("#,t,p,q,r,u", [*"tpqru"]),
    ],
)
def test_multi_row_header_names_are_joined(header, expected):
    table = read_table(f"{header}\n1,2,3,4,5\n2,4,1,7,3\n4,9,2,2,8\n")
    assert (list_labels(table), len(table)) == (expected, 3)


def test_column_lookup_matches_lower_header_row():
    assert (
        read_table((FIXTURES / "reading/two_line_names.txt").read_bytes()).find_column("mass") == 2
    )


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Mass\ng\n1.5\n2.5\n4\n", "Mass (g)"),
        ("Mass\n(g)\n1.5\n2.5\n4\n", "Mass (g)"),
        ("Mass\n1.5 g\n2.5 g\n4 g\n", "Mass (g)"),
        ("Mass\nNA\n1.5\n2.5\n4\n", "Mass"),
        ("Mass\n1.5\noverload\n2.5\n4\n", "Mass"),
        ("Gain\n50\nMass\n1.5\n2.5\n4\nOffset\n-70\n", "Mass"),
        ("[setup]\n3\n[data]\n1.5\n2.5\n4\n[end]\n2\n", "[data]"),
    ],
)
def test_single_column_keeps_name_and_skips_metadata(text, label):
    (column,) = read_table(text).columns
    assert (column.label, column.values[~np.isnan(column.values)].tolist()) == (
        label,
        [1.5, 2.5, 4],
    )


@pytest.mark.parametrize("missing", ["", "NA", "#N/A", "-"])
def test_missing_first_cell_keeps_the_header_and_the_row(missing):
    table = read_table(f"t,v\n{missing},1\n2,3\n3,4\n")
    assert (list_labels(table), table.columns[1].values.tolist()) == (["t", "v"], [1, 3, 4])


def test_group_labels_fill_down_but_remarks_do_not():
    group, *_, remark = read_table("g,x,y,note\nA,1,2,ok\n,2,3,\nB,1,5,bad\n,2,8,\n").columns
    assert [group.get_cell_text(i) for i in range(4)] == [*"AABB"]
    assert [remark.get_cell_text(i) for i in range(4)] == ["ok", "", "bad", ""]


@pytest.mark.parametrize(
    "rows",
    [
        ['1,2,"open', "2,4,", '3,6,5" disc', "4,8,"],
        ['1,2,"', "2,4,", "3,6,", '4,8,"'],
        ['1,2,"a, b"', '2,4,"', '3,6,"', '4,8,"'],
        ['1,2,"two\nlines"', '2,4,"a,\n3 more"', "3,6,", "4,8,"],
    ],
)
def test_unbalanced_quotes_do_not_merge_rows(rows):
    table = read_table("\n".join(["x,y,note", *rows, ""]))
    assert get_values(table)[:, :2].tolist() == [[1, 2], [2, 4], [3, 6], [4, 8]]


def test_ditto_marks_repeat_the_cell_above():
    assert get_values(read_table('x\ty\n1\t2\n"\t3\n"\t4\n2\t5\n'))[:, 0].tolist() == [1, 1, 1, 2]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('<?xml version="1.0"?>\n<scan>\n<counts>4 9 15 31 58 77</counts>\n</scan>\n', "XML"),
        ("<run>\n<y>\n1.5\n2.5\n4\n</y>\n</run>\n", "XML"),
        ("<html><body><table>\n<tr><td>1</td><td>2</td></tr>\n</table></body></html>", "HTML"),
        (json.dumps({"x": [1, 2, 3], "y": [4, 5, 7]}, indent=1), "JSON"),
        (json.dumps([[1, 2], [3, 4], [5, 7]]), "JSON"),
    ],
)
def test_markup_error_names_format(text, name):
    with pytest.raises(FitError, match=f"is {name}, not a table"):
        read_table(text)


def test_plain_rows_below_a_markup_header_are_read():
    assert len(read_table("<Header>\n<gain>2</gain>\n</Header>\nx,y\n1,2\n2,3\n3,5\n")) == 3


def write_jcamp(rows, count):
    labels = f"##TITLE=t\n##JCAMP-DX=4.24\n##YFACTOR=0.5\n##FIRSTX=10\n##LASTX={11 - count}\n"
    return f"{labels}##NPOINTS={count}\n##XYDATA=(X++(Y..Y))\n{rows}\n##END=\n"


@pytest.mark.parametrize(
    "rows",
    [
        "10 50 52 54 56\n6 56 56 -3 0 $$ a comment",
        "10+50+52+54+56\n6+56+56-3+0",
        "10 5E1,5.2E+01,54,56\n6 56 56 -3 0",
        "10E0E2E4E6\n6E6E6c@",
        "10E0KKK\n7E6%%n9L\n3@",
        "10E0KU%T\n5E6c@",
        "10E0E2E4E6Uc@",
    ],
)
def test_jcamp_encodings_decode_to_same_spectrum(rows):
    x, y = get_values(read_table(write_jcamp(rows, 8))).T
    assert (x.tolist(), (2 * y).tolist()) == ([*range(10, 2, -1)], [50, 52, 54, 56, 56, 56, -3, 0])


@pytest.mark.parametrize("rows", ["10 1 2 3", "10E0KKK\n7E7%%n9L", "10As99999999999", "10 1 2 x !"])
def test_corrupt_jcamp_is_rejected(rows):
    with pytest.raises(FitError, match="JCAMP-DX"):
        read_table(write_jcamp(rows, 8))


def test_jcamp_blocks_are_tables():
    text = write_jcamp("10 1 2 3", 3) + "##TITLE=p\n##PEAK TABLE=(XY..XY)\n15,3; 16,9\n##END=\n"
    assert get_values(read_table(text, table=2)).tolist() == [[15, 3], [16, 9]]


def format_number(value, decimals, mark, is_grouped):
    text = f"{value:{',' if is_grouped else ''}.{decimals}f}"
    return text.translate(str.maketrans(",.", ".,")) if mark == "," else text


@settings(max_examples=300)
@given(st.integers(0, 2**32))
def test_random_layout_round_trips_or_raises_ambiguous_decimal(seed):
    rng = np.random.default_rng(seed)
    enabled = dict(zip(FEATURES, rng.random(8) < 0.3))
    separator, mark = rng.choice([(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", ".")])
    row_count, column_count = rng.integers(5, 25), rng.integers(2, 5)
    decimals = rng.integers(0, 4, column_count)
    numbers = rng.uniform(-0.2, 1, (row_count, column_count)) * 10.0 ** rng.integers(
        1, 6, column_count
    )
    numbers[:, 0] = 1990 + np.arange(row_count)
    decimals[0] = 0
    numbers = np.array([[float(f"{v:.{d}f}") for v, d in zip(row, decimals)] for row in numbers])
    # A column with a thousands point in every cell is indistinguishable from decimals.
    can_group = (decimals > 0) | (mark == ".")
    is_grouped = can_group & (rng.random(column_count) < 0.3) & (np.arange(column_count) > 0)

    def format_row(row, extra_decimals=0):
        cells = zip(row, decimals + extra_decimals, is_grouped)
        return [format_number(value, count, mark, grouped) for value, count, grouped in cells]

    names = ["year", "mass", "load", "flow"][:column_count]
    rows = [names, *map(format_row, numbers)]
    if enabled["sideways"]:
        rows = [list(row) for row in zip(*rows)]
    else:
        if enabled["summary"] and enabled["labels"]:
            rows += [[]] * rng.integers(2) + [format_row(numbers.mean(axis=0), 2)]
        if enabled["labels"]:
            labels = ["id", *(f"S{i}" for i in range(row_count)), "Střed", "Střed"]
            rows = [[label, *row] if row else [] for label, row in zip(labels, rows)]
        label_padding = [""] if enabled["labels"] else []
        if enabled["units"]:
            rows.insert(1, label_padding + ["yr", "kg", "N", "mL"][:column_count])
        if enabled["groups"]:
            rows.insert(0, [*label_padding, "", "Run"])
        if enabled["comment"]:
            rows.insert(rng.integers(4, row_count + 1), ["# lamp changed"])
    title_rows = [["Report 7 of the lab"], []][: rng.integers(1, 3)]
    if enabled["title"]:
        rows = title_rows + rows
    width = max(map(len, rows)) if enabled["pad"] else 0
    lines = (
        separator.join(f'"{c}"' if separator in c else c for c in row + [""] * (width - len(row)))
        for row in rows
    )
    try:
        table = read_table("\n".join(lines) + "\n")
    except FitError as error:
        assert error.code == "ambiguous_decimal"
        return
    is_data = ~np.isin(np.arange(len(table)), table.summary_rows)
    assert_array_equal(get_values(table)[is_data, -column_count:], numbers)
    for name, column in zip(names, table.columns[-column_count:]):
        assert re.fullmatch(f"(Run )?{name}", column.name)
