"""A client for the OpenAI-compatible chat protocol, which Ollama, llama.cpp, vLLM and hosted services speak."""

import http.client
import ipaddress
import json
import os
import random
import re
import urllib.error
import urllib.request
from email.message import Message
from email.utils import parsedate_to_datetime
from time import monotonic, sleep, time
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from segue.errors import InputError, OptionName
from segue.support.files import shorten

KEY_VARIABLE = "SEGUE_LLM_API_KEY"
_RETRIES = 3
_FIRST_WAIT, _LONGEST_WAIT = 1.0, 60.0  # seconds
_LONGEST_RESPONSE = 2**20  # bytes
_TOO_LONG = re.compile(r"context.(?:length|size|window)|too (?:long|large)|too many tokens", re.I)


class LastingError(OSError):
    """A failure that asking again cannot mend, such as a wrong key."""


class PromptTooLongError(OSError):
    """The prompt does not fit the model's context window."""


class Reply(NamedTuple):
    text: str
    cut_short: bool  # the model had not finished when it reached the limit on tokens


class _Response(NamedTuple):
    status: int
    headers: Message
    body: str


def endpoint(url: str) -> str:
    """Complete a server's address, or its API's base address, to the address of its chat completions."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not re.fullmatch(r"[!-~]+", url):
        raise InputError(
            OptionName("llm", shorten(url)), " is not a web address; give one such as http://localhost:11434/v1"
        )
    if parts.username is not None:
        raise InputError(OptionName("llm"), f" holds a user name or password; put the key in {KEY_VARIABLE} instead")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    if not parts.path.strip("/"):
        path = "/v1"
    return parts._replace(path=f"{path}/chat/completions", fragment="").geturl()


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def api_key(host: str) -> str:
    """Read the key for a host. OpenAI's variable is often set for other programs, so it never goes to a third party."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not key and (host == "api.openai.com" or _is_this_machine(host)):
        key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not re.fullmatch(r"[ -~]*", key):
        raise InputError(f"the API key holds a line break or a character outside ASCII; set {KEY_VARIABLE} again")
    return key


class ChatClient:
    """Sends one prompt at a time. It follows no redirect, so text and key go only to the address given."""

    def __init__(self, url: str, model: str, timeout: float) -> None:
        self._url, self._model, self._timeout = endpoint(url), model, timeout
        address = urlsplit(self._url)
        self._server, host = address.netloc, address.hostname or ""
        self._key = api_key(host)
        self._refused: set[str] = set()  # optional parameters that this server does not take
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler())
        if not _is_this_machine(host):
            self._opener.add_handler(urllib.request.ProxyHandler())

    def complete(self, prompt: str, max_tokens: int | None) -> Reply:
        """Ask for the model's reply. Every failure is an OSError whose message gives the cause."""
        optional = {"temperature": 0, "max_tokens": max_tokens}
        sent = {name: value for name, value in optional.items() if value is not None and name not in self._refused}
        # Some models' templates have no system role, so everything is in the user's message.
        request = {"model": self._model, "messages": [{"role": "user", "content": prompt}], "stream": False, **sent}
        response = self._post_with_retries(json.dumps(request).encode())
        if response.status == 200:
            return self._reply(response)
        if _is_too_long(response):
            raise PromptTooLongError(self._describe(response))
        if response.status in (400, 422) and (refused := {name for name in sent if name in response.body}):
            self._refused |= refused  # reasoning models take neither
            return self.complete(prompt, max_tokens)
        raise self._failure(response)

    def _post_with_retries(self, body: bytes) -> _Response:
        for retry in range(_RETRIES):
            wait = _FIRST_WAIT * 2**retry * random.uniform(0.75, 1)
            try:
                response = self._post(body)
            except ConnectionError:
                pass  # the server dropped the connection
            else:
                if not _is_temporary(response):
                    return response
                wait = max(wait, _requested_wait(response.headers))
                if wait > _LONGEST_WAIT:
                    raise LastingError(f"{self._describe(response)}, and asks for a wait of {wait:.0f} seconds")
            sleep(wait)
        return self._post(body)

    def _post(self, body: bytes) -> _Response:
        headers = {"Content-Type": "application/json", "Accept": "application/json", "User-Agent": "segue"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        deadline = monotonic() + self._timeout
        try:
            with self._opener.open(urllib.request.Request(self._url, body, headers), timeout=self._timeout) as response:
                content = b""
                while len(content) <= _LONGEST_RESPONSE and (piece := response.read1(2**16)):
                    content += piece
                    if monotonic() > deadline:
                        raise TimeoutError
        except (OSError, http.client.HTTPException) as error:
            cause = error.reason if isinstance(error, urllib.error.URLError) else error
            if isinstance(cause, TimeoutError):
                raise OSError(f"{self._server} took over {self._timeout:g} seconds") from None
            if isinstance(cause, ConnectionResetError | BrokenPipeError | http.client.IncompleteRead):
                raise ConnectionError(f"{self._server} closed the connection") from None
            raise LastingError(f"cannot reach {self._server}: {cause}; check that the server is running") from None
        if len(content) > _LONGEST_RESPONSE:
            raise OSError(f"{self._server} sent over {_LONGEST_RESPONSE >> 20} MB")
        return _Response(response.status, response.headers, content.decode("utf-8", "replace"))

    def _reply(self, response: _Response) -> Reply:
        try:
            choice = json.loads(response.body)["choices"][0]
            content = choice["message"].get("content") or ""
            if not isinstance(content, str):
                content = "".join(part["text"] for part in content if part["type"] == "text")
            return Reply(content, choice.get("finish_reason") == "length")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise OSError(f"{self._describe(response)}, which is not a chat completion") from None

    def _failure(self, response: _Response) -> OSError:
        description = self._describe(response)
        if response.status in (401, 403):
            return LastingError(f"{description}; check the key in {KEY_VARIABLE}")
        if response.status in (404, 405) or 300 <= response.status < 400:
            return LastingError(f"{description}; check the address and the model's name")
        return LastingError(description) if _is_out_of_credit(response) else OSError(description)

    def _describe(self, response: _Response) -> str:
        """Give the status and the server's own message, without the key, which some servers repeat."""
        message: Any = response.body
        try:
            message = json.loads(message)["error"]
            message = message["message"]
        except (ValueError, LookupError, TypeError, RecursionError):
            pass  # not every server nests its message so deeply
        message = " ".join(str(message).split())
        if self._key:
            message = message.replace(self._key, "…")
        return f"{self._server} answered {response.status} {shorten(message, 160)}"


def _is_out_of_credit(response: _Response) -> bool:
    return response.status == 402 or "insufficient_quota" in response.body


def _is_too_long(response: _Response) -> bool:
    return response.status == 413 or (response.status in (400, 422, 500) and bool(_TOO_LONG.search(response.body)))


def _is_temporary(response: _Response) -> bool:
    if _is_out_of_credit(response) or _is_too_long(response):
        return False
    return response.status in (408, 409, 429) or response.status >= 500


def _requested_wait(headers: Message) -> float:
    """Read Retry-After, which holds either seconds or a date."""
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", value):
        return float(value)
    try:
        return parsedate_to_datetime(value).timestamp() - time()
    except (ValueError, OverflowError):
        return 0.0
