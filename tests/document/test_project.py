import io
import json
import subprocess
import sys
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from lsqgui import FitError, fit_file
from lsqgui.document import edits
from lsqgui.document.document import DELETED, EXCLUDED, INCLUDED
from lsqgui.document.examples import generate_synthetic_document
from lsqgui.document.fitter import Fitter
from lsqgui.document.opening import open_document
from lsqgui.document.project import create_project_snapshot, load_project
from lsqgui.document.saved_models import save_model
from lsqgui.document.storage import open_atomic_writer
from lsqgui.export.record import build_record
from tests.reference import EXAMPLES, ROOT

VERSION_1 = Path(__file__).with_name("version1.lsq")


def create_edited_document():
    """Rebuild the document that version1.lsq was saved from."""
    document = open_document(
        EXAMPLES / "tax.csv", {"compute": "g = ln(y)", "degree": 2, "range": "150:", "predict": 300}
    )
    for edit in (
        edits.set_numbers(4, {1: 14.0}),
        edits.SetRows(np.array([6]), state=EXCLUDED),
        edits.SetRows(np.array([2]), state=DELETED),
        edits.set_numbers(document.allocate_rows(1), {0: 420, 1: 17}, INCLUDED),
        edits.SetFits(
            (
                document.setup,
                document.setup.with_model("power").with_spec(bound=(("b", 0, np.inf),)),
            )
        ),
    ):
        edit.apply(document)
    edits.sort_rows(document, 1, descending=True).apply(document)
    document.view = replace(document.view, log_x=True, limits=(2.0, 3.0, 0.0, 20.0))
    return document


def serialize_project(document):
    create_project_snapshot(document, Fitter(document).fit_all()).write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "source",
    [lambda: serialize_project(create_edited_document()), VERSION_1.read_bytes],
    ids=["now", "version 1"],
)
def test_project_round_trips(source):
    before, after = create_edited_document(), load_project(io.BytesIO(source()))
    assert after.source_row_count == before.source_row_count
    for name in ("fits", "view", "computed"):
        assert getattr(after, name) == getattr(before, name)
    assert_array_equal(after.get_visible_rows(), before.get_visible_rows())
    assert_array_equal(after.state, before.state)
    assert after.get_original_texts(1, np.array([4])) == ["12.5"]
    assert after.table.columns[2].values[4] == pytest.approx(np.log(14))
    for old, new in zip(*(Fitter(document).fit_all() for document in (before, after)), strict=True):
        assert_allclose(new[0].result.coefficients, old[0].result.coefficients, rtol=1e-10)


def test_command_line_fits_project_with_option_overrides(fit_json):
    x, y = (
        [177.3, 242.88, 316.24, 341.99, 389.29, 453.4, 420],
        [5.96, 9.82, 14, 15.55, 16.39, 18.45, 17],
    )
    for degree, options in ((2, []), (1, ["--degree", 1])):
        fit_record = fit_json(VERSION_1, *options)
        assert_allclose(
            [p["value"] for p in fit_record["parameters"]], np.polyfit(x, y, degree)[::-1]
        )
        assert (
            fit_record["edited"],
            fit_record["excluded"],
            fit_record["added"],
            fit_record["deleted"],
        ) == (
            1,
            1,
            1,
            1,
        )


def rewrite_project(modify):
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        entries = {name: old.read(name) for name in old.namelist()}
        modify(description := json.loads(entries["project.json"]), entries)
        for name, data in (entries | {"project.json": json.dumps(description)}).items():
            new.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (lambda: VERSION_1.read_bytes()[:-300], "bad_project"),
        (lambda: rewrite_project(lambda d, e: d.update(version=2)), "newer_project"),
        (lambda: rewrite_project(lambda d, e: e.update(state=b"\0")), "bad_project"),
        (
            lambda: rewrite_project(lambda d, e: d["view"].update(limits=[0, 1, 2, 2])),
            "bad_project",
        ),
        (lambda: rewrite_project(lambda d, e: d["fits"][0].update(y=[9])), "bad_project"),
    ],
)
def test_invalid_projects_are_rejected(data, code):
    with pytest.raises(FitError) as error_info:
        load_project(io.BytesIO(data()))
    assert error_info.value.code == code


@given(
    st.randoms(use_true_random=False),
    st.sampled_from([None, -1, 1e300, 10**400, "x", "inf", [], [0, 0], {}, True]),
)
def test_corrupt_description_is_rejected_or_loads_valid_document(random, invalid_value):
    def corrupt_field(part, entries):
        while True:
            key = random.choice(list(part) if isinstance(part, dict) else range(len(part)))
            if not (isinstance(part[key], dict | list) and part[key]) or random.random() < 0.1:
                part[key] = invalid_value
                return
            part = part[key]

    try:
        document = load_project(io.BytesIO(rewrite_project(corrupt_field)))
    except FitError as error:
        assert error.code in ("bad_project", "newer_project", "too_large")
    else:
        assert all("file" in build_record(fit[0]) for fit in Fitter(document).fit_all())


def test_killed_write_preserves_existing_file(tmp_path):
    (path := tmp_path / "existing.txt").write_text("old")
    script = (
        "import sys, time; from lsqgui.document.storage import open_atomic_writer\n"
        "with open_atomic_writer(sys.argv[1], ()) as f: f.write(b'new' * 99999); "
        "print(flush=True); time.sleep(60)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, path], cwd=ROOT, stdout=subprocess.PIPE
    ) as writer:
        assert writer.stdout.readline()
        writer.kill()
    assert path.read_text() == "old"


def test_full_disk_preserves_existing_file(tmp_path):
    (path := tmp_path / "existing.txt").write_text("old")
    with pytest.raises(FitError, match="No space"), open_atomic_writer(path, ()) as file:
        file.write(b"new")
        raise OSError(28, "No space left on device")
    assert [p.read_text() for p in tmp_path.iterdir()] == ["old"]


def test_edit_memory_is_independent_of_row_count():
    document = generate_synthetic_document("x", 1_000_000, 0, 1, 0.1, 0)
    tracemalloc.start()
    inverse_edits = [edits.set_numbers(row, {1: 5.0}).apply(document) for row in range(20)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(inverse_edits) == len(document.get_edited_rows()) and peak < 200_000


def test_saved_model_resolves_by_name():
    save_model("My Line", "p+q*x")
    assert fit_file(EXAMPLES / "tax.csv", model="my line").names == ("p", "q")
