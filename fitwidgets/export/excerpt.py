"""Cuts one tagged cell out of a notebook, with only the earlier statements that it needs."""

import ast
import json
import re
import symtable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from fitwidgets.export.document import Cell, Document
from fitwidgets.export.kernel import wire
from fitwidgets.export.rehearsal import CellError, Rehearsal, rehearse

_ADVICE = "If it needs more of the notebook, tag those earlier cells setup."
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class _Statement:
    cell: Cell
    node: ast.stmt
    reads: set[str]
    reads_later: set[str]  # inside functions, which look names up only when they are called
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

    whole = rehearse(replace(document, cells=(*map(_forgiving, earlier), target)), data)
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


def _forgiving(cell: Cell) -> Cell:
    """The cell with each statement allowed to fail, as one that a page cannot run will."""
    guard = "try: exec({!r})\nexcept Exception: pass"
    return replace(cell, source="\n".join(guard.format(ast.unparse(node)) for node in _body(cell)))


def _set_up(earlier: list[Cell], target: Cell) -> list[Cell]:
    imported: set[str] = set()
    statements = [found for cell in (*earlier, target) for found in _statements(cell, imported)]
    kept = [
        index
        for index, found in enumerate(statements)
        if found.cell is target or "setup" in found.cell.tags or "*" in found.writes
    ]
    for index in kept:  # grows as it goes
        kept += sorted(_suppliers(statements, index).difference(kept))
    cells = []
    for cell in earlier:
        nodes = [statements[index].node for index in sorted(kept) if statements[index].cell is cell]
        if nodes:
            # `pass` keeps the last expression from being displayed.
            cells.append(replace(cell, source="\n".join([*map(ast.unparse, nodes), "pass"])))
    return cells


def _suppliers(statements: list[_Statement], index: int) -> set[int]:
    """The statements that can decide the value of a name that the one at `index` reads."""
    reader = statements[index]
    found = {i for i in range(index, len(statements)) if statements[i].writes & reader.reads_later}
    wanted = reader.reads | reader.reads_later
    for i in reversed(range(index)):
        if statements[i].writes & wanted:
            found.add(i)
            wanted -= _rebound(statements[i].node)
    return found


def _rebound(node: ast.stmt) -> set[str]:
    """The names whose earlier values cannot matter after this statement."""
    if isinstance(node, ast.Assign):
        return {target.id for target in node.targets if isinstance(target, ast.Name)}
    return {node.name} if isinstance(node, _DEFINITIONS) else set()


def _body(cell: Cell) -> list[ast.stmt]:
    # Lines for IPython bind nothing that a page could use.
    for source in (cell.source, re.sub(r"(?m)^[%!].*", "", cell.source)):
        with suppress(SyntaxError):
            compile(source, "", "exec")
            return ast.parse(source).body
    return []


def _statements(cell: Cell, imported: set[str]) -> list[_Statement]:
    statements = []
    for node in _body(cell):
        scope = symtable.symtable(ast.unparse(node), "", "exec")
        reads = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced()}
        changed = [part.target for part in ast.walk(node) if isinstance(part, ast.AugAssign)]
        reads = reads.union(*map(_root, changed))
        statements.append(_Statement(cell, node, reads, _globals(scope), _writes(node, imported)))
    return statements


def _globals(scope: symtable.SymbolTable) -> set[str]:
    """The global names used by the functions inside `scope`."""
    names: set[str] = set()
    for inner in scope.get_children():
        names |= {symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global()}
        names |= _globals(inner)
    return names


def _root(node: ast.AST) -> set[str]:
    """The name at the start of a chain such as `lab.live.update`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _writes(node: ast.AST, imported: set[str]) -> set[str]:
    if isinstance(node, ast.Lambda):
        return set()
    if isinstance(node, _DEFINITIONS):
        hooked = {name for decorator in node.decorator_list for name in _root(decorator)}
        return {node.name} | (hooked - imported)  # as in @button.on_click
    if isinstance(node, ast.comprehension):
        return _writes(node.iter, imported)  # its own variable is local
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
            writes = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} - imported
        elif isinstance(node.func, ast.Attribute):
            writes = _root(node.func) if called == "seed" else _root(node.func) - imported
    return writes.union(*(_writes(child, imported) for child in ast.iter_child_nodes(node)))
