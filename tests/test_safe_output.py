"""Output never overwrites an input file, and stream errors produce an error message."""

import errno
import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import openpyxl
import pytest

from lsqgui.document.storage import open_atomic_writer
from tests.reference import EXAMPLES, ROOT

needs_posix = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's shell and files")


def run_shell(arguments, directory):
    command = f'"{sys.executable}" -m lsqgui {arguments}'
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(
        command, shell=True, cwd=directory, env=environment, capture_output=True, text=True
    )


@pytest.fixture
def directory(tmp_path, run, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, project in (("tax.csv", "p.lsq"), ("sine10.csv", "q.lsq")):
        shutil.copy(EXAMPLES / name, tmp_path)
        assert run("fit", name, "-o", project)[0] == 0
    return tmp_path


@pytest.mark.parametrize(
    "arguments",
    ["rank p.lsq -o tax.csv", "fit q.lsq p.lsq -o tax.csv", "fit - -o tax.csv < tax.csv"],
)
def test_source_file_is_not_overwritten(directory, arguments):
    process = run_shell(arguments, directory)
    assert process.returncode == 1 and "never written" in process.stderr
    assert (directory / "tax.csv").read_bytes() == (EXAMPLES / "tax.csv").read_bytes()


@needs_posix
@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("fit tax.csv >/dev/full", 1, "Cannot write to standard output"),
        ("fit tax.csv >&-", 1, "Cannot write to standard output"),
        ("fit tax.csv -o a.json >&- 2>&-", 0, ""),
        ("fit absent.csv 2>/dev/full", 1, ""),
        ("fit absent.csv 2>&-", 1, ""),
        ("fit - <&-", 1, "Cannot open -"),
    ],
)
def test_full_or_closed_stream_is_handled(directory, home, arguments, status, message):
    process = run_shell(arguments, directory)
    assert (process.returncode, process.stdout) == (status, "")
    assert message in process.stderr and "Error" not in process.stderr
    assert not (home / "errors.log").exists()


def test_closed_pipe_on_windows_is_no_error(run, monkeypatch):
    def raise_einval(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys.stdout, "write", raise_einval)
    assert run("fit", EXAMPLES / "tax.csv") == (0, "", "")


def test_atomic_writer_removes_only_stale_temporary_files(tmp_path):
    (stale := tmp_path / ".a[1].lsq.0123abcd.part").write_bytes(b"half")
    with open_atomic_writer(tmp_path / "a[1].lsq", ()) as outer:
        with open_atomic_writer(tmp_path / "a[1].lsq", ()) as inner:
            inner.write(b"first")
        outer.write(b"second")
    assert not stale.exists() and (tmp_path / "a[1].lsq").read_bytes() == b"second"


@needs_posix
def test_non_utf8_file_name_is_exported(run, tmp_path):
    path = shutil.copy(EXAMPLES / "tax.csv", tmp_path / os.fsdecode(b"M\xfcller.csv"))
    for suffix in ("xlsx", "lsq", "html", "json", "py"):
        assert run("fit", path, "-o", tmp_path / f"out.{suffix}")[0] == 0
    assert "ller.csv" in openpyxl.load_workbook(tmp_path / "out.xlsx")["Fit"]["A1"].value


def test_svg_with_control_characters_is_well_formed(run, table, tmp_path):
    path = table(x=[1, 2, 3] * 2, y=[1, 2, 4, 2, 3, 7], g=["a\x01b"] * 3 + ["c\x1b"] * 3)
    assert run("fit", path, "--group", "g", "--title", "T\x02", "-o", tmp_path / "a.svg")[0] == 0
    assert "a b" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


@pytest.mark.parametrize("options", [(), ("--degree", "2"), ("--degree", "auto"), ("--ridge", "1")])
def test_subnormal_x_raises_no_unexpected_error(run, table, home, options):
    run("fit", table(x=[1e-320, 2e-320, 3e-320, 5e-320], y=[1, 2, 4, 5]), *options)
    assert not (home / "errors.log").exists()


def test_peak_count_error_includes_limit(run):
    status, _, messages = run("fit", EXAMPLES / "tax.csv", "--model", "gaussians:11")
    assert status == 2 and "limit of 10" in messages
