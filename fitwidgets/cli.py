"""The `fitwidgets` command."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from fitwidgets import __version__
from fitwidgets.classroom import lessons, links
from fitwidgets.classroom.grading import command as grade
from fitwidgets.export import command as export


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fitwidgets", description="Lessons and widgets on R-squared and its relatives."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    lab = commands.add_parser(
        "lab",
        help="copy the lessons to a working folder and open them in JupyterLab",
        epilog="Other options go to JupyterLab; write them as --port=8890.",
        allow_abbrev=False,
    )
    lab.add_argument("folder", nargs="?", type=Path, default=Path("fitwidgets-lessons"))
    lab.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")

    linking = commands.add_parser(
        "links", help="print each lesson's link for Binder, a JupyterHub or Colab"
    )
    linking.add_argument("repository", metavar="OWNER/REPO", help="your copy on GitHub")
    linking.add_argument("--ref", default="HEAD", help="a branch, tag or commit (default: HEAD)")
    linking.add_argument("--hub", metavar="URL", help="add nbgitpuller links to this JupyterHub")
    linking.add_argument(
        "--colab",
        metavar="FOLDER",
        type=Path,
        help="write the lessons here with Colab's install cell, and add links to them",
    )

    export.add_arguments(
        commands.add_parser("export", help="turn a notebook or script into a live page")
    )
    grade.add_arguments(
        commands.add_parser("grade", help="check students' hand-ins against your notebook")
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # A terminal in cp1251 has no "²", and none has every character of a file's name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    parser = _parser()
    options, others = parser.parse_known_args(arguments)
    if others and options.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        if options.command == "lab":
            print(lessons.copy_lessons(options.folder), flush=True)
            if not options.copy_only:
                lessons.start_jupyterlab(options.folder, others)
        elif options.command == "links":
            repository = links.Repository.checked(options.repository, options.ref)
            print(links.lesson_links(repository, options.hub, options.colab))
        elif options.command == "grade":
            grade.run(options)
        else:
            export.run(options)
    except (ValueError, OSError) as error:
        print(f"fitwidgets {options.command}: {error}", file=sys.stderr)
        return 1
    return 0
