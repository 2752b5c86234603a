"""End-to-end tests of the installed wheel and bundle, outside the checkout, on an X server."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile

import pytest

from tests.reference import ROOT

BUNDLE = ROOT / "dist" / "lsqgui" / "lsqgui"
TIMEOUT_SECONDS = 90
POLL_INTERVAL_SECONDS = 0.2


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is not installed")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield ":" + server.stdout.readline().decode().strip()
        server.terminate()


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(POLL_INTERVAL_SECONDS)
    return value


def add_point_and_fit_recovery_file(program, file, environment, working_directory):
    """Open `file`, add a point by double-click, and return the fit of the recovery file."""
    xdotool_environment = {"DISPLAY": environment["DISPLAY"], "PATH": os.environ["PATH"]}

    def run_xdotool(*arguments):
        return subprocess.run(
            ["xdotool", *arguments], env=xdotool_environment, capture_output=True, text=True
        ).stdout

    def click_and_list_recovery_files():
        run_xdotool(
            "mousemove",
            "800",
            "420",
            "click",
            "--repeat",
            "2",
            "--delay",
            "60",
            "1",
            "sleep",
            "0.8",
        )
        return list(working_directory.glob("home/recovery/*.lsq"))

    with subprocess.Popen([program, file], env=environment, cwd=working_directory) as window:
        try:
            wait_until(
                lambda: (
                    window.poll() is not None
                    or run_xdotool("search", "--onlyvisible", "--name", file.name)
                )
            )
            assert window.poll() is None
            (project,) = wait_until(click_and_list_recovery_files)
        finally:
            window.kill()
    assert not (working_directory / "home" / "errors.log").exists()
    return json.loads(
        subprocess.check_output(
            [program, "fit", project, "--format", "json"], env=environment, cwd=working_directory
        )
    )


def test_installed_wheel_opens_bundled_example(display, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    site = tmp_path / "site"
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, ROOT], check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert "lsqgui/resources/translations/lsqgui_zh_CN.qm" in archive.namelist()
    subprocess.run(
        [*pip, "install", "--no-deps", "--no-index", "--target", site, wheel], check=True
    )
    environment = {
        "DISPLAY": display,
        "PYTHONPATH": str(site),
        "LSQGUI_HOME": str(tmp_path / "home"),
    }
    record = add_point_and_fit_recovery_file(
        site / "bin" / "lsqgui", site / "lsqgui/resources/examples/tax.csv", environment, tmp_path
    )
    assert (record["n"], record["added"]) == (10, 1)


@pytest.mark.skipif(not BUNDLE.exists(), reason="no bundle has been built")
def test_bundle_runs_without_python_on_path(display, tmp_path):
    import openpyxl

    workbook = openpyxl.Workbook()
    for row in (("t", "v"), (1, 2), (2, 4), (3, 7)):
        workbook.active.append(row)
    workbook.save(path := tmp_path / "book.xlsx")
    environment = {"DISPLAY": display, "PATH": "", "LSQGUI_HOME": str(tmp_path / "home")}
    assert add_point_and_fit_recovery_file(BUNDLE, path, environment, tmp_path)["added"] == 1
    for name in ("figure.png", "figure.svg", "report.html", "result.xlsx"):
        subprocess.run(
            [BUNDLE, "fit", path, "--model", "power", "-o", name],
            env=environment,
            cwd=tmp_path,
            check=True,
        )
        assert (tmp_path / name).stat().st_size > 2000
