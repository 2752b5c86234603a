import csv
import datetime as dt
import io
from unittest import mock

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from lsqgui import FitError
from lsqgui.data import batches
from lsqgui.data.defaults import choose_default_columns
from lsqgui.data.options import ReadOptions
from lsqgui.data.reader import read_file
from tests.reference import SHARED, load_cases


def read_data(data, options):
    return read_file(io.BytesIO(data), options)


def read_table(text, encoding="utf-8", **options):
    return read_data(text.encode(encoding), ReadOptions(**options)).table


def get_values(table):
    return np.column_stack([column.values for column in table.columns])


@pytest.mark.parametrize(("name", "case"), load_cases("files/expected.json"))
def test_real_files_match_expected_fit(name, case, fit_json):
    record = fit_json(SHARED / "files" / name, "-x", case["x"], "-y", case["y"])
    assert record["n"] == case["n"]
    if case.get("line"):
        assert_allclose([p["value"] for p in record["parameters"]], case["line"], rtol=1e-7)


@given(
    seed=st.integers(0, 10**6),
    shape=st.tuples(st.integers(4, 30), st.integers(2, 5)),
    dialect=st.sampled_from(
        [(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", "."), ("|", "."), (" ", ".")]
    ),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(
        ["", "Run of the morning\n", "# made by the old logger on the top floor\n\n"]
    ),
    flags=st.tuples(*[st.booleans()] * 4),
)
def test_random_tables_round_trip(seed, shape, dialect, ending, encoding, title, flags):
    rng = np.random.default_rng(seed)
    separator, decimal = dialect
    has_header, has_missing, has_trailing_separator, is_quoted = flags
    numbers = rng.normal(size=shape) * 10.0 ** rng.integers(-8, 9, shape[1])
    if has_missing:
        numbers[2, 1] = np.nan
    rows = [
        [repr(v).replace(".", decimal).replace("nan", "NA") for v in row]
        for row in numbers.tolist()
    ]
    names = [f"Größe{j}" for j in range(shape[1])]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n", quoting=int(is_quoted))
    header = [names] if has_header else []
    padding = [""] if has_trailing_separator and separator != " " else []
    writer.writerows(row + padding for row in header + rows)
    table = read_table((title + text.getvalue()).replace("\n", ending), encoding)
    assert_array_equal(get_values(table), numbers)
    assert not has_header or [column.name for column in table.columns] == names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n1;1.234,5\n2;2.000,25\n", [1234.5, 2000.25]),
        ('x,y\n1,"1,234.5"\n2,"12,000"\n', [1234.5, 12000]),
        ("x y\n1 1.5D+02\n2 −2.5d-1\n", [150, -0.25]),
        ("x,y\n1,$3.50\n2,-$4\n", [3.5, -4]),
        ("x,y\n1,12%\n2,7.5%\n", [12, 7.5]),
        ("x,y\n\n1,2\n\n\n2,#N/A\n3,4\n,\n", [2, np.nan, 4]),
        ("x,y\n1,2\n2,3\n3,4\nTotal,9\n", [2, 3, 4]),
        ("y\n1,5\n0,25\n", [1.5, 0.25]),
        ("x,y\r\n1,2\r\n2,3\r\n\x1a", [2, 3]),
    ],
)
def test_formatted_numbers_are_parsed(text, expected):
    assert_array_equal(read_table(text).columns[-1].values, expected)


def test_labels_include_units_and_lookup_ignores_case():
    table = read_table("时间,电压\ns,mV\n1,2\n2,4\n3,5\n", "gb18030")
    assert [column.label for column in table.columns] == ["时间 (s)", "电压 (mV)"]
    assert read_table("Time (s),V\n1,2\n2,3\n").find_column("TIME") == 0


