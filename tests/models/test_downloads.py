"""Downloads, from a stand-in for Hugging Face on this machine."""

import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

# The user's program has imported the library first, so it has already read its settings.
FETCH = """
    import huggingface_hub.constants
    from segue.models.downloads import fetch
    print(fetch("someone/model", "config.json").read_text(), huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY)
"""


@pytest.fixture
def hub(tmp_path):
    """Gives the environment that points at the stand-in, and the list of the requests that it gets."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append((self.path, self.headers["User-Agent"]))
            self.send_response(200)
            for name, value in {"X-Repo-Commit": "a" * 40, "ETag": '"1"', "Content-Length": "2"}.items():
                self.send_header(name, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"{}")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        others = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        address = f"http://127.0.0.1:{server.server_port}"
        yield others | {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path / "hub"), "NO_PROXY": "127.0.0.1"}, requests
        server.shutdown()


def test_a_download_asks_for_its_file_and_reports_nothing(hub, python):
    environment, requests = hub
    assert python(FETCH, env=environment) == "{} True\n"
    assert {path for path, _ in requests} == {"/someone/model/resolve/main/config.json"}
    assert not any("torch/" in agent or "agent/" in agent for _, agent in requests)


def test_a_download_does_without_a_cache_that_cannot_be_written(hub, python, tmp_path):
    (tmp_path / "file").write_text("This is in the way of the cache.")
    assert python(FETCH, env=hub[0] | {"HF_HUB_CACHE": str(tmp_path / "file/cache")}) == "{} True\n"
