"""Qt start-up, with checks for a missing display or library, on which Qt would abort."""

import os
import sys
from typing import TYPE_CHECKING

from lsqgui.common.problems import FitError
from lsqgui.gui.system_libraries import build_install_command, find_missing_libraries

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from lsqgui.gui.application import Application

_owned_applications: list[Application] = []


def _detect_platform() -> str:
    if sys.platform != "linux":
        return "native"
    if "QT_QPA_PLATFORM" in os.environ:
        return os.environ["QT_QPA_PLATFORM"]
    if os.environ.get("DISPLAY"):
        return "xcb"
    return "wayland" if os.environ.get("WAYLAND_DISPLAY") else ""


def _require_libraries(x11: bool) -> None:
    if names := find_missing_libraries(x11):
        raise FitError(
            "missing_libraries",
            names=names,
            command=" ".join(["sudo", *build_install_command(names)]),
        )


def _can_connect_to_x_server() -> bool:
    import ctypes

    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # The connection stays open: a server may reset when its last client leaves.
    return not xcb.xcb_connection_has_error(connection)


def _get_or_create_application(*arguments: str) -> Application:
    from lsqgui.gui.application import Application

    if not _owned_applications:
        _owned_applications.append(Application(["lsqgui", *arguments]))
    return _owned_applications[0]


def running_application() -> QApplication | None:
    """Return the caller's `QApplication`, or None if there is none or this module created it."""
    widgets = sys.modules.get("PySide6.QtWidgets")
    return widgets.QApplication.instance() if widgets and not _owned_applications else None


def start_on_display() -> Application:
    platform = _detect_platform()
    if platform:
        _require_libraries(platform == "xcb")
    if not platform or (platform == "xcb" and not _can_connect_to_x_server()):
        raise FitError("no_display")
    return _get_or_create_application()


def start_without_display() -> None:
    """Start Qt for rendering to files. Outside Linux, only the native platform has fonts."""
    if not running_application():
        _require_libraries(x11=False)
        arguments = ["-platform", "offscreen"] if sys.platform == "linux" else []
        _get_or_create_application(*arguments)
