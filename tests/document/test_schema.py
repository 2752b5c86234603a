"""Projects saved by release 0.2.0 load without data loss, and every field has a stored key."""

import dataclasses
import json
import zipfile

import pytest
from numpy.testing import assert_allclose

from lsqgui.document.fitter import Fitter
from lsqgui.document.opening import open_document
from lsqgui.document.project import create_project_snapshot
from lsqgui.document.schema import SCHEMA
from tests.reference import FIXTURES

DERIVED_FIELDS = {"group_name", "group_value", "function"}


def assert_contains(actual, expected):
    """Compare recursively; `actual` may have keys that `expected` lacks."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value)
    elif isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_contains(*pair)
    else:
        assert actual == expected


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("projects/*.lsq")), ids=lambda p: p.stem)
def test_version_1_project_loads_without_data_loss(path):
    document = open_document(path, {})
    description, arrays = create_project_snapshot(document, Fitter(document).fit_all())
    with zipfile.ZipFile(path) as archive:
        saved = json.loads(archive.read("project.json"))
        for name in set(archive.namelist()) - {"project.json"}:
            assert arrays[name].tobytes() == archive.read(name)
    for old, new in zip(saved.pop("results")[0], description["results"][0], strict=True):
        assert (new["names"], new["n"]) == (old["names"], old["n"])
        assert_allclose(new["values"], old["values"], rtol=1e-6)
    assert_contains(description | {"written_by": "0.2.0"}, saved)


@pytest.mark.parametrize("record_type", SCHEMA)
def test_every_field_is_stored(record_type):
    fields = {field.name for field in dataclasses.fields(record_type)}
    assert set(SCHEMA[record_type].values()) == fields - DERIVED_FIELDS
