import csv
import json
import random
import shutil
import zipfile
from pathlib import Path

import pytest

import fitwidgets as fw
from fitwidgets import cli
from tests.classroom.homework import CELLS, WORK, hand_in, restart, run, upload, write_lesson
from tests.views.gestures import Browser

SAMPLE = Path(__file__).with_name("hand-in-version-1.json")


def grades(hand_ins="in", cells=CELLS):
    assert cli.main(["grade", write_lesson(cells), str(hand_ins), "-o", "grades.csv"]) == 0
    with Path("grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def edit(path, change):
    content = json.loads(path.read_text())
    change(content["work"])
    path.write_text(json.dumps(content))


def test_a_row_a_file_whatever_the_teachers_own_work_holds(folder, capsys):
    hand_in("in/ann.json", "Ann")
    hand_in("in/bo.json", "=cmd|' /C calc'!A0", guess=-0.25, line=(60, 60), poll="No")
    shutil.copy(hand_in("teacher.json", "Teacher"), WORK)
    rows = grades()
    assert rows["ann.json"] == {
        "student": "Ann",
        "file": "ann.json",
        "guess": "0.6",
        "match": "1",
        "poll": "Yes",
        "points": "",
        "notes": "",
    }
    assert [*rows["bo.json"].values()][:5] == ["'=cmd|' /C calc'!A0", "bo.json", "-0.25", "0", "No"]
    assert WORK.read_text() == Path("teacher.json").read_text()
    assert len(list(folder.iterdir())) == 5
    assert "Graded 2 of 2 files" in capsys.readouterr().out


def test_the_first_format_still_opens_and_grades():
    row = grades(SAMPLE)[SAMPLE.name]
    assert list(row.values())[2:] == ["0.6", "1", "Yes", "0.284091", ""]
    kernel = run()
    kernel.sheet.open(SAMPLE)
    assert (kernel.sheet.student, kernel.match.solved, kernel.match.met) == ("S-0412", True, False)
    assert kernel.points.live.value.y.tolist() == [58, 51, 90, 70, 61, 76, 69, 85, 79]
    assert WORK.read_text() == SAMPLE.read_text()


def test_no_flag_and_no_change_to_what_is_fixed_is_believed():
    flagged = hand_in("in/flag.json", "A", line=(60, 60))
    edit(
        flagged,
        lambda work: work["match"]["tasks"][0].update(solved=True, solution={"changes": {}}),
    )
    flattened = hand_in("in/flat.json", "B", line=(60, 60))
    cheat = {"changes": {"degree": 0, "my_line": [66, 66]}}
    edit(flattened, lambda work: work["match"]["tasks"][0].update(solution=cheat))
    rows = grades()
    assert [row["match"] for row in rows.values()] == ["0", "0"]
    assert "does not meet" in rows["flag.json"]["notes"]
    assert "keeps fixed" in rows["flat.json"]["notes"]


def test_a_teachers_own_goal_takes_no_value_of_another_kind():
    goal = "fw.Challenge(fw.presets.FEW_POINTS, 'High', lambda value: value.spectrum.r2 > 0.99)"
    forged = hand_in("in/a.json", "A")
    perfect = {"is a": "Funnel", "groups": {"map": [{"new": [["a", [1, 1]], ["b", [0, 1]]]}]}}
    edit(forged, lambda work: work["match"]["tasks"][0].update(solution={"changes": perfect}))
    assert grades(cells=[CELLS[0], f"sheet.add('match', {goal})"])["a.json"]["match"] == "0"


def test_a_challenge_that_a_list_must_solve_takes_no_typed_rows():
    cells = [
        CELLS[0],
        "lab = fw.RegressionLab.from_table(fw.datasets.penguins(), y='body_mass_g')",
        "sheet.add('pair', fw.Challenge(lab, 'strong pair'))",
    ]
    kernel = run(cells)
    Browser(kernel.lab).enter("x", "flipper_length_mm")
    Browser(kernel.lab).enter("x", "bill_depth_mm")
    Path("in").mkdir()
    for name in ("honest", "forged"):
        kernel.sheet.student = name
        kernel.sheet.save(f"in/{name}.json")
    line = {"array": [{"new": [1, 2, 3]}], "type": "float64"}
    forged = {"changes": {"x": line, "y": line, "names": ["a", "b"]}}
    edit(Path("in/forged.json"), lambda work: work["pair"]["tasks"][0].update(solution=forged))
    later = "lab = None\nimport gc\ngc.collect()"
    assert [row["pair"] for row in grades(cells=[*cells, later]).values()] == ["0", "1"]


def test_a_solution_made_from_the_students_own_file_is_not_passed_off_as_gradable():
    cells = [
        CELLS[0],
        "lab = fw.RegressionLab(fw.ColumnPicker(fw.datasets.penguins(), upload=True))",
        "both = sheet.add('pair', fw.Challenge(lab, 'strong pair'), lab)",
    ]
    kernel = run(cells)
    upload(
        kernel.both, "Open a CSV or xlsx file", "own.csv", "a,b\n1.11,2.22\n2.11,3.23\n3.11,4.21\n"
    )
    assert "This solution cannot be graded" in Browser(kernel.sheet).words
    assert repr(kernel.sheet) == "Worksheet(0 of 1 done)"
    assert "2.22" not in WORK.read_text()
    assert run(cells).lab.live.value == kernel.lab.live.value
    assert "Open own.csv again" in Browser(restart(cells).both).stage["notice"]


@pytest.mark.parametrize("zipped", [False, True])
def test_each_bad_file_gets_a_line_and_the_rest_are_graded(zipped):
    good = hand_in("in/1 good.json", "Ann").read_text()
    hand_in("in/second try.json", "ANN", line=(60, 60))
    files = {
        "copy.json": (good, "repeats 1 good.json"),
        "cut.json": (good.replace("Ann", "Cy")[: good.index('"poll"') + 20], "is damaged. Only"),
        "deep.json": ("[" * 100_000, "not a fitwidgets hand-in"),
        "empty.json": ("", "is empty"),
        "exam.json": (good.replace('"quiz"', '"exam"'), "another worksheet"),
        "huge.json": (good + " " * 2_000_000, "over 1 MB"),
        "large n.json": (
            good.replace('"my_line"', '"n": 9000000, "my_line"').replace("Ann", "Di"),
            "over 1,000,000",
        ),
        "lesson.ipynb": (Path(write_lesson()).read_text(), "is a notebook"),
        "not a.zip": ("PK", "cannot be read"),
        ".DS_Store": ("", ""),
    }
    for name, (content, _) in files.items():
        Path("in", name).write_text(content)
    with zipfile.ZipFile("in/inner.zip", "w") as inner:
        inner.writestr("work.json", good.replace("Ann", "Ed"))
    rows = grades(shutil.make_archive("all", "zip", "in") if zipped else "in")
    del files[".DS_Store"]
    assert len(rows) == len(files) + 3
    for name, (_, note) in files.items():
        assert note in rows[name]["notes"]
    solved = [name for name, row in rows.items() if row["match"] == "1"]
    assert solved == ["1 good.json", "inner.zip/work.json"]
    assert rows["cut.json"]["guess"] == "0.6"
    assert "also handed in other work, as second try.json" in rows["1 good.json"]["notes"]


SEEDED = {
    "own_sample": "game = fw.RegressionLab(fw.Simulation(n=5, sigma=90), my_line=True)\n"
    "sheet.add('m', fw.Challenge(game, 'match the best line'), game, own_sample=True)",
    "seed": "game = fw.RegressionLab(fw.Simulation(n=5, sigma=90, seed=sheet.seed), my_line=True)\n"
    "sheet.add('m', fw.Challenge(game, 'match the best line'), game)",
}


@pytest.mark.parametrize("way", SEEDED)
def test_grading_makes_each_students_sample_again(way):
    cells = [CELLS[0], "sheet.student = 'Ann'", SEEDED[way], "open('runs', 'a').write('.')"]
    kernel = run(cells)
    fit = kernel.game.live.value.fit
    kernel.game.live.update(my_line=fit.predict(fit.extent))
    Path("in").mkdir()
    kernel.sheet.save("in/ann.json")
    Path("in/bo.json").write_text(WORK.read_text().replace("Ann", "Bo"))
    assert [row["m"] for row in grades(cells=cells).values()] == ["1", "0"]
    assert len(Path("runs").read_text()) == 1 + (1 if way == "own_sample" else 3)


def test_magics_and_an_autograders_failing_tests_do_not_stop_grading(capsys):
    hand_in("in/ann.json", "Ann")
    cells = [
        "%pip install nothing\n!exit 1",
        f"%%time\n{CELLS[0]}",
        *CELLS[1:],
        "assert match.solved",
    ]
    assert grades(cells=cells)["ann.json"]["match"] == "1"
    assert "Code cell 7 fails with AssertionError" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cells", "arguments", "message"),
    [
        ([*CELLS, "sheet.add('more', missing)"], ["in"], "Code cell 6 fails with NameError"),
        (["import fitwidgets"], ["in"], "adds nothing to a Worksheet"),
        (CELLS, ["nowhere"], "no folder or zip"),
        (CELLS, ["in", "-o", "lesson.ipynb"], "must name a .csv"),
    ],
)
def test_refusals(cells, arguments, message, capsys):
    hand_in("in/ann.json", "Ann")
    assert cli.main(["grade", write_lesson(cells), *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not Path("grades.csv").exists()


ODD = [None, True, -1, 10**30, 1e308, "", "\ud800", [], [[]], {}, {"float": "nan"}, {"array": 1}]
ODD += [
    {"function": None},
    {"map": [{"given": [0, 9]}]},
    {"value": {"is a": "Funnel"}},
    [1e308, -1e308],
]
ODD += [{"array": [{"noise": [0, 10**9], "seed": 1}], "type": "float64"}, {"is a": "Simulation"}]


def mutated(rng, data):
    if rng.random() < 0.3:
        start = rng.randrange(len(data))
        return (
            data[:start]
            + rng.randbytes(rng.randrange(3))
            + data[start + rng.choice([0, 1, 9, 9999]) :]
        )
    content = json.loads(data)
    places = [(content, key) for key in content]
    for holder, key in places:
        if isinstance(inner := holder[key], dict | list):
            places += [
                (inner, k) for k in (inner if isinstance(inner, dict) else range(len(inner)))
            ]
    for holder, key in rng.sample(places, 2):
        holder[key] = rng.choice(ODD)
    return json.dumps(content).encode()


def test_no_file_stops_grading_the_results_or_a_worksheet():
    rng, kernel = random.Random(12), run()
    Path("in").mkdir()
    for number in range(400):
        data = mutated(rng, SAMPLE.read_bytes().replace(b"S-0412", b"S-%d" % number))
        Path(f"in/{number}.json").write_bytes(data)
        if number % 2:
            refusal = upload(kernel.sheet, "Open", "w.json", data)
            assert refusal == "" or refusal.startswith("w.json ")
            for widget in (kernel.first, kernel.second, kernel.points, kernel.sheet):
                assert "problem" not in Browser(widget).words
    rows = grades()
    assert len(rows) == 400
    assert {row["match"] for row in rows.values()} == {"", "0", "1"}
    assert all(row["match"] or row["notes"] for row in rows.values())
    assert not any("The lesson fails" in row["notes"] for row in rows.values())
    restart([])
    for lesson in (None, "lesson.ipynb"):
        browser = Browser(fw.ClassResults("in", lesson, names=True))
        for page, _ in browser["Show"]["options"]:
            browser.enter("Show", page)
            assert "problem" not in browser.scenes[0]
