"""Headless Chromium, through chromedriver's HTTP protocol."""

import base64
import os
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager

import requests

from tests.support.needs import program

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --hide-scrollbars --disable-component-update --disable-sync --disable-dev-shm-usage
    --no-proxy-server"""
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


class Browser:
    def __init__(self, url):
        self.url, self._web = url, requests.Session()
        self._web.trust_env = False

    def call(self, path, method="POST", **body):
        answer = self._web.request(
            method, self.url + path, json=body if method == "POST" else None, timeout=120
        )
        assert answer.ok, answer.text
        return answer.json()["value"]

    def devtools(self, command, **params):
        return self.call("/goog/cdp/execute", cmd=command, params=params)

    def value(self, expression):
        return self.call("/execute/sync", script=f"return {expression}", args=[])

    def submit(self, code):
        """Type the code, press Enter, and wait for the next page."""
        self.value("window.left = true")
        (field,) = self.call("/element", using="css selector", value="input").values()
        self.call(f"/element/{field}/value", text=f"{code}\ue007")
        end = time.monotonic() + 60
        while self.value("window.left || document.readyState != 'complete'"):
            assert time.monotonic() < end
            time.sleep(0.02)

    def emulate(self, width, scheme, height=900):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
        self.devtools("Emulation.setDeviceMetricsOverride", **size)
        self.devtools(
            "Emulation.setEmulatedMedia",
            features=[{"name": "prefers-color-scheme", "value": scheme}],
        )

    def screenshot(self):
        return base64.b64decode(self.call("/screenshot", "GET"))


@contextmanager
def chromium():
    binary, driver = program("chromium"), program("chromedriver", "chromium-driver")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        subprocess.Popen([driver, "--port=0"], stdout=subprocess.PIPE, text=True) as process,
    ):
        try:
            port = next(
                found[1]
                for line in process.stdout
                if (found := re.search(r"successfully on port (\d+)", line))
            )
            flags = [
                *FLAGS.split(),
                ONLY_LOOPBACK,
                f"--user-data-dir={folder}",
                *["--no-sandbox"] * as_root,
            ]
            wanted = {
                "goog:chromeOptions": {"binary": binary, "args": flags},
                "goog:loggingPrefs": {"browser": "ALL"},
            }
            browser = Browser(f"http://127.0.0.1:{port}/session")
            browser.url += "/" + browser.call("", capabilities={"alwaysMatch": wanted})["sessionId"]
            try:
                yield browser
            finally:
                browser.call("", "DELETE")
        finally:
            process.terminate()
