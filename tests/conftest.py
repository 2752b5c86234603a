import csv
import json
import os

import numpy as np
import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("long", deadline=None, max_examples=5000, database=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Point LSQGUI_HOME at a temporary directory, isolating tests from the user's settings."""
    monkeypatch.setenv("LSQGUI_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def run(capsys, qapp):
    """Run the command line in-process, and return (exit status, stdout, stderr)."""
    from lsqgui.cli import main

    def run_cli(*arguments):
        try:
            status = main([str(word) for word in arguments])
        except SystemExit as system_exit:
            status = system_exit.code
        return status, *capsys.readouterr()

    return run_cli


@pytest.fixture
def fit_json(run):
    def fit_to_json(*arguments):
        status, output, messages = run("fit", *arguments, "--format", "json")
        assert status == 0, messages
        return json.loads(output, parse_constant=pytest.fail)

    return fit_to_json


@pytest.fixture
def table(tmp_path):
    """Return a function that writes keyword columns to a CSV file and returns its path."""

    def write_table(name="data.csv", **columns):
        with open(path := tmp_path / name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(
                [columns, *zip(*(np.asarray(c).tolist() for c in columns.values()))]
            )
        return path

    return write_table
