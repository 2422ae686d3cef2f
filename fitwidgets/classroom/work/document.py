"""The work file, which is also the hand-in. docs/homework.md describes the format."""

from __future__ import annotations

import json
import re
import unicodedata
import zlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

FORMAT, VERSION = "fitwidgets-work", 1
MOST_BYTES = 1_000_000
LONGEST_NAME = 100
_DEEPEST = 24
_HEAD = re.compile(r'"(format|version|sheet|student)": ("(?:[^"\\]|\\.)*"|\d{1,9})')

Record = dict[str, Any]


class Document(NamedTuple):
    sheet: str
    student: str
    work: Mapping[str, Record]
    damaged: bool = False
    """Part of the file could not be read, and `work` is the rest."""

    def as_text(self) -> str:
        """One key a line, so that damage to one leaves the others readable."""
        head = {"format": FORMAT, "version": VERSION, "sheet": self.sheet, "student": self.student}
        lines = (json.dumps({key: each}, allow_nan=False)[1:-1] for key, each in self.work.items())
        return json.dumps(head)[:-1] + ', "work": {\n' + ",\n".join(lines) + "\n}}\n"


def tidy(words: str, longest: int = LONGEST_NAME) -> str:
    """Somebody's text as one short, printable line."""
    kept = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in words[: 10 * longest])
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))[:longest].rstrip()


def name_key(student: str) -> str:
    """What two ways of typing one name have in common."""
    return "".join(student.casefold().split())


def seed_of(student: str) -> int:
    return zlib.crc32(name_key(student).encode())


def read(data: bytes) -> Document:
    """As much as can be read. If that is nothing, a ValueError's words follow the file's name."""
    if len(data) > MOST_BYTES:
        raise ValueError("is over 1 MB, too large to be a hand-in")
    text = data.decode(json.detect_encoding(data), "replace")
    try:
        content, damaged = _parsed(text), False
    except ValueError:
        content, damaged = _salvaged(text), True
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        if isinstance(content, dict) and "nbformat" in content:
            raise ValueError("is a notebook, not the file that Hand in gives")
        raise ValueError("is not a fitwidgets hand-in" if text.strip() else "is empty")
    version, sheet, student, work = map(content.get, ("version", "sheet", "student", "work"))
    if isinstance(version, int) and version > VERSION:
        raise ValueError("needs a newer fitwidgets")
    if version != VERSION or not isinstance(sheet, str) or not isinstance(work, dict):
        raise ValueError("is damaged")
    whole = {key: record for key, record in work.items() if _is_record(record)}
    name = student if isinstance(student, str) else ""
    return Document(tidy(sheet), tidy(name), whole, damaged or name != student or whole != work)


def _parsed(text: str) -> Any:
    def finite(written: str) -> float:
        if not abs(number := float(written)) < float("inf"):
            raise ValueError(written)
        return number

    try:
        return json.loads(text, parse_constant=finite, parse_float=finite)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _salvaged(text: str) -> dict[str, Any]:
    head, *lines = text.split("\n")
    content: dict[str, Any] = {"work": {}}
    for name, written in _HEAD.findall(head[:2000]):
        with suppress(ValueError):
            content[name] = json.loads(written)
    for line in lines[:1000]:
        with suppress(ValueError):
            content["work"].update(_parsed("{" + line.strip().removesuffix(",") + "}"))
    return content


def _is_record(record: Any) -> bool:
    lists = (
        [record.get(part, []) for part in ("labs", "tasks")] if isinstance(record, dict) else [0]
    )
    return all(
        isinstance(items, list) and all(isinstance(item, dict) for item in items) for items in lists
    ) and _is_shallow(record, _DEEPEST)


def _is_shallow(part: Any, room: int) -> bool:
    inner = part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
    return room > 0 and all(_is_shallow(each, room - 1) for each in inner)
