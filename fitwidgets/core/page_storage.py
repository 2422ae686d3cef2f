"""The browser's storage, for Python that runs in an exported page."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any


class PageStorage:
    """Texts that a page keeps between visits, by name. Each page address has its own.

    `texts` is what was stored when the page opened, or None if the browser allows no storage.
    `send` carries a write to the browser.

    >>> storage = PageStorage({"quiz": "first"}, send=lambda message: None)
    >>> stop = storage.observe(lambda name: print(name, storage.read("quiz")))
    >>> storage.receive({"name": "quiz", "text": "from another tab"})
    quiz from another tab
    """

    def __init__(
        self, texts: Mapping[str, str] | None, send: Callable[[dict[str, Any]], object]
    ) -> None:
        self.available = texts is not None
        self._texts = dict(texts or {})
        self._send = send
        self._observers: list[Callable[[str], object]] = []

    def read(self, name: str) -> str | None:
        return self._texts.get(name)

    def write(self, name: str, text: str | None, progress: tuple[int, int] | None = None) -> None:
        """Stores `text`, or with None removes it. A course's index shows (done, total)."""
        self._keep(name, text)
        self._send({"name": name, "text": text, "progress": progress})

    def observe(self, observer: Callable[[str], object]) -> Callable[[], None]:
        """Calls `observer(name)` when another tab writes that name, or `available` changes as it
        is written (the storage can fill up). Returns the function that stops it.
        """
        self._observers.append(observer)

        def stop() -> None:
            if observer in self._observers:
                self._observers.remove(observer)

        return stop

    def receive(self, news: Mapping[str, Any]) -> None:
        """Takes the browser's word of a name's new `text`, or that storage is `available`."""
        if "text" in news:
            self._keep(news["name"], news["text"])
        self.available = news.get("available", self.available)
        for observer in list(self._observers):
            observer(news["name"])

    def _keep(self, name: str, text: str | None) -> None:
        if text is None:
            self._texts.pop(name, None)
        else:
            self._texts[name] = text


# Set in a page before its first cell runs, and to an empty storage in the export's trial run.
current: PageStorage | None = None
