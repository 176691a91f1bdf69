import socket
import time
from email.utils import formatdate

import pytest

import segue
from segue.llm.chat import KEY_VARIABLE, ChatClient, LastingError, api_key, endpoint


def ask(server, timeout=30):
    return ChatClient(server.url, "small", timeout).complete("Hello", 10).text


def error(status, message, *headers, **fields):
    return status, {"error": {"message": message, **fields}}, *headers


@pytest.mark.parametrize(
    ("given", "complete"),
    [
        ("http://localhost:11434", "http://localhost:11434/v1/chat/completions"),
        ("http://localhost:11434/v1/", "http://localhost:11434/v1/chat/completions"),
        ("http://[::1]/chat/completions", "http://[::1]/chat/completions"),
        ("https://example.org/openai?api-version=1", "https://example.org/openai/chat/completions?api-version=1"),
    ],
)
def test_an_address_is_completed(given, complete):
    assert endpoint(given) == complete


@pytest.mark.parametrize("url", ["", "localhost:11434", "file:///notes", "http://", "http://a:b", "http://me:pw@a/"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(segue.InputError, match=r"^llm") as refusal:
        endpoint(url)
    assert "pw" not in str(refusal.value)


def test_the_request_follows_the_protocol(server, monkeypatch):
    assert ask(server) == "Reply 1"
    monkeypatch.setenv(KEY_VARIABLE, "secret\n")
    ask(server)
    without_key, request = server.requests
    assert "Authorization" not in without_key.headers
    assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", "Bearer secret")
    messages = [{"role": "user", "content": "Hello"}]
    assert request.body == {"model": "small", "messages": messages, "stream": False, "temperature": 0, "max_tokens": 10}


def test_openais_key_goes_to_no_third_party(monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    assert list(map(api_key, ["api.openai.com", "localhost", "example.org"])) == ["secret", "secret", ""]


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    ask(server)
    assert server.requests[0].path == "/v1/chat/completions"  # a proxy would be sent the whole address


def test_temporary_failures_are_retried_after_growing_waits(server):
    server.script = [error(503, "Loading model"), "drop", error(429, "Slow down", ("Retry-After", 20))]
    assert ask(server) == "Reply 4"
    assert 0.5 < server.waits[0] <= 1 < server.waits[1] <= 2
    assert server.waits[2] == 20


def test_retry_after_may_be_a_date(server):
    server.script = [error(429, "Slow down", ("Retry-After", formatdate(time.time() + 55, usegmt=True)))]
    ask(server)
    assert 5 < server.waits[0] <= 55


def test_retries_end(server):
    server.answer = lambda request: (500, b"<h1>Broken</h1>")
    with pytest.raises(OSError, match="answered 500 '<h1>Broken"):
        ask(server)
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(401, "The key secret is wrong"), f"The key … is wrong'; check the key in {KEY_VARIABLE}"),
        ((404, {"error": "model not found"}), "'model not found'; check the address"),
        (error(429, "No credit", type="insufficient_quota"), "No credit"),
        (error(429, "Daily limit", ("Retry-After", 3600)), "a wait of 3600 seconds"),
        ((307, b"", ("Location", "/elsewhere")), "answered 307"),
    ],
)
def test_lasting_failures_are_not_retried(server, monkeypatch, answer, message):
    monkeypatch.setenv(KEY_VARIABLE, "secret")
    server.script = [answer]
    with pytest.raises(LastingError, match=message):
        ask(server)
    assert len(server.requests) == 1


def test_a_server_that_is_not_running():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        client = ChatClient(f"http://127.0.0.1:{reserved.getsockname()[1]}", "small", 30)
        with pytest.raises(LastingError, match="check that the server is running"):
            client.complete("Hello", 10)


def test_a_server_that_never_answers(server):
    server.script = ["hang"]
    with pytest.raises(OSError, match=r"took over 0\.2 seconds"):
        ask(server, timeout=0.2)


@pytest.mark.parametrize("body", [b"<html>", b"[]", {"choices": []}, {"choices": [{"message": {"content": 1}}]}])
def test_a_body_that_is_no_completion(server, body):
    server.script = [(200, body)]
    with pytest.raises(OSError, match="not a chat completion"):
        ask(server)


def test_a_refused_parameter_is_left_out_from_then_on(server):
    server.script = [error(400, "Unsupported parameter: 'max_tokens'")]
    client = ChatClient(server.url, "small", 30)
    assert [client.complete("Hello", 10).text for _ in range(2)] == ["Reply 2", "Reply 3"]
    assert ["max_tokens" in request.body for request in server.requests] == [True, False, False]
