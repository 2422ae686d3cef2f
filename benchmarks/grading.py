"""`fitwidgets grade` on 200 and 2,000 hand-ins, against the same command on one."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np

from fitwidgets.classroom.grading.lesson import Lesson

SIZES = (1, 200, 2000)
LESSON = """
import fitwidgets as fw
sheet = fw.Worksheet("timed")
line = fw.RegressionLab(fw.Simulation(n=30, sigma=1), my_line=True)
sheet.add("guess", fw.Prediction(line, "Where?"), fw.Challenge(line, "match the best line"), line,
          own_sample=True)
white = fw.RegressionLab()
both = fw.Challenge(white, "wrong but high"), fw.Challenge(white, "right but low")
sheet.add("white", *both, white)
funnel = fw.FunnelLab()
sheet.add("gap", fw.Challenge(funnel, "big gap, small score"), funnel)
table = fw.RegressionLab.from_table(fw.datasets.penguins())
sheet.add("pair", fw.Challenge(table, "strong pair"), table)
"""


def write_hand_ins(folder: Path, count: int) -> None:
    """Simulated students, each with a sample, a guess and settings of their own."""
    keeper = Lesson("lesson.py").sheets["timed"]
    line, white, funnel, table = (entry.parts[0] for entry in keeper.entries.values())
    rng, columns = np.random.RandomState(0), ["bill_length_mm", "flipper_length_mm"]
    folder.mkdir()
    for number in range(count):
        keeper.replace_all(keeper.document._replace(student=f"S-{number}", work={}))
        asked = line.mounts[0]
        asked.change(asked.view.replace(guess=rng.rand(), stage="committed"))
        fit = line.live.value.fit
        line.live.update(my_line=fit.predict(fit.extent) + rng.normal(0, 0.2, 2))
        white.live.update(x_range=(1, rng.uniform(2, 5)), sigma=0.02)
        white.live.update(x_range=(1, 1.01), sigma=rng.uniform(0.01, 0.1))
        funnel.live.update(groups={"Desktop": (rng.randint(150, 300), 990), "Mobile": (0, 10)})
        picker = table.values.sources[0]
        chosen = picker.view.replace(x=columns[number % 2], y="body_mass_g").made()
        picker.group.commit(chosen.value, views={picker: chosen.view})
        (folder / f"{number:04}.json").write_text(keeper.document.as_text())


def seconds(hand_ins: str) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "fitwidgets", "grade", "lesson.py", hand_ins]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as home, chdir(home):
        Path("lesson.py").write_text(LESSON)
        write_hand_ins(Path("all"), max(SIZES))
        print("| Files | Folder, ms | Zip, ms | Beyond one file, ms | Times one file |")
        print("|---|---|---|---|---|")
        alone = 0.0
        for size in SIZES:
            Path(name := str(size)).mkdir()
            for file in sorted(Path("all").iterdir())[:size]:
                shutil.copy(file, name)
            folder, zipped = seconds(name), seconds(shutil.make_archive(name, "zip", name))
            alone = alone or min(folder, zipped)
            times = (f"{1000 * each:,.0f}" for each in (folder, zipped, folder - alone))
            print(f"| {size:,} | {' | '.join(times)} | {folder / alone:.1f} |")
