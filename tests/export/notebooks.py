"""Writes small notebooks, and reads back what an exported page holds."""

import gzip
import json
import re
from base64 import b64decode

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook


def code(source, *tags, **metadata):
    return new_code_cell(source, metadata={"tags": list(tags), **metadata})


def prose(source, **fields):
    return new_markdown_cell(source, **fields)


def write_notebook(path, *cells, **metadata):
    """Write `cells`, where a plain string is a code cell."""
    path.parent.mkdir(parents=True, exist_ok=True)
    made = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=made, metadata=metadata), path)
    return path


class Contents:
    """An exported page with its compressed parts opened."""

    def __init__(self, path):
        self.html = path.read_text("utf-8")
        found = re.findall(r'data-parcel="(\w+)">([^<]*)<', self.html)
        parcels = {name: gzip.decompress(b64decode(text)) for name, text in found}
        self.everything = b"".join([self.html.encode(), *parcels.values()]).decode(errors="replace")
        self.snapshot = json.loads(parcels["picture"])["snapshot"]
        self.front_ends = list(json.loads(parcels["picture"])["frontEnds"])
        self.program = json.loads(parcels["program"])
        self.files = [name for name, _ in self.program["sizes"]]
        self.data_files = [name.rpartition("/")[2] for name in self.files if name[:6] == "files/"]

    def printed(self, cell):
        outputs = self.snapshot["outputs"][str(cell)]
        return "".join(out.get("text") or out["data"]["text/plain"] for out in outputs).strip()
