"""A local repository that git takes for a teacher's copy on GitHub."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
REPOSITORY = "OWNER/REPO"
BRANCH = 'term/"1"&$x'


def stand_in(folder):
    """Commits the working tree to `folder`. Returns the variables that send git there."""
    for name in ("fitwidgets", "lessons"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q", "-b", BRANCH], ["add", "."], ["commit", "-qm", "Lessons"]):
        subprocess.run([*git, *command], cwd=folder, check=True)
    return {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{folder.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": f"https://github.com/{REPOSITORY}",
        "GIT_ALLOW_PROTOCOL": "file",
    }
