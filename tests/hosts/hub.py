"""A real JupyterHub on loopback. Students are names and folders: it makes no system users."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import time
import urllib.request
from pathlib import Path

import psutil

from tests.browser.jupyter import LOCAL, free_port

NEEDS = "pip install jupyterhub, and npm install -g configurable-http-proxy"
START_SECONDS = 180
SCOPES = ["admin:servers", "access:servers", "read:users"]


class Hub:
    """Runs inside a `with` block, from the folder `programs`. Its files stay under `home`."""

    def __init__(self, home, programs, students, environment=()):
        self.home, self.programs = Path(home), Path(programs)
        self.port, self.token, self.password = free_port(), *(secrets.token_hex(16) for _ in "ab")
        self.address = f"http://127.0.0.1:{self.port}"
        self._config = {
            "JupyterHub": {
                "bind_url": self.address,
                "hub_bind_url": f"http://127.0.0.1:{free_port()}",
                "authenticator_class": "shared-password",
                "spawner_class": "simple",
                "services": [{"name": "class", "api_token": self.token}],
                "load_roles": [
                    {"name": "class", "services": ["class"], "scopes": SCOPES},
                ],
            },
            "ConfigurableHTTPProxy": {"api_url": f"http://127.0.0.1:{free_port()}"},
            "Authenticator": {"allowed_users": list(students)},
            "SharedPasswordAuthenticator": {"user_password": self.password},
            "SimpleLocalProcessSpawner": {"home_dir_template": str(self.home / "{username}")},
            "Spawner": {
                "ip": "127.0.0.1",
                "http_timeout": START_SECONDS,
                "environment": dict(environment),
                "args": [
                    "--allow-root",
                    "--LabApp.expose_app_in_browser=True",
                    "--LabApp.extension_manager=readonly",
                    "--LabApp.news_url=None",
                    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
                ],
            },
        }

    def __enter__(self):
        path = os.pathsep.join([str(self.programs), os.environ["PATH"]])
        for program in ("jupyterhub", "configurable-http-proxy"):
            if not shutil.which(program, path=path):
                raise RuntimeError(f"{program} is not installed: {NEEDS}")
        (self.home / "hub.json").write_text(json.dumps(self._config))
        with (self.home / "hub.log").open("w") as log:
            self.process = psutil.Popen(
                [self.programs / "jupyterhub", "-f", "hub.json"],
                cwd=self.home,
                env={**os.environ, "PATH": path},
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        try:
            self._wait_for(lambda: self.api("hub/api/"))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process.poll() is not None:
            return
        started = [self.process, *self.process.children(recursive=True)]
        self.process.terminate()
        for survivor in psutil.wait_procs(started, timeout=30)[1]:
            with contextlib.suppress(psutil.NoSuchProcess):
                survivor.kill()

    def _wait_for(self, ready):
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and self.process.poll() is None:
            with contextlib.suppress(OSError):
                if ready():
                    return
            time.sleep(0.3)
        raise RuntimeError((self.home / "hub.log").read_text()[-4000:])

    def api(self, path, content=None):
        """A GET, or with `content` a POST."""
        request = urllib.request.Request(
            f"{self.address}/{path}",
            data=None if content is None else json.dumps(content).encode(),
            headers={"Authorization": f"token {self.token}"},
        )
        with LOCAL.open(request, timeout=START_SECONDS) as response:
            return json.loads(response.read() or "null")

    def start_server(self, student):
        """Returns the process of the student's Jupyter server."""
        self.api(f"hub/api/users/{student}/server", {})

        def server():
            return self.api(f"hub/api/users/{student}")["servers"][""]

        self._wait_for(lambda: server()["ready"])
        return psutil.Process(server()["state"]["pid"])
