"""The fixture `server`: a chat server on loopback whose answers a test decides."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from segue.llm.server import KEY_VARIABLE


def completion(text, finish="stop", **usage):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish}], "usage": usage}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server.mock
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        mock.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=request))
        mock.prompts.append(request["messages"][-1]["content"])
        answer = mock.script.pop(0) if mock.script else mock.answer(mock.prompts[-1])
        if answer == "hang":
            mock.finished.wait()
        if answer in ("hang", "drop"):
            return
        if isinstance(answer, str):
            answer = completion(answer)
        status, body, *headers = answer
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in [("Content-Length", len(content)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A chat server on loopback. It gives the answers in `script`, and then those of the function `answer`.

    An answer is a reply's text, "hang", "drop", or a status, a body and any headers. `completion` makes one
    with more detail, and `options` and `flags` name the server.
    """
    mock = SimpleNamespace(script=[], requests=[], prompts=[], finished=threading.Event())
    mock.answer = lambda prompt: f"Reply {len(mock.requests)}"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in (KEY_VARIABLE, "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as running:
        running.mock, mock.url = mock, f"http://127.0.0.1:{running.server_port}"
        mock.completion, mock.options = completion, {"llm": mock.url, "llm_model": "small"}
        mock.flags = ["--llm", mock.url, "--llm-model", "small"]
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield mock
        mock.finished.set()
        running.shutdown()
