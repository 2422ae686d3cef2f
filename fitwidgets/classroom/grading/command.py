"""`fitwidgets grade`."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

_MOST_LINES = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", type=Path, help="your own copy of the notebook")
    parser.add_argument("hand_ins", metavar="FOLDER", type=Path, help="or an LMS's zip")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("grades.csv"), help="default: grades.csv"
    )


def run(options: argparse.Namespace) -> None:
    from tqdm import tqdm

    from fitwidgets import text
    from fitwidgets.classroom.grading.grades import as_csv, grade
    from fitwidgets.classroom.grading.lesson import Lesson
    from fitwidgets.classroom.grading.submissions import Submissions
    from fitwidgets.classroom.work.stores import write_atomically

    output = options.output.resolve()
    if output.suffix.casefold() != ".csv" or not output.parent.is_dir():
        raise ValueError(f"-o must name a .csv file in a folder that exists, not {options.output}.")
    # A plot's window would stop the lesson until it was closed.
    os.environ.setdefault("MPLBACKEND", "agg")
    print(f"Running {options.lesson.name}", file=sys.stderr)
    lesson = Lesson(options.lesson)
    for cause in lesson.skipped.values():
        print(f"Skipped, as it adds no work: {cause}", file=sys.stderr)
    submissions = Submissions(options.hand_ins, leave_out=output)
    rows = grade(lesson, tqdm(submissions, "Grading", unit=" files", leave=False))
    write_atomically(output, as_csv(lesson, rows).encode(errors="replace"))

    noted = [row for row in rows if row.notes]
    lines = [f"{row.file}: {' '.join(row.notes)}" for row in noted[:_MOST_LINES]]
    lines += [f"… and {len(noted) - _MOST_LINES:,} more with notes."] if noted[_MOST_LINES:] else []
    graded = f"{sum(bool(row.grades) for row in rows):,} of {text.counted(len(rows), 'file')}"
    lines += [
        f"Graded {graded} into {options.output}.",
        "A grade shows that a file holds a solution. It cannot show who found it.",
    ]
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "replace").decode(encoding))
