"""A real Jupyter server on loopback, and notebooks opened from it in Chromium."""

import ast
import contextlib
import itertools
import json
import os
import secrets
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import nbformat

SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/apputils-extension/themes": {"adaptive-theme": True},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
PRELUDE = "import numpy as np, fitwidgets as fw\nfrom fitwidgets import text\n"
LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def only_loopback(context):
    context.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())


class Server:
    """JupyterLab, with Notebook 7 and Voilà as its extensions where they are installed."""

    def __init__(self, home, command=None):
        self.home, self.folder = Path(home), Path(home) / "notebooks"
        self.folder.mkdir(parents=True, exist_ok=True)
        for plugin, values in SETTINGS.items():
            file = self.home / "settings" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        self.port, self.token = free_port(), secrets.token_hex(16)
        self._names = itertools.count()
        own = {
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "IPYTHONDIR": "ipython",
        }
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={self.port}",
            f"--IdentityProvider.token={self.token}",
            "--ServerApp.allow_origin_pat=http://127.0.0.1:.*",
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        with (self.home / "server.log").open("w") as log:
            self._process = subprocess.Popen(
                [*(command or [sys.executable, "-m", "jupyterlab"]), *options],
                cwd=self.folder,
                env={**os.environ, **{k: str(self.home / v) for k, v in own.items()}},
                stdout=log,
                stderr=log,
            )
        for _ in range(600):
            with contextlib.suppress(OSError):
                self.api("status")
                return
            time.sleep(0.1)
        self.stop()
        raise RuntimeError((self.home / "server.log").read_text())

    def api(self, path, method="GET"):
        request = urllib.request.Request(
            f"http://127.0.0.1:{self.port}/api/{path}?token={self.token}", method=method
        )
        with LOCAL.open(request, timeout=30) as response:
            return json.loads(response.read() or "null")

    def write(self, *cells):
        name = f"notebook{next(self._names)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return name

    def end_kernels(self):
        for kernel in self.api("kernels"):
            self.api(f"kernels/{kernel['id']}", "DELETE")

    def stop(self):
        self._process.terminate()
        self._process.wait(30)


class Notebook:
    """One notebook in `host` "lab" or "notebook" (7), or whichever opens by "default"."""

    def __init__(self, browser, server, name=None, *, host="lab", port=None, **context):
        self.context = browser.new_context(
            **{"viewport": {"width": 1280, "height": 900}, **context}
        )
        only_loopback(self.context)
        self.page = self.context.new_page()
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        folder = f"lab/workspaces/{secrets.token_hex(4)}/tree" if host == "lab" else "notebooks"
        path = "" if host == "default" else f"{folder}/{name or server.write('')}"
        self.page.goto(f"http://127.0.0.1:{port or server.port}/{path}?token={server.token}")
        self.wait_for_kernel()
        if host == "lab":
            self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def wait_for_kernel(self):
        self.page.wait_for_function(
            """() => {
              const panel = window.jupyterapp?.shell.currentWidget;
              const kernel = panel?.sessionContext?.session?.kernel;
              return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }""",
            timeout=90_000,
        )

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def show(self, code, wait_for=".fw-stage"):
        """Runs `code` as the notebook's first cell, and returns its output."""
        self.page.evaluate(
            """code => {
              const cell = jupyterapp.shell.currentWidget.content.widgets[0];
              cell.model.sharedModel.setSource(code);
              cell.inputHidden = true;
            }""",
            PRELUDE + code,
        )
        self.command("notebook:run-all-cells")
        output = self.page.locator(".jp-OutputArea").first
        problem = output.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        output.locator(wait_for).or_(problem).first.wait_for(state="attached")
        assert not problem.count(), problem.first.inner_text()
        self.page.evaluate(TWO_FRAMES)
        return output

    def python(self, expression):
        """The value of a Python expression, once the kernel has dealt with every gesture."""
        self.settle()
        reply = self._execute(expression)
        assert reply["status"] == "ok", reply
        self.settle()
        return ast.literal_eval(reply["data"]["text/plain"])

    def _execute(self, expression):
        return self.page.evaluate(
            """async expression => {
              const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
              const request = { code: "", silent: true, user_expressions: { value: expression } };
              const reply = await kernel.requestExecute(request).done;
              return reply.content.user_expressions.value;
            }""",
            expression,
        )

    def settle(self):
        self.page.wait_for_function("!document.querySelector('.fw[data-waiting]')")
        self.page.evaluate(TWO_FRAMES)

    def widget_errors(self):
        """Uncaught errors from our JavaScript, which runs from blob addresses, or from bqplot's."""
        return [error for error in self.errors if "blob:" in error or "bqplot" in error]

    def close(self):
        self.context.close()


def headline(output):
    return output.locator(".fw-headline > b")


def slider(output, name):
    return output.get_by_role("slider", name=name, exact=True)


def button(output, name):
    return output.get_by_role("button", name=name, exact=True)


def drag(page, handle, dx, dy, steps=8, release=True):
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + min(box["height"] / 2, 18)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=steps)
    if release:
        page.mouse.up()


def enter(box, text):
    box.press("ControlOrMeta+a")
    box.press("Backspace")
    box.press_sequentially(text + "\n")
