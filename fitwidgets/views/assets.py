"""The JavaScript and CSS that views send to the browser."""

from __future__ import annotations

import posixpath
import re
from functools import cache
from importlib.resources import files

_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[^"]+)";\n', re.MULTILINE)
_DOC_COMMENT = re.compile(r"^ */\*\*.*?\*/\n", re.MULTILINE | re.DOTALL)


@cache
def read(path: str) -> str:
    return files("fitwidgets.views").joinpath(path).read_text("utf-8")


def script(path: str) -> str:
    """A module with all it imports in one string: a widget's module cannot load its siblings."""
    sources: dict[str, str] = {}

    def include(path: str) -> None:
        if path not in sources:
            for sibling in _IMPORT.findall(read(path)):
                include(posixpath.normpath(posixpath.join(posixpath.dirname(path), sibling)))
            sources[path] = _DOC_COMMENT.sub("", _IMPORT.sub("", read(path)))

    include(path)
    return "\n".join(sources.values())
