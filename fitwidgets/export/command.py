"""The `fitwidgets export` command."""

import sys
from argparse import ArgumentParser, Namespace
from html import escape
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from fitwidgets.export.build import Export

SANDBOX = "allow-scripts allow-downloads allow-popups allow-popups-to-escape-sandbox"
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
        help="files or folders that the code reads; students can read them too",
    )
    code = parser.add_mutually_exclusive_group()
    for flag, shown, usual in (
        ("hide", False, "a script or one cell"),
        ("show", True, "notebooks"),
    ):
        code.add_argument(
            f"--{flag}-code",
            dest="show_code",
            action="store_const",
            const=shown,
            help=f"{flag} the code (the default for {usual})",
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


def iframe(address: str, title: str) -> str:
    """The HTML that puts a page inside another, in ASCII so that any terminal can print it."""
    title = escape(title).encode("ascii", "xmlcharrefreplace").decode()
    return (
        f'<iframe src="{quote(address)}" title="{title}" width="100%" height="800" '
        f'style="border: 0" loading="lazy" sandbox="{SANDBOX}"></iframe>'
    )


def _report(made: "Export", output: Path) -> str:
    lines = []
    for name, page in made.pages.items():
        path = made.entry.with_name(name)
        lines.append(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)")
        if page.files:
            lines.append(f"  Files in it, which students can read: {', '.join(page.files)}")
        if page.set_up:
            lines.append(f"  It also holds code from cells: {', '.join(map(str, page.set_up))}")
        lines += [f"  Left out, as it is on another host: {one}" for one in page.left_out]
    if made.entry.name not in made.pages:
        lines.append(f"Wrote {made.entry}")
    if not any(page.files for page in made.pages.values()):
        lines.append("No data files went in.")
    lines += [f"Left out {name}: no notebook names it." for name in made.unused_data]
    lines += [f"Removed {name}, left from an earlier export." for name in made.removed]
    address = output.name if made.entry == output else f"{output.resolve().name}/{made.entry.name}"
    lines += ["", "To embed it, upload it and set src to its address:", iframe(address, made.title)]
    return "\n".join(lines)
