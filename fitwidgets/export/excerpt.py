"""Cuts one tagged cell out of a notebook, with only the earlier statements that it needs."""

import ast
import json
import re
from dataclasses import dataclass, replace
from typing import Any

from fitwidgets.export.document import Cell, Document
from fitwidgets.export.kernel import wire
from fitwidgets.export.rehearsal import CellError, Rehearsal, rehearse

_ADVICE = "If it needs more of the notebook, tag those earlier cells setup."
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


@dataclass(frozen=True)
class _Statement:
    cell: Cell
    node: ast.stmt
    reads: set[str]
    writes: set[str]  # the names it binds, and the objects it may change


def rehearse_excerpt(
    document: Document, tag: str, data: dict[str, bytes]
) -> tuple[Document, Rehearsal]:
    """The cell tagged `tag` after its set-up, checked to show what it shows in the notebook."""
    tagged = [cell for cell in document.cells if tag in cell.tags and cell.is_code]
    if len(tagged) != 1:
        tags = ", ".join(sorted({tag for cell in document.cells for tag in cell.tags})) or "none"
        raise ValueError(
            f"--cell needs one code cell tagged {tag}, and {document.path.name} has "
            f"{len(tagged)}. Its tags: {tags}."
        )
    target = tagged[0]
    earlier = [cell for cell in document.cells if cell.is_code and cell.number < target.number]
    excerpt = replace(document, cells=(*_set_up(earlier, target), target))
    try:
        rehearsal = rehearse(excerpt, data)
    except CellError as error:
        raise CellError(f"{error}\n{_ADVICE}") from None

    def look(run: Rehearsal) -> Any:
        return _appearance(run.snapshot, str(target.number))

    whole = rehearse(replace(document, cells=(*earlier, target)), data, keep_going=True)
    # A cell that draws unseeded numbers differs from itself, and so cannot be compared.
    if look(whole) != look(rehearsal) == look(rehearse(excerpt, data)):
        place = document.place(target.number)
        raise CellError(f"{place}: alone, it shows something other than in the notebook. {_ADVICE}")
    return excerpt, rehearsal


def _appearance(snapshot: dict[str, Any], cell: str) -> Any:
    """What a cell shows, without the model ids, which depend on what ran before it."""
    outputs = snapshot["outputs"].get(cell)
    models = [
        {**model, "texts": [snapshot["texts"][index] for index in model["texts"].values()]}
        for model in wire.shown_models(outputs, snapshot["models"]).values()
    ]
    return re.sub(r'(IPY_MODEL_|"model_id": ")w\d+', "", json.dumps([outputs, models]))


def _set_up(earlier: list[Cell], target: Cell) -> list[Cell]:
    imported: set[str] = set()
    statements = [found for cell in earlier for found in _statements(cell, imported)]
    needed = {name for found in _statements(target, imported) for name in found.reads}
    kept: list[_Statement] = []
    for statement in reversed(statements):
        if "setup" in statement.cell.tags or "*" in statement.writes or statement.writes & needed:
            kept.append(statement)
            needed = (needed - _rebound(statement.node)) | statement.reads
    # A function looks its names up when it is called, which may be after later definitions.
    functions = [
        found for found in kept if any(isinstance(n, _SCOPES) for n in ast.walk(found.node))
    ]
    while functions:
        function = functions.pop()
        for later in statements[statements.index(function) + 1 :]:
            if later not in kept and later.writes & function.reads:
                kept.append(later)
                functions.append(later)
    cells = []
    for cell in earlier:
        nodes = [found.node for found in statements if found.cell is cell and found in kept]
        if nodes:
            # `pass` keeps the last expression from being displayed.
            cells.append(replace(cell, source="\n".join([*map(ast.unparse, nodes), "pass"])))
    return cells


def _rebound(node: ast.stmt) -> set[str]:
    """The names whose earlier values cannot matter after this statement."""
    if isinstance(node, ast.Assign):
        return {target.id for target in node.targets if isinstance(target, ast.Name)}
    return {node.name} if isinstance(node, ast.FunctionDef | ast.ClassDef) else set()


def _statements(cell: Cell, imported: set[str]) -> list[_Statement]:
    # Lines for IPython bind nothing that a page could use.
    plain = re.sub(r"(?m)^[%!].*", "", cell.source)
    try:
        body = ast.parse(plain).body
    except SyntaxError:
        return []
    return [_Statement(cell, node, _reads(node), _writes(node, imported)) for node in body]


def _reads(node: ast.AST) -> set[str]:
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    reads = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    if isinstance(node, ast.AugAssign):
        return {name.id for name in names}
    if isinstance(node, _SCOPES):
        reads -= {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
    return reads


def _root(node: ast.AST) -> set[str]:
    """The name at the start of a chain such as `lab.live.update`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _writes(node: ast.AST, imported: set[str]) -> set[str]:
    if isinstance(node, _SCOPES):
        return set() if isinstance(node, ast.Lambda) else {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        names = {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
        imported |= names
        return names
    writes: set[str] = set()
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        writes = _root(node)
    elif isinstance(node, ast.Call):
        called = ast.unparse(node.func).rpartition(".")[2]
        if called in ("link", "dlink", "jslink", "jsdlink"):
            writes = _reads(node) - imported
        elif isinstance(node.func, ast.Attribute):
            writes = _root(node.func) if called == "seed" else _root(node.func) - imported
    return writes.union(*(_writes(child, imported) for child in ast.iter_child_nodes(node)))
