"""Atomic file writes, input overwrite protection and the configuration directory."""

import errno
import glob
import json
import os
import shutil
import sys
import time
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lsqgui.common.problems import FitError
from lsqgui.messages import tr

type FileVersion = tuple[int, int, int]

_MAX_PROJECT_BYTES = 2**28


def get_config_directory() -> Path:
    """Return the directory for settings, saved models, recovery files and the log."""
    if override := os.environ.get("LSQGUI_HOME"):
        return Path(override)
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"]) / "lsqgui"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "lsqgui"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "lsqgui"


def get_file_version(status: os.stat_result) -> FileVersion:
    return status.st_ino, status.st_mtime_ns, status.st_size


def _list_project_sources(path: str) -> list[str]:
    """Return a project's data file paths, as recorded and beside `path`; empty if no project."""
    with suppress(OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile):
        if os.path.isfile(path):
            with zipfile.ZipFile(path) as archive, archive.open("project.json") as entry:
                source = json.loads(entry.read(_MAX_PROJECT_BYTES))["source"]
            return [source["path"] or "", os.path.join(os.path.dirname(path), source["name"])]
    return []


def check_not_input(path: str | os.PathLike[str], inputs: Iterable[str | None]) -> None:
    """Raises `FitError` if `path` is one of `inputs` or the data file of a project among them.

    An input of `-` is the file behind standard input.
    """
    if not os.path.isfile(path):
        return
    target = os.stat(path)
    for input_path in filter(None, inputs):
        for source in [input_path, *_list_project_sources(input_path)]:
            try:
                status = os.stat(0 if source == "-" else source)
            except OSError, ValueError:
                continue
            if os.path.samestat(target, status):
                raise FitError("overwrites_input", path=os.fspath(path))


def _lock_temporary_file(file: BinaryIO) -> None:
    """Raises `BlockingIOError` if `file` is locked. No-op on Windows, which protects open files."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def remove_stale_temporary_files(directory: Path, name_pattern: str) -> None:
    """Delete temporary files left by interrupted writes to names matching glob `name_pattern`."""
    for temporary_path in directory.glob(f".{name_pattern}.{'[0-9a-f]' * 8}.part"):
        with suppress(OSError):
            with open(temporary_path, "rb") as file:
                _lock_temporary_file(file)
            temporary_path.unlink()


@contextmanager
def open_atomic_writer(
    path: str | os.PathLike[str], inputs: Iterable[str | None]
) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` if the block succeeds. All file output uses this.

    Raises `FitError` if `path` is one of `inputs`, the files that the data were read from.
    """
    check_not_input(path, inputs)
    target = Path(os.path.realpath(path))
    temporary_path = target.with_name(f".{target.name[:60]}.{os.urandom(4).hex()}.part")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
            with open(path, "wb") as file:
                yield file
            return
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        remove_stale_temporary_files(target.parent, glob.escape(target.name[:60]))
        try:
            with open(temporary_path, "xb") as file:
                with suppress(OSError):  # some network file systems have no locks
                    _lock_temporary_file(file)
                if target.exists():
                    shutil.copymode(target, temporary_path)
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(temporary_path, target)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        raise FitError("cannot_write", path=os.fspath(path), reason=error.strerror) from None


def log_unexpected_error(error: BaseException) -> str:
    """Append the traceback of `error` to errors.log, and return a message for the user."""
    import traceback

    log_path = get_config_directory() / "errors.log"
    with suppress(OSError):
        log_path.parent.mkdir(parents=True, exist_ok=True)
        with open(log_path, "a", encoding="utf-8") as file:
            file.write(f"{time.ctime()}\n{''.join(traceback.format_exception(error))}\n")
    return tr(
        "Something went wrong ({error}). Your data are safe, and the details are in {path}.",
        error=f"{type(error).__name__}: {error}"[:200],
        path=str(log_path),
    )
