import socket

import pytest

import segue
from segue.llm.chat import ChatClient
from segue.llm.server import KEY_VARIABLE, named_server

SOON = ("Retry-After-Ms", 1)


def ask(url, timeout=30):
    return ChatClient(named_server(url, "small", None, timeout)).complete("Hello")


def error(status, message, *headers):
    return status, {"error": {"message": message}}, *headers


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("", "/v1/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/chat/completions", "/chat/completions"),
        ("/models?api-version=1", "/models/chat/completions?api-version=1"),
    ],
)
def test_an_address_is_completed(server, given, path):
    ask(server.url + given)
    assert server.requests[0].path == path


@pytest.mark.parametrize("url", ["", "localhost:11434", "file:///notes", "http://", "http://a:b", "http://me:pw@a/"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(segue.InputError, match=r"^llm") as refusal:
        named_server(url, "small", None, None)
    assert "pw" not in str(refusal.value)


def test_the_request_follows_the_protocol(server, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "secret\n")
    assert ask(server.url).text == "Reply 1"
    [request] = server.requests
    assert request.headers["Authorization"] == "Bearer secret"
    assert request.body == {"model": "small", "messages": [{"role": "user", "content": "Hello"}], "temperature": 0}


def test_azure_gets_its_key_in_its_own_header(server, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "secret")
    ask(f"{server.url}/openai/deployments/mine/chat/completions?api-version=2024-10-21")
    [request] = server.requests
    assert request.path == "/openai/deployments/mine/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == "secret"


def test_openais_settings_go_only_to_openai(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Mine: secret")
    ask(server.url)
    assert "secret" not in str(server.requests[0].headers)
    assert "Authorization" not in server.requests[0].headers
    urls = ["https://api.openai.com/v1", "http://api.openai.com/v1", "http://localhost", "https://example.org"]
    assert [named_server(url, "small", None, None).key() for url in urls] == ["secret", "", "", ""]


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    ask(server.url)
    assert server.requests[0].path == "/v1/chat/completions"  # a proxy would be sent the whole address


def test_temporary_failures_are_retried(server):
    server.script = ["drop", error(503, "Loading model", SOON), error(429, "Slow down", SOON)]
    assert ask(server.url).text == "Reply 4"


def test_retries_end(server):
    server.answer = lambda prompt: (500, b"<h1>Broken</h1>", SOON)
    with pytest.raises(segue.ModelError, match="answered 500 '<h1>Broken"):
        ask(server.url)
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(401, "The key secret is wrong"), f"The key … is wrong'; check the key in {KEY_VARIABLE}"),
        ((404, {"error": "model not found"}), "'model not found'; check the address"),
        (error(402, "No credit"), "No credit'; check your credit"),
        ((307, b"", ("Location", "/elsewhere")), "answered 307"),
    ],
)
def test_lasting_failures_are_not_retried(server, monkeypatch, answer, message):
    monkeypatch.setenv(KEY_VARIABLE, "secret")
    server.script = [answer]
    with pytest.raises(segue.ModelError, match=message):
        ask(server.url)
    assert len(server.requests) == 1


def test_a_server_that_is_not_running():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(segue.ModelError, match="check that the server is running"):
            ask(f"http://127.0.0.1:{reserved.getsockname()[1]}")


@pytest.mark.parametrize("answer", ["hang", error(503, "Busy", ("Retry-After", 50))])
def test_the_timeout_bounds_the_whole_wait(server, answer):
    server.answer = lambda prompt: answer
    with pytest.raises(segue.ModelError, match=r"no answer in 0\.5 seconds"):
        ask(server.url, timeout=0.5)
    assert len(server.requests) <= 1


@pytest.mark.parametrize("body", [b"<html>", b"[]", {"choices": []}, {"choices": [{"message": {"content": 1}}]}])
def test_a_body_that_is_no_completion(server, body):
    server.script = [(200, body)]
    with pytest.raises(segue.ModelError, match="not a chat completion"):
        ask(server.url)


def test_a_refused_temperature_is_left_out_from_then_on(server):
    server.script = [error(400, "Unsupported value: 'temperature'")]
    client = ChatClient(named_server(server.url, "small", None, None))
    assert [client.complete("Hello").text for _ in range(2)] == ["Reply 2", "Reply 3"]
    assert ["temperature" in request.body for request in server.requests] == [True, False, False]
