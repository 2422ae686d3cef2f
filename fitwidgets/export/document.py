"""Reads a notebook or script into the cells of a page."""

from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path

import nbformat

MAX_SOURCE_BYTES = 100_000_000


@dataclass(frozen=True)
class Cell:
    number: int  # its place in the notebook, from 1
    is_code: bool
    source: str
    tags: frozenset[str] = frozenset()
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    path: Path
    cells: tuple[Cell, ...]

    @property
    def is_script(self) -> bool:
        return self.path.suffix.lower() == ".py"

    @property
    def code(self) -> dict[str, str]:
        """Each code cell's source, by its number."""
        return {str(cell.number): cell.source for cell in self.cells if cell.is_code}

    def place(self, cell: int | str, line: int | None = None) -> str:
        """Where something is, in the words of an error message."""
        parts = [self.path.name, not self.is_script and f"cell {cell}", line and f"line {line}"]
        return ", ".join(part for part in parts if isinstance(part, str))


def read_documents(source: Path) -> list[Document]:
    """The notebook or script at `source`, or every notebook directly in that folder."""
    if not source.exists():
        raise ValueError(f"there is no file or folder {source}")
    if not source.is_dir():
        return [_read(source)]
    notebooks = [path for path in sorted(source.iterdir()) if path.suffix.lower() == ".ipynb"]
    documents = [_read(path) for path in notebooks if not path.name.startswith(".")]
    if not documents:
        raise ValueError(f"{source} holds no notebook (.ipynb)")
    return documents


def _read(path: Path) -> Document:
    if path.suffix.lower() not in (".ipynb", ".py"):
        raise ValueError(f"{path} is not a notebook (.ipynb), a script (.py) or a folder")
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise ValueError(f"{path} is over {MAX_SOURCE_BYTES // 10**6} MB; clear its outputs first")
    cells = _script_cells(path) if path.suffix.lower() == ".py" else _notebook_cells(path)
    if not cells:
        raise ValueError(f"{path} has nothing to export")
    return Document(path, tuple(cells))


def _script_cells(path: Path) -> list[Cell]:
    try:
        return [Cell(1, True, decode_source(path.read_bytes()))]
    except (SyntaxError, UnicodeDecodeError) as error:
        raise ValueError(f"Python cannot read {path}: save it as UTF-8 ({error})") from error


def _notebook_cells(path: Path) -> list[Cell]:
    content = path.read_bytes()
    try:
        notebook = nbformat.reads(content, as_version=4)
        language = notebook.metadata.get("kernelspec", {}).get("language", "python")
        cells = [
            Cell(
                number,
                cell.cell_type == "code",
                cell.source,
                frozenset(cell.metadata.get("tags", ())),
                cell.get("attachments", {}),
            )
            for number, cell in enumerate(notebook.cells, 1)
            if cell.cell_type in ("code", "markdown") and cell.source.strip()
        ]
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a valid notebook: {error.__cause__ or error}") from error
    if not language.lower().startswith("python"):
        raise ValueError(f"{path} is a notebook in {language}, and a page runs only Python")
    return [cell for cell in cells if "remove-cell" not in cell.tags]
