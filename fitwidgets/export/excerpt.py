"""Cuts one tagged cell out of a notebook, with only the earlier statements that it needs."""

import ast
from dataclasses import replace

from fitwidgets.export.cells import Cell
from fitwidgets.export.document import Document
from fitwidgets.export.statements import body_of, statements_of, suppliers
from fitwidgets.export.trial_run import CellError, trial_run

_ADVICE = "If it needs more of the notebook, tag those earlier cells setup."
_UNSEEN = frozenset({"remove-input", "remove-output"})


def excerpt_of(document: Document, tag: str, data: dict[str, bytes]) -> Document:
    """The cell tagged `tag` after its set-up, checked to show what it shows in the notebook."""
    tagged = [cell for cell in document.cells if tag in cell.tags and cell.runs]
    if len(tagged) != 1:
        tags = ", ".join(sorted({tag for cell in document.cells for tag in cell.tags})) or "none"
        raise ValueError(
            f"--cell needs one code cell tagged {tag}, and {document.path.name} has "
            f"{len(tagged)}. Its tags: {tags}."
        )
    target = tagged[0]
    earlier = [cell for cell in document.cells if cell.runs and cell.number < target.number]
    excerpt = replace(document, cells=(*_set_up(earlier, target), target))

    def look(part: Document) -> str:
        return trial_run(part, data).appearance(str(target.number))

    try:
        alone = look(excerpt)
    except CellError as error:
        raise CellError(f"{error}\n{_ADVICE}") from None
    # A cell that draws unseeded numbers differs from itself, and so cannot be compared.
    if look(replace(document, cells=(*map(_forgiving, earlier), target))) != alone == look(excerpt):
        place = document.place(target.number)
        raise CellError(f"{place}: alone, it shows something other than in the notebook. {_ADVICE}")
    return replace(excerpt, withheld=())


def _forgiving(cell: Cell) -> Cell:
    """The cell with each statement allowed to fail, as one that a page cannot run will."""
    guard = "try: exec({!r})\nexcept Exception: pass"
    return replace(
        cell, source="\n".join(guard.format(ast.unparse(node)) for node in body_of(cell))
    )


def _set_up(earlier: list[Cell], target: Cell) -> list[Cell]:
    statements = statements_of([*earlier, target])
    kept = [
        index
        for index, found in enumerate(statements)
        if found.cell is target or "setup" in found.cell.tags or "*" in found.writes
    ]
    for index in kept:  # grows as it goes
        kept += sorted(suppliers(statements, index).difference(kept))
    cells = []
    for cell in earlier:
        nodes = [statements[index].node for index in sorted(kept) if statements[index].cell is cell]
        if nodes:
            source = "\n".join(map(ast.unparse, nodes))
            cells.append(replace(cell, source=source, marks=_UNSEEN))
    return cells
