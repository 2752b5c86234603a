"""User-defined named formulas, stored in the configuration directory."""

import json

from lsqgui.common.problems import FitError, UsageError
from lsqgui.document.storage import get_config_directory, open_atomic_writer
from lsqgui.engine.expression.parse import parse_model
from lsqgui.engine.models.library import find_model

_FILE_NAME = "models.json"


def load_saved_models() -> dict[str, str]:
    path = get_config_directory() / _FILE_NAME
    try:
        models = json.loads(path.read_bytes())["models"] if path.exists() else {}
        return {str(name): str(formula) for name, formula in models.items()}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise FitError("cannot_open", path=str(path), reason=str(error)) from None


def _is_model(text: str) -> bool:
    try:
        return bool(find_model(text) or parse_model(text))
    except UsageError:
        return False


def save_model(name: str, formula: str | None) -> None:
    """Save `formula` under `name`; None deletes the entry."""
    if formula is not None and _is_model(name):
        raise UsageError("model_name_taken", name=name)
    models = {key: text for key, text in (load_saved_models() | {name: formula}).items() if text}
    get_config_directory().mkdir(parents=True, exist_ok=True)
    with open_atomic_writer(get_config_directory() / _FILE_NAME, ()) as file:
        file.write(json.dumps({"version": 1, "models": models}, indent=1).encode())


def resolve_model(text: str) -> str:
    """Expand a saved name to its formula, so that projects are portable; else return `text`."""
    if _is_model(text):
        return text
    saved = {name.casefold(): formula for name, formula in load_saved_models().items()}
    return saved.get(text.strip().casefold(), text)
