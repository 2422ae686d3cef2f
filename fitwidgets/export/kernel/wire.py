"""The JSON that passes between a page and its Python."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable
from datetime import date
from typing import Any

Models = dict[str, dict[str, Any]]  # by model id: {"state", "buffer_paths", "buffers"}

_REFERENCE = re.compile(r'(?:"IPY_MODEL_|"model_id":")([^"]+)"')
_SHARED_LENGTH = 1000


def _plain(value: Any) -> Any:
    if isinstance(value, bytes | bytearray | memoryview):
        return b64encode(bytes(value)).decode()
    if isinstance(value, date):
        return value.isoformat()
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a widget cannot send a {type(value).__name__} to the page")


def dumps(value: Any) -> str:
    """JSON with binary data as base64, and NaN and infinities as words, as Jupyter sends them."""
    try:
        return json.dumps(value, default=_plain, allow_nan=False, separators=(",", ":"))
    except ValueError:
        words = json.loads(json.dumps(value, default=_plain), parse_constant=_as_word)
        return dumps(words)


def _as_word(constant: str) -> str:
    return repr(float(constant))


def shown_models(outputs: Any, models: Models) -> Models:
    """The models that `outputs` display, directly or inside others, in the order they are met."""
    shown: Models = {}
    waiting = _REFERENCE.findall(dumps(outputs))
    for name in waiting:
        if name in models and name not in shown:
            shown[name] = models[name]
            waiting += _REFERENCE.findall(dumps(models[name]["state"]))
    # A jslink points at its two ends, and nothing points at it.
    for name, model in models.items():
        is_link = model["state"]["_model_name"] in ("LinkModel", "DirectionalLinkModel")
        if is_link and shown.keys() >= set(_REFERENCE.findall(dumps(model["state"]))):
            shown[name] = model
    return shown


def share_long_texts(models: Models) -> list[str]:
    """Move long strings, such as a widget class's source, to one list that models point into."""
    texts: dict[str, int] = {}
    for model in models.values():
        state = model["state"]
        long = [k for k, v in state.items() if isinstance(v, str) and len(v) > _SHARED_LENGTH]
        model["texts"] = {key: texts.setdefault(state.pop(key), len(texts)) for key in long}
    return list(texts)