@pytest.mark.parametrize(
    "date_format",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d %b %Y",
        "%Y年%m月%d日",
        "%Y-%m-%dT00:00:00Z",
    ],
)
def test_dates_parse_as_days_since_first_date(date_format):
    days = [dt.date(2024, 2, 20) + dt.timedelta(step) for step in (0, 9, 10, 40)]
    column = read_table(
        "date;y\n" + "".join(f"{day.strftime(date_format)};1.5\n" for day in days)
    ).columns[0]
    assert column.values.tolist() == [0, 9, 10, 40]
    assert column.time.describe_unit() == "days since 2024-02-20"


@pytest.mark.parametrize(
    ("text", "option", "expected"),
    [
        ("x;y\n1;1,234\n2;2,345\n", {"decimal": "point"}, 2345),
        ("y,d\n1,03/04/2025\n2,04/04/2025\n", {"date_order": "mdy"}, 31),
    ],
)
def test_ambiguity_error_names_resolving_option(text, option, expected):
    with pytest.raises(FitError, match="--" + next(iter(option)).replace("_", "-")):
        read_table(text)
    assert read_table(text, **option).columns[1].values[1] == expected


def test_comma_space_separator_with_three_decimals():
    assert get_values(read_table("E, I\n0.001, 2\n0.002, 3\n0.003, 5\n"))[:, 0].tolist() == [
        0.001,
        0.002,
        0.003,
    ]


def test_header_with_name_unit_and_remark_rows():
    table = read_table(
        "Logger,7\ntime,heat,state\nmin,Deg C,\n,mean,last\n0,20.5,1\n1,21,1\n2,23,0\n"
    )
    assert ([column.label for column in table.columns], len(table)) == (
        ["time (min)", "heat (Deg C)", "state"],
        3,
    )


def test_default_columns_skip_counters_constants_and_text():
    assert choose_default_columns(
        read_table("id,who,gain,t,v\n1,a,5,0.1,7\n2,b,5,0.3,9\n3,c,5,0.4,8\n")
    ) == (
        3,
        4,
    )


def test_second_table_is_reported_and_selectable():
    text = "a,b\n1,2\n2,3\n3,4\n\np,q\n7,8\n8,9\n"
    assert "table 1 of 2" in map(str, read_table(text).notes)
    assert get_values(read_table(text, table=2)).tolist() == [[7, 8], [8, 9]]


def write_workbook(*sheets):
    book = openpyxl.Workbook()
    for name, start_index, rows in sheets:
        sheet = book.create_sheet(name)
        for i, row in enumerate(rows, start_index):
            for j, cell in enumerate(row, start_index):
                sheet.cell(i, j, cell)
    del book["Sheet"]
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_workbook_preserves_row_and_column_numbers():
    rows = [["when", "v"], *([dt.datetime(2025, 1, day), day / 2] for day in (1, 2, 4))]
    data = write_workbook(("Cover", 1, [["Notes"]]), ("Run", 3, rows))
    for options in (ReadOptions(), ReadOptions(sheet="run", header_row=3)):
        table = read_data(data, options).table
        assert (table.find_column("when"), get_values(table)[:, 2:].tolist()) == (
            2,
            [[0, 0.5], [1, 1], [3, 2]],
        )


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty_file"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "binary_file"),
        (b"only\nwords here\n", "no_numbers"),
        (b'x,y\n1,2\n2,"3\n', "open_quote"),
        (write_workbook(("S", 1, [[1, 2]]))[:900], "bad_workbook"),
        (b"1," * 20_000 + b"\n", "too_many_columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_file_raises_specific_error_code(data, code):
    with pytest.raises(FitError) as error_info:
        read_data(data, ReadOptions())
    assert error_info.value.code == code


FUZZ_TOKENS = [
    "1",
    "2.5",
    "3,5",
    "-",
    "e",
    "x",
    "NA",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\n",
    '"',
    "#",
    "1/2/2020",
    "12:30",
    "%",
    "1e999",
    " mA",
    "A",
    "（",
]


@given(
    st.binary(max_size=200)
    | st.lists(st.sampled_from(FUZZ_TOKENS), max_size=60).map(lambda p: "".join(p).encode())
)
def test_arbitrary_bytes_return_table_or_raise_fit_error(data):
    try:
        table = read_data(data, ReadOptions()).table
    except FitError as error:
        assert error.message.endswith(".")
    else:
        assert not np.isinf(get_values(table)).any()
        assert all(-1 <= j < len(table.columns) for j in choose_default_columns(table))


NUMBER_FORMATS = ["%r", "%.3f", "%.6E", "%d", "%12.5g", "%+.2f", "%08.1f"]
INVALID_CELLS = ["", "NA", "[1]", "true", "null", "1e999", "{}", "7]"]


@settings(max_examples=40)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from([",", ";", "\t", " ", "|"]),
    number_format=st.sampled_from(NUMBER_FORMATS),
    invalid_cell=st.sampled_from([None, *INVALID_CELLS]),
    ending=st.sampled_from(["\n", "\r\n"]),
)
def test_long_file_values_match_builtin_float(seed, separator, number_format, invalid_cell, ending):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(3000, 3)) * 10.0 ** rng.integers(-20, 21, 3)
    rows = [[number_format % v for v in row] for row in numbers.tolist()]
    expected = np.array([[float(cell) for cell in row] for row in rows])
    if invalid_cell is not None and (invalid_cell or separator != " "):
        for i, j in zip(rng.integers(100, 2900, 3), range(3)):
            rows[i][j] = invalid_cell
            expected[i, j] = np.nan
    with mock.patch.object(batches, "_BATCH_LENGTH", 20_000):
        table = read_table(ending.join(map(separator.join, [["a", "b", "c"], *rows])))
    assert_array_equal(get_values(table), expected)


