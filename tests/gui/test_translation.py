import re
import runpy

import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel

from lsqgui.gui.settings import apply_language, open_settings
from lsqgui.messages import tr
from tests.reference import ROOT

TOOL = runpy.run_path(str(ROOT / "packaging" / "translate.py"))


@pytest.fixture
def chinese(qapp):
    open_settings().setValue("language", "zh_CN")
    apply_language()
    yield
    open_settings().setValue("language", "en")
    apply_language()


def test_every_text_is_translated_and_compiled(chinese):
    """If this fails, run packaging/translate.py."""
    translations = TOOL["translations"]()
    assert [text for text in TOOL["source_texts"]() if not translations.get(text)] == []
    for text in TOOL["source_texts"]():
        assert tr(text) == translations[text]
        assert set(re.findall(r"{\w+}", text)) == set(re.findall(r"{\w+}", translations[text]))


def test_language_switch_preserves_document(tax_driver, chinese, qtbot):
    before = tax_driver.read_coefficients()
    tax_driver.trigger_action("简体中文")
    qtbot.waitUntil(lambda: tax_driver.window.menus.open_action.text() == "打开…")
    tax_driver.window.model.degree.box.setValue(9)
    assert "个不同的 x 值" in tax_driver.wait_until_idle().window.result.failure.text()
    tax_driver.controller.undo()
    assert tax_driver.wait_until_idle().read_coefficients() == before
    visible_texts = [
        w.text()
        for kind in (QLabel, QAbstractButton)
        for w in tax_driver.window.findChildren(kind)
        if w.isVisible()
    ]
    assert not [text for text in visible_texts if re.search("[a-z]{3}", text)]
