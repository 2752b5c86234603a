"""The libraries that Qt needs on Linux. The set-up script runs this, so it has few imports."""

from __future__ import annotations

import ctypes
import shutil
import sys

# Each library's package under apt, dnf and pacman.
_REQUIRED_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
_X11_LIBRARIES = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": (
        "libxcb-render-util0",
        "xcb-util-renderutil",
        "xcb-util-renderutil",
    ),
    **{
        f"libxcb-{name}.so.{version}": (f"libxcb-{name}{version}", "libxcb", "libxcb")
        for name, version in (("randr", 0), ("shape", 0), ("sync", 1), ("xfixes", 0), ("xkb", 1))
    },
}
_INSTALLERS = (
    ["apt-get", "install", "-y"],
    ["dnf", "install", "-y"],
    ["pacman", "-S", "--noconfirm"],
)


def _can_load_library(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def find_missing_libraries(x11: bool) -> list[str]:
    required = (
        [*_REQUIRED_LIBRARIES, *(_X11_LIBRARIES if x11 else ())] if sys.platform == "linux" else []
    )
    return [name for name in required if not _can_load_library(name)]


def build_install_command(names: list[str]) -> list[str]:
    installer_index = next(
        (i for i, command in enumerate(_INSTALLERS) if shutil.which(command[0])), 0
    )
    return [
        *_INSTALLERS[installer_index],
        *dict.fromkeys(
            (_REQUIRED_LIBRARIES | _X11_LIBRARIES)[name][installer_index] for name in names
        ),
    ]
