"""Prints, as pip requirements, the Jupyter environment that repo2docker freezes for Binder.

Binder installs conda's builds of these versions. PyPI's builds need no Docker or conda.
"""

import re
import sys
from importlib.resources import files

# Where conda's name for a package is not PyPI's.
RENAMED = {
    "jupyterhub-base": "jupyterhub",
    "nbconvert-core": "nbconvert",
    "python-fastjsonschema": "fastjsonschema",
    "brotli-python": "brotli",
}
# The build of a Python package starts with "py", as in jupyterlab-4.4.9-pyhd8ed1ab_0.conda.
PYTHON_PACKAGE = re.compile(r"^https:.*/(.+)-([^-]+)-py[^-]*$", re.MULTILINE)

lock = files("repo2docker") / f"buildpacks/conda/environment.py-{sys.argv[1]}-linux-64.lock"
for name, version in PYTHON_PACKAGE.findall(lock.read_text("utf-8")):
    if name != "cpython":
        print(f"{RENAMED.get(name, name)}=={version}")
