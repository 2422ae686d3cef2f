"""A row of grades for each file."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from fitwidgets.classroom.grading.lesson import Lesson
from fitwidgets.classroom.grading.submissions import Submission
from fitwidgets.classroom.work.document import Document, name_key
from fitwidgets.classroom.work.keeper import salvage_report
from fitwidgets.classroom.work.results import results
from fitwidgets.tables import write_csv


class Row(NamedTuple):
    student: str
    file: str
    grades: dict[str, Any]
    """Empty if the file was not graded."""
    notes: list[str]


def grade(lesson: Lesson, submissions: Iterable[Submission]) -> list[Row]:
    rows: list[Row] = []
    first_file: dict[int, str] = {}
    by_student: dict[tuple[str, str], list[Row]] = {}
    for file, work, problem in submissions:
        row = Row(work.student if work else "", file, {}, [])
        rows.append(row)
        if work is None:
            row.notes.append(problem)
        elif work.sheet not in lesson.sheets:
            row.notes.append(f"This file is work on another worksheet, {work.sheet!r}.")
        elif work.student and (content := hash(work.as_text())) in first_file:
            row.notes.append(f"This file repeats {first_file[content]}.")
        else:
            _fill(row, lesson, work)
            if work.student:
                first_file[content] = file
                by_student.setdefault((work.sheet, name_key(work.student)), []).append(row)
    for alike in by_student.values():
        for row in alike if len(alike) > 1 else ():
            other = next(each.file for each in alike if each is not row)
            row.notes.append(f"This student also handed in other work, as {other}.")
    return rows


def _fill(row: Row, lesson: Lesson, work: Document) -> None:
    if work.damaged:
        row.notes.append(f"This file is damaged. {salvage_report(work)}")
        if not work.work:
            return
    if not work.student:
        row.notes.append("No name was given.")
    try:
        found = results(lesson.keeper_for(work.sheet, work.student), work)
    except Exception as failure:
        row.notes.append(f"The lesson fails for this student's sample: {failure}")
        return
    row.grades.update(found.columns)
    row.notes.extend(found.notes)


def as_csv(lesson: Lesson, rows: list[Row]) -> str:
    blank = (results(each, Document(name, "", {})).columns for name, each in lesson.sheets.items())
    keys = dict.fromkeys(
        key for columns in (*blank, *(row.grades for row in rows)) for key in columns
    )
    return write_csv(
        {
            "student": [row.student or None for row in rows],
            "file": [row.file for row in rows],
            **{key: [row.grades.get(key) for row in rows] for key in keys},
            "notes": [" ".join(row.notes) or None for row in rows],
        }
    )
