"""Finds and starts the Chromium that browser tests and benchmarks drive."""

import os
import shutil

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MISSING = "no Chromium: install it, or set FITWIDGETS_CHROMIUM to a Chromium or Chrome program"


def find_chromium():
    names = [os.environ.get("FITWIDGETS_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