def test_late_decimal_comma_is_not_a_separator():
    lines = [f"{i};{i % 7}" for i in range(90_000)]
    lines[80_000] = "80000;2,5"
    assert get_values(read_table("\n".join(lines)))[79_999:80_002].tolist() == [
        [79_999, 3],
        [80_000, 2.5],
        [80_001, 5],
    ]


@pytest.mark.parametrize("file_encoding", ["utf-16-le", "utf-16"])
def test_utf_16_option_accepts_optional_byte_order_mark(file_encoding):
    table = read_data("x,y\n1,2\n3,4\n".encode(file_encoding), ReadOptions(encoding="utf-16")).table
    assert get_values(table).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("volts", ["{} V", "{}V", "{}"])
@pytest.mark.parametrize("space", ["", " "])
def test_cell_units_are_added_to_label(separator, volts, space):
    currents = ["2.1 mA", "850 µA", "4.35 A", "n/a", "-8.2 mA"]
    lines = ["U;I"] + [
        f"{volts.format(i + 0.5)};{c.replace(' ', space)}" for i, c in enumerate(currents)
    ]
    text = "\n".join(lines).replace(".", "," if separator == ";" else ".")
    table = read_table(text.replace(";", separator))
    assert [column.label for column in table.columns] == [
        "U (V)" if "V" in volts else "U",
        "I (µA)",
    ]
    assert_array_equal(
        get_values(table).T, [np.arange(5) + 0.5, [2100, 850, 4350000, np.nan, -8200]]
    )


def test_workbook_cell_units_are_parsed():
    rows = [["t", "m"], [1, "2.5 kg"], [2, "3 kg"], [4, "700 g"]]
    assert get_values(read_data(write_workbook(("S", 1, rows)), ReadOptions()).table)[
        :, 1
    ].tolist() == [
        2500,
        3000,
        700,
    ]


@pytest.mark.parametrize("last_cell", ["3 V", "3 min", "3"])
def test_incompatible_units_are_rejected(last_cell):
    with pytest.raises(FitError, match="“I” mixes units"):
        read_table(f"t,I\n1,2 mA\n2,4 A\n3,5 mA\n4,{last_cell}\n")


def test_quantities_beside_two_numeric_columns_are_labels():
    table = read_table("dose,t,y\n5 mM,1,2\n5 mM,2,3\n10 mM,1,4\n10 mM,2,7\n")
    assert (table.columns[0].get_cell_text(2), choose_default_columns(table)) == ("10 mM", (1, 2))
