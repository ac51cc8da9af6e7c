import threading
from contextlib import ExitStack

import pytest

from hermes_proactive.dashboard.server import Dashboard


@pytest.fixture
def serve(monkeypatch):
    """Starts a dashboard that shows whatever `look` returns."""
    monkeypatch.setenv("no_proxy", "*")
    with ExitStack() as stack:

        def start(look):
            server = stack.enter_context(Dashboard(0, look))
            server.url = f"http://127.0.0.1:{server.server_port}{server.page_path}"
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start
