"""Decides which printed outputs a reader's changes can leave behind."""

import ast
from typing import Any, Literal

from fitwidgets.export.document import Document
from fitwidgets.export.kernel.formats import WIDGET
from fitwidgets.export.statements import statements_of
from fitwidgets.export.trial_run import TrialRun

# "rerun": running the cell again brings it up to date. "start": it would not, or it would replace
# a widget.
Staleness = Literal["rerun", "start"]


def has_widget(outputs: list[dict[str, Any]]) -> bool:
    return any(WIDGET in output.get("data", ()) for output in outputs)


def stale_cells(document: Document, trial: TrialRun) -> dict[int, Staleness]:
    """The cells whose output can go out of date. Any other cell's always holds."""
    all_outputs = trial.snapshot["outputs"]
    if not any(map(has_widget, all_outputs.values())):
        return {}
    statements = statements_of(document.cells)
    derived: set[str] = set()  # worked out once from something changeable
    kinds: dict[int, Staleness] = {}
    for cell in document.cells:
        own = [statement for statement in statements if statement.cell is cell]
        reads: set[str] = set()
        bound: set[str] = set()
        for statement in own:
            used = statement.reads | statement.reads_later
            names = {
                node.id
                for node in ast.walk(statement.node)
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            } & statement.writes
            reads |= used - bound
            bound |= names
            derived = derived | names if used & (trial.changeable | derived) else derived - names
        outputs = all_outputs.get(str(cell.number), [])
        if all(has_widget([output]) for output in outputs):
            continue
        # A widget or Live that another cell uses must stay the one that the page shows.
        others = [other for other in statements if other.cell is not cell]
        made = bound & trial.changeable
        shares = any(made & (other.reads | other.reads_later) for other in others)
        if has_widget(outputs) or shares:
            kinds[cell.number] = "start"
        elif reads & trial.changeable:
            kinds[cell.number] = "rerun"
        elif reads & derived:
            kinds[cell.number] = "start"
    return kinds
