"""The `fitwidgets export` command."""

import sys
from argparse import ArgumentParser, Namespace
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from fitwidgets.export.frame import iframe

if TYPE_CHECKING:
    from fitwidgets.export.build import Export

_INSTALL = 'Install the export extra: in the fitwidgets folder, run pip install ".[export]"'


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, help="a notebook, a folder of them, or a .py file ending in a widget")
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help="the .html file to write; a folder, with --offline or a folder of notebooks",
    )
    add("--offline", action="store_true", help="include the runtime, and contact no other host")
    add("--cell", metavar="TAG", help="export only the code cell with this tag")
    add(
        "--data",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="files that the code reads, or folders to take those from; students can read them too",
    )
    code = parser.add_mutually_exclusive_group()
    for flag, shown, effect in (
        ("hide", False, "leave the code out of view (the default for a script or one cell)"),
        ("show", True, "unfold the code (a notebook's is folded by default)"),
    ):
        code.add_argument(
            f"--{flag}-code", dest="show_code", action="store_const", const=shown, help=effect
        )


def run(args: Namespace) -> None:
    try:
        from fitwidgets.export.build import export
    except ModuleNotFoundError as error:
        raise ValueError(f"exporting needs {error.name}. {_INSTALL}") from error
    if int(metadata.version("ipywidgets").partition(".")[0]) < 8:
        raise ValueError(f"exporting needs ipywidgets 8 or later. {_INSTALL}")
    made = export(
        args.source,
        args.output,
        offline=args.offline,
        cell=args.cell,
        show_code=args.show_code,
        data=args.data,
        progress=lambda step: print(step, file=sys.stderr, flush=True),
    )
    print(_report(made, args.output))


def _some(names: list[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")


def _report(made: "Export", output: Path) -> str:
    lines = []
    for name, page in made.pages.items():
        path = made.entry.with_name(name)
        lines.append(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)")
        if page.files:
            lines.append(f"  Files in it, which students can read: {', '.join(page.files)}")
        lines += [f"  {note}" for note in page.notes]
    if made.entry.name not in made.pages:
        lines.append(f"Wrote {made.entry}")
    if not any(page.files for page in made.pages.values()):
        lines.append("No data files went in.")
    if made.unused_data:
        lines.append(f"Left out {_some(made.unused_data)}: no code reads or names that.")
    if made.private_data:
        lines.append(f"Left out {_some(made.private_data)}: no notebook, page or work goes in.")
    lines += [f"Removed {name}, left from an earlier export." for name in made.removed]
    if made.heights is None:
        lines.append(
            "Found no Chrome, Edge or Chromium to draw the pages in. They have no pictures for "
            "the index or for readers without scripts, and the height below is a guess."
        )
    address = output.name if made.entry == output else f"{output.resolve().name}/{made.entry.name}"
    lines += [
        "",
        "To embed it, upload it and set src to its address:",
        iframe(address, made.title, made.heights),
    ]
    return "\n".join(lines)
