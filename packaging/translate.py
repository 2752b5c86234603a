"""Bring the Chinese translation file up to date with the source, and compile it.

New texts are added as unfinished. Translate them in Qt Linguist, then run this again.
"""

import ast
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree as Xml

from lsqgui.messages import CATALOGUE

ROOT = Path(__file__).resolve().parents[1]
FILE = ROOT / "resources" / "translations" / "lsqgui_zh_CN.ts"
MARKER_FUNCTIONS = ("tr", "mark_for_translation")


def source_texts() -> list[str]:
    """The catalogue, and every literal that is passed to one of `MARKER_FUNCTIONS`."""
    calls = (
        node
        for path in sorted((ROOT / "lsqgui").rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKER_FUNCTIONS
    )
    literals = (str(call.args[0].value) for call in calls if isinstance(call.args[0], ast.Constant))
    return sorted({*CATALOGUE.values(), *literals})


def translations() -> dict[str, str]:
    messages = Xml.parse(FILE).iter("message")
    return {m.findtext("source", ""): m.findtext("translation", "") for m in messages}


def write_translations(translation_by_source: dict[str, str]) -> None:
    root = Xml.Element("TS", version="2.1", language="zh_CN", sourcelanguage="en")
    context = Xml.SubElement(root, "context")
    Xml.SubElement(context, "name").text = "lsqgui"
    for text in source_texts():
        message = Xml.SubElement(context, "message")
        Xml.SubElement(message, "source").text = text
        state = {} if translation_by_source.get(text) else {"type": "unfinished"}
        Xml.SubElement(message, "translation", state).text = translation_by_source.get(text)
    Xml.indent(root)
    Xml.ElementTree(root).write(FILE, "utf-8", xml_declaration=True)
    compiler = shutil.which("pyside6-lrelease", path=Path(sys.executable).parent)
    subprocess.run([compiler or "pyside6-lrelease", FILE], check=True)


if __name__ == "__main__":
    write_translations(translations())
