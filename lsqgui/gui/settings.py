"""Persistent settings and the interface language."""

import os
from functools import cache, partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QSettings, QTranslator

from lsqgui.common.resource_paths import RESOURCES
from lsqgui.document.storage import get_config_directory
from lsqgui.messages import set_translator

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
_MAX_RECENT_FILES = 10


def open_settings() -> QSettings:
    return QSettings(str(get_config_directory() / "settings.ini"), QSettings.Format.IniFormat)


def read_setting_list(key: str) -> list[str]:
    value = open_settings().value(key, [], list)
    return [str(item) for item in value if item] if isinstance(value, list) else []


@cache
def _load_translators() -> tuple[QTranslator, QTranslator]:
    application_translator = QTranslator()
    qt_translator = QTranslator()
    application_translator.load("lsqgui_zh_CN", str(RESOURCES / "translations"))
    qt_translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return application_translator, qt_translator


def apply_language() -> None:
    """Install the translators for the configured language, or else the system language."""
    system = "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"
    chinese = (open_settings().value("language") or system) == "zh_CN"
    for translator in (
        _load_translators() if chinese or _load_translators.cache_info().currsize else ()
    ):
        QCoreApplication.removeTranslator(translator)
        if chinese:
            QCoreApplication.installTranslator(translator)
    set_translator(partial(QCoreApplication.translate, "lsqgui") if chinese else str)


def record_recent_path(path: str, recent: bool = True) -> None:
    """Store the directory of `path` for file dialogs, and if `recent` add it to Open Recent."""
    store = open_settings()
    path = os.path.abspath(path)
    store.setValue("folder", os.path.dirname(path))
    if recent:
        paths = dict.fromkeys([path, *read_setting_list("recent")])
        store.setValue("recent", list(paths)[:_MAX_RECENT_FILES])
