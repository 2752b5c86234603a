"""Build a self-contained application into dist/. Run it as `python packaging/start.py bundle`."""

import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__

from lsqgui.common.version import __version__

PACKAGING_DIRECTORY = Path(__file__).resolve().parent
DIST_DIRECTORY = PACKAGING_DIRECTORY.parent / "dist"
APP_DIRECTORY = DIST_DIRECTORY / "lsqgui"
BUNDLED_PACKAGES = (
    *("numpy", "PySide6-Essentials", "shiboken6", "pyqtgraph", "colorama", "chardet"),
    *("fastnumbers", "pysimdjson", "python-calamine", "XlsxWriter", "pyinstaller"),
)
QT_NOTICE = """Qt and Qt for Python are used under the GNU Lesser General Public License, version 3.
They are separate shared libraries in this folder, which you may replace with your own builds.
Their source is at https://code.qt.io, and the licence at https://www.gnu.org/licenses/lgpl-3.0.
"""


def copy_system_licences(output_directory: Path) -> None:
    """Copy the copyright files of bundled Debian libraries, and the licence texts they cite."""
    if not shutil.which("dpkg"):
        return
    names = [
        f"*/{path.name}"
        for path in (APP_DIRECTORY / "_internal").glob("*.so*")
        if not path.is_symlink()
    ]
    owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True).stdout
    for package in {line.partition(":")[0] for line in owners.splitlines()}:
        if (notice := Path("/usr/share/doc", package, "copyright")).exists():
            shutil.copy(notice, output_directory / f"{package}.txt")
    shutil.copytree("/usr/share/common-licenses", output_directory / "common")


def write_package_licences(output_directory: Path) -> None:
    shutil.rmtree(output_directory, ignore_errors=True)
    output_directory.mkdir(parents=True)
    lines = []
    for package in map(metadata.distribution, BUNDLED_PACKAGES):
        licence = package.metadata.get("License-Expression") or package.metadata.get("License", "")
        lines.append(
            f"{package.name} {package.version}: {licence.splitlines()[0] if licence else ''}"
        )
        files = [f for f in package.files or () if f.name.upper().startswith(("LICEN", "COPYING"))]
        texts = [file.read_text("utf-8") for file in files if file.suffix not in (".py", ".pyc")]
        if texts:
            (output_directory / f"{package.name}.txt").write_text("\n\n".join(texts), "utf-8")
    for python_directory in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (licence_path := Path(python_directory, "LICENSE.txt")).exists():
            shutil.copy(licence_path, output_directory / "Python.txt")
    (output_directory / "README.txt").write_text("\n".join([*lines, "", QT_NOTICE]), "utf-8")


def main() -> None:
    build_directory = PACKAGING_DIRECTORY.parent / "build"
    write_package_licences(build_directory / "licences")
    PyInstaller.__main__.run(
        [
            str(PACKAGING_DIRECTORY / "lsqgui.spec"),
            "-y",
            "--log-level=WARN",
            f"--distpath={DIST_DIRECTORY}",
            f"--workpath={build_directory}",
        ]
    )
    copy_system_licences(shutil.copytree(build_directory / "licences", APP_DIRECTORY / "licences"))
    if sys.platform == "linux":
        shutil.copytree(PACKAGING_DIRECTORY / "linux", APP_DIRECTORY, dirs_exist_ok=True)
        shutil.copy(
            PACKAGING_DIRECTORY.parent / "resources" / "icons" / "lsqgui.svg", APP_DIRECTORY
        )
    name = DIST_DIRECTORY / f"lsqgui-{__version__}-{sys.platform}"
    archive_format = "zip" if sys.platform == "win32" else "xztar"
    base_directory = "lsqgui.app" if sys.platform == "darwin" else "lsqgui"
    archive = Path(shutil.make_archive(str(name), archive_format, DIST_DIRECTORY, base_directory))
    print(f"{archive.name}: {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
