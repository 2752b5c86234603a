"""Set lsqgui up in .venv, then open the window, run the tests or build the bundle.

python packaging/start.py [FILE] [options]
python packaging/start.py test [pytest options]
python packaging/start.py bundle

The environment uses the Python version in .python-version where it is installed.
LSQGUI_PYTHON=3.15 selects another version, in .venv-3.15. This script itself runs on older
interpreters too, so that it can find a newer one.
"""

from __future__ import annotations

import os
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINNED_VERSION = (ROOT / ".python-version").read_text().strip()
MINIMUM_VERSION = tuple(map(int, PINNED_VERSION.split(".")))
REQUESTED_VERSION = os.environ.get("LSQGUI_PYTHON")
VENV_DIRECTORY = ROOT / (f".venv-{REQUESTED_VERSION}" if REQUESTED_VERSION else ".venv")
PYTHON = VENV_DIRECTORY / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install_system_libraries(x11: bool) -> None:
    namespace = runpy.run_path(str(ROOT / "lsqgui" / "gui" / "system_libraries.py"))
    if not (missing := namespace["find_missing_libraries"](x11)):
        return
    command = namespace["build_install_command"](missing)
    prefix = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if all(shutil.which(tokens[0]) for tokens in (command, prefix or command)):
        if command[0] == "apt-get":
            subprocess.run([*prefix, "apt-get", "update"], check=False)
        subprocess.run([*prefix, *command], check=False)
    if namespace["find_missing_libraries"](x11):
        sys.exit(f"Qt needs system libraries. Install them with:\n  sudo {shlex.join(command)}")


def read_version(interpreter: str | Path) -> tuple[int, ...]:
    """(major, minor), or an empty tuple if `interpreter` does not run."""
    command = [interpreter, "-c", "import sys; print(*sys.version_info[:2])"]
    try:
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return ()
    return tuple(map(int, output.split()))


def find_interpreter(version: str) -> str | None:
    """The first working Python of `version`. A version manager's shim may exist and not run."""
    candidates = [shutil.which(f"python{version}", path=entry) for entry in os.get_exec_path()]
    if launcher := shutil.which("py"):  # Windows has no versioned executable names
        command = [launcher, f"-{version}", "-c", "import sys; print(sys.executable)"]
        candidates.append(subprocess.run(command, capture_output=True, text=True).stdout.strip())
    expected = tuple(map(int, version.split(".")))
    return next((path for path in candidates if path and read_version(path) == expected), None)


def create_environment() -> None:
    interpreter = find_interpreter(REQUESTED_VERSION or PINNED_VERSION)
    if interpreter is None and REQUESTED_VERSION:
        sys.exit(f"LSQGUI_PYTHON is {REQUESTED_VERSION}, but no such Python is on the PATH.")
    if interpreter is None and sys.version_info < MINIMUM_VERSION:
        sys.exit(f"lsqgui needs Python {PINNED_VERSION} or later.")
    subprocess.run(
        [interpreter or sys.executable, "-m", "venv", "--clear", VENV_DIRECTORY], check=True
    )


def install_packages(extra: str) -> None:
    """Install the project with `extra` if pyproject.toml changed since the last install."""
    stamp = VENV_DIRECTORY / f"installed-{extra}"
    expected = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == expected:
        return
    if read_version(PYTHON) < MINIMUM_VERSION or not list(PYTHON.parent.glob("pip*")):
        create_environment()
    print(f"Installing into {VENV_DIRECTORY.name}", flush=True)
    target = f".[{extra}]" if extra else "."
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-e", target], cwd=ROOT):
        sys.exit("The packages could not be installed; pip says why above. See docs/installing.md.")
    stamp.write_bytes(expected)


def main(arguments: list[str]) -> int:
    subcommand = arguments.pop(0) if arguments[:1] in (["test"], ["bundle"]) else ""
    install_system_libraries(x11=subcommand != "test" or bool(shutil.which("Xvfb")))
    install_packages(subcommand)
    if subcommand == "test":
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments], cwd=ROOT)
    if subcommand == "bundle":
        return subprocess.call([PYTHON, ROOT / "packaging" / "bundle.py"], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "lsqgui", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
