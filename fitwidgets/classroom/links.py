"""Links that open the lessons of a teacher's GitHub repository on Binder, a JupyterHub or Colab."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode

from fitwidgets.classroom.lessons import copy_lessons, lessons

BINDER = "https://mybinder.org"
COLAB = "https://colab.research.google.com"
DEFAULT_BRANCH = "HEAD"

_OWNER_AND_NAME = re.compile(r"([A-Za-z0-9][A-Za-z0-9-]*)/(?!\.+$)([A-Za-z0-9._-]+?)(?:\.git)?")
# A teacher may paste any page of the hub, and its address may hold a token.
_HUB = re.compile(
    r"(https?://[A-Za-z0-9.-]+(?::\d+)?(?:/[\w.~-]+)*?)(?:/(?:hub|user)(?:/[^?#]*)?|/)?(?:[?#].*)?",
    re.ASCII,
)

INSTALL_CELL = """\
# Run this cell first. It installs fitwidgets for as long as this Colab machine is yours.
import sys

# fitwidgets needs a newer chardet than Colab may have loaded. This saves a restart.
for module in [name for name in sys.modules if name.split(".")[0] == "chardet"]:
    del sys.modules[module]

%pip install -q "fitwidgets[tables] @ git+{address}"\
"""


class Repository(NamedTuple):
    owner: str
    name: str
    ref: str

    @classmethod
    def checked(cls, text: str, ref: str) -> Repository:
        if not (match := _OWNER_AND_NAME.fullmatch(text)):
            raise ValueError(f"Give the GitHub repository as OWNER/REPO, not {text!r}.")
        if not re.fullmatch(r"[^\s-]\S*", ref):
            raise ValueError(f"Give --ref as the name of a branch, tag or commit, not {ref!r}.")
        return cls(match[1], match[2], ref)

    @property
    def address(self) -> str:
        return f"https://github.com/{self.owner}/{self.name}"


def binder_link(repository: Repository, lesson: Path) -> str:
    owner, name, ref = repository
    query = urlencode({"urlpath": f"lab/tree/lessons/{lesson.name}"})
    return f"{BINDER}/v2/gh/{owner}/{name}/{quote(ref, safe='')}?{query}"


def hub_link(repository: Repository, lesson: Path, hub: str) -> str:
    """nbgitpuller's link, which updates a student's copy and keeps their changes."""
    if not (match := _HUB.fullmatch(hub)):
        raise ValueError(f"Give --hub as an address like https://hub.example.edu, not {hub!r}.")
    query = {
        "repo": repository.address,
        "urlpath": f"lab/tree/{repository.name}/lessons/{lesson.name}",
    }
    if repository.ref != DEFAULT_BRANCH:
        query["branch"] = repository.ref
    return f"{match[1]}/hub/user-redirect/git-pull?{urlencode(query)}"


def colab_link(repository: Repository, lesson: Path, folder: Path) -> str:
    owner, name, ref = repository
    path = quote(f"{ref}/{folder.resolve().name}/{lesson.name}")
    return f"{COLAB}/github/{owner}/{name}/blob/{path}"


def with_install_cell(repository: Repository, lesson: Path) -> bytes:
    # Percent-encoded, a ref means nothing to IPython or the shell, and pip decodes it.
    pin = "" if repository.ref == DEFAULT_BRANCH else f"@{quote(repository.ref)}"
    notebook = json.loads(lesson.read_bytes())
    install: dict[str, object] = {
        "cell_type": "code",
        "id": "install-fitwidgets",
        "metadata": {},
        "execution_count": None,
        "outputs": [],
        "source": INSTALL_CELL.format(address=repository.address + pin).splitlines(keepends=True),
    }
    notebook["cells"].insert(0, install)
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True)}\n".encode()


def lesson_links(repository: Repository, hub: str | None, colab: Path | None) -> str:
    """Each lesson's links. With `colab`, also writes the copies that Colab's links lead to."""
    paragraphs = []
    for lesson in lessons():
        binder = binder_link(repository, lesson)
        links = {"Binder": binder, "Badge": f"[![Binder]({BINDER}/badge_logo.svg)]({binder})"}
        if hub is not None:
            links["Hub"] = hub_link(repository, lesson, hub)
        if colab is not None:
            links["Colab"] = colab_link(repository, lesson, colab)
        rows = (f"  {label:<6}  {link}" for label, link in links.items())
        paragraphs.append("\n".join([lesson.stem, *rows]))
    if colab is not None:
        report = copy_lessons(colab, lambda lesson: with_install_cell(repository, lesson))
        paragraphs.append(f"{report}\nCommit that folder at the top of the repository, and push.")
    elif hub is None:
        paragraphs.append("Add --hub URL for nbgitpuller links, or --colab FOLDER for Colab's.")
    return "\n\n".join(paragraphs)
