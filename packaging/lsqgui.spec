# The PyInstaller recipe that bundle.py runs.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))
UNUSED_MODULES = [
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "DBus", "Test", "UiTools")),
    *("scipy", "pandas", "matplotlib", "PIL", "h5py", "numba", "OpenGL", "IPython", "tkinter"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "numpy.f2py", "numpy.testing", "pytest"),
    *("setuptools", "ssl", "readline", "sqlite3", "hypothesis", "mypy"),
]
UNUSED_FILES = re.compile(
    r"Qt6(Network|Qml|Quick|Pdf|VirtualKeyboard|Egl|WlShell)|opengl32sw"
    r"|plugins/(egldeviceintegrations|generic|imageformats|iconengines|networkinformation|tls)/"
    r"|q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|gtk3|tvirtualkeyboard)"
    r"|Qt/translations/(?!qtbase_zh_CN)|PySide6/translations/(?!qtbase_zh_CN)"
    # What only the GTK theme plug-in would have brought along.
    r"|^lib(gtk|gdk|pango|cairo|atk|atspi|epoxy|harfbuzz|pixman|thai|datrie|fribidi|jpeg|gio|graphite)"
)

# An .app is signed as it is built, so its licences must be among its data.
licences = [(str(ROOT / "build" / "licences"), "licences")] if sys.platform == "darwin" else []
found = Analysis(
    [str(ROOT / "packaging" / "entry.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "resources"), "resources"), *licences, *collect_data_files("chardet")],
    hiddenimports=collect_submodules("lsqgui") + collect_submodules("chardet"),
    excludes=UNUSED_MODULES,
)


def kept(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(entry[0].replace("\\", "/"))]


icon = str(ROOT / "resources" / "icons" / "lsqgui.png")
code = PYZ(found.pure)
# Windows needs two programs: one with no console for the window, and one for the command line.
consoles = {"lsqgui": sys.platform == "linux"} | ({"lsqgui-cli": True} if sys.platform == "win32" else {})
programs = [
    EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=None if sys.platform == "linux" else icon)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, kept(found.binaries), kept(found.datas), name="lsqgui")
if sys.platform == "darwin":
    project = {"CFBundleTypeName": "lsqgui project", "CFBundleTypeExtensions": ["lsq"]}
    BUNDLE(folder, name="lsqgui.app", icon=icon, info_plist={"CFBundleDocumentTypes": [project]})
