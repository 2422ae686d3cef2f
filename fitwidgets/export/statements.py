"""Which names each statement of a notebook reads and writes, worked out without running it."""

import ast
import re
import symtable
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from fitwidgets.export.cells import Cell

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    cell: Cell
    node: ast.stmt
    reads: set[str]
    reads_later: set[str]  # inside functions, which look names up only when they are called
    writes: set[str]  # the names it binds, and the objects it may change


def statements_of(cells: Iterable[Cell]) -> list[Statement]:
    imported: set[str] = set()
    return [found for cell in cells if cell.runs for found in _statements(cell, imported)]


def idle_cells(cells: Sequence[Cell]) -> list[Cell]:
    """The cells that show neither code nor output, and that no other cell needs."""
    statements = statements_of(cells)

    def is_needed(statement: Statement, idle: list[Cell]) -> bool:
        others = [other for other in statements if other.cell not in idle]
        if any(statement.writes & (other.reads | other.reads_later) for other in others):
            return True
        if isinstance(statement.node, (ast.Assign, ast.AnnAssign, ast.Import, *_DEFINITIONS)):
            return False
        # Any other call may be made for its effect, as in random.seed(1).
        calls = [part.func for part in ast.walk(statement.node) if isinstance(part, ast.Call)]
        shows = ast.unparse(statement.node).startswith(("print(", "display(", "assert "))
        return "*" in statement.writes or (bool(calls) and not shows)

    idle = [cell for cell in cells if cell.input == cell.output == "removed"]
    idle = [cell for cell in idle if "setup" not in cell.tags]
    while needed := [one.cell for one in statements if one.cell in idle and is_needed(one, idle)]:
        idle = [cell for cell in idle if cell not in needed]
    return idle


def suppliers(statements: list[Statement], index: int) -> set[int]:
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


def body_of(cell: Cell) -> list[ast.stmt]:
    # Lines for IPython bind nothing that a page could use.
    for source in (cell.source, re.sub(r"(?m)^[%!].*", "", cell.source)):
        with suppress(SyntaxError):
            compile(source, "", "exec")
            return ast.parse(source).body
    return []


def _statements(cell: Cell, imported: set[str]) -> list[Statement]:
    statements = []
    for node in body_of(cell):
        scope = symtable.symtable(ast.unparse(node), "", "exec")
        reads = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced()}
        changed = [part.target for part in ast.walk(node) if isinstance(part, ast.AugAssign)]
        reads = reads.union(*map(_root, changed))
        statements.append(Statement(cell, node, reads, _globals(scope), _writes(node, imported)))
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
