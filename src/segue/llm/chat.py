"""Sends one prompt to a chat server, through the `openai` package, which also does the retries."""

import json
import re
import threading
from concurrent.futures import Future
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import openai

from segue.errors import ModelError, OptionName
from segue.llm.server import KEY_VARIABLE, Server
from segue.support.files import shorten

_RETRIES = 3
_TOO_LONG = re.compile(r"context.(?:length|size|window)|too (?:long|large)|too many tokens", re.I)
_PLAIN_HEADERS = frozenset({"accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"})


class Reply(NamedTuple):
    """What came back. The counts of tokens are 0 if the server gave none."""

    text: str
    cut_short: bool  # the model had not finished
    prompt_tokens: int
    reply_tokens: int


class ChatClient:
    """A connection to a server. It follows no redirect, so the text and the key go only to the address given."""

    def __init__(self, server: Server) -> None:
        self._server, self._key = server, server.key()
        self._takes_temperature = True
        query = dict(parse_qsl(server.address.query))
        options: dict[str, Any] = {
            "base_url": server.address._replace(query="").geturl(),
            "default_query": query,
            "max_retries": _RETRIES,
            "timeout": server.timeout,
            "http_client": openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not server.is_this_machine,  # a server on this machine is not reached through a proxy
                event_hooks={"request": [] if server.is_openai else [self._remove_openai_settings]},
            ),
        }
        # Without a key of ours, the package would send the one in its own variable.
        key = self._key or "none"
        self._client: openai.OpenAI
        if "/deployments/" in server.address.path and "api-version" in query:
            options["azure_ad_token" if key.count(".") == 2 else "api_key"] = key  # an Entra token has three parts
            self._client = openai.AzureOpenAI(api_version=query["api-version"], **options)
        else:
            self._client = openai.OpenAI(api_key=key, **options)

    def _remove_openai_settings(self, request: Any) -> None:
        """Keep from other servers the headers that the package takes from the environment, which are for OpenAI."""
        for name, value in list(request.headers.items()):
            holds_our_key = self._key and value in (self._key, f"Bearer {self._key}")
            if name not in _PLAIN_HEADERS and not holds_our_key:
                del request.headers[name]

    def close(self) -> None:
        self._client.close()

    def complete(self, prompt: str) -> Reply | None:
        """Give the model's reply, or None if the server says that the prompt is too long for it."""
        place = self._server.address.netloc
        try:
            return self._reply(self._within_timeout(prompt))
        except (TimeoutError, openai.APITimeoutError):
            raise ModelError(
                f"{place} gave no answer in {self._server.timeout:g} seconds; check the server, or raise ",
                OptionName("title_timeout"),
            ) from None
        except openai.APIConnectionError as error:
            cause = self._without_key(str(error.__cause__ or error))
            raise ModelError(f"cannot reach {place} ({cause}); check that the server is running") from None
        except openai.APIStatusError as error:
            status, body = error.status_code, error.response.text
            if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(body)):
                return None
            if status in (400, 422) and self._takes_temperature and "temperature" in body:
                self._takes_temperature = False  # reasoning models refuse it
                return self.complete(prompt)
            message = error.body.get("message", body) if isinstance(error.body, dict) else error.body
            raise ModelError(
                f"{place} answered {status} {self._without_key(str(message))}; {_remedy(status)}"
            ) from None

    def _within_timeout(self, prompt: str) -> str:
        """Wait for the body of the response. The package's own timeout is for each read, and not for the whole."""
        body: Future[str] = Future()

        # Some models' templates have no system role, so everything is in the user's message.
        fields: dict[str, Any] = {"model": self._server.model, "messages": [{"role": "user", "content": prompt}]}
        if self._takes_temperature:
            fields["temperature"] = 0

        def request() -> None:
            try:
                body.set_result(self._client.post("/chat/completions", body=fields, cast_to=str))
            except Exception as error:
                body.set_exception(error)

        threading.Thread(target=request, daemon=True).start()
        return body.result(self._server.timeout)

    def _reply(self, body: str) -> Reply:
        try:
            completion = json.loads(body)
            choice, usage = completion["choices"][0], completion.get("usage") or {}
            content = choice["message"].get("content") or ""
            if not isinstance(content, str):
                content = "".join(part["text"] for part in content if part["type"] == "text")
            cut_short = choice.get("finish_reason") in ("length", "content_filter")
            return Reply(
                content, cut_short, int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise ModelError(
                f"{self._server.address.netloc} answered {self._without_key(body)}, which is not a chat completion; "
                "check the address"
            ) from None

    def _without_key(self, message: str) -> str:
        """Shorten a server's message, and take out the key, which some servers repeat."""
        return shorten(" ".join((message.replace(self._key, "…") if self._key else message).split()), 160)


def _remedy(status: int) -> str:
    if status in (401, 403):
        return f"check the key in {KEY_VARIABLE}"
    if status in (402, 429):
        return "check your credit and limits there, or try again later"
    return "check the address and the model's name" if status < 500 else "check the server, or try again later"
