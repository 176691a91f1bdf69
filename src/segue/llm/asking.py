"""Gets an answer that can be used: from the cache or from the server, checked, and asked for again if need be."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from segue.errors import ModelError
from segue.llm.server import Server
from segue.support.cache import cache_folder, keep
from segue.support.files import encode, shorten
from segue.support.progress import print_at_terminal, progress_bar
from segue.text.characters import count_words

if TYPE_CHECKING:
    from segue.llm.chat import ChatClient, Reply

Answer = TypeVar("Answer")

# Sizes are in bytes of UTF-8, which follow a model's tokens across scripts better than characters do.
LARGEST_TEXT = 400_000  # in one request, however large the model's context is
_SMALLEST_TEXT = 1500
_SHRINKING = 0.7
_SAFE_BYTES_PER_TOKEN = 3  # few enough to leave room for the reply
_SMALLEST_CONTEXT = 256  # tokens; a server that reports fewer is not counting the whole prompt
_REMINDER = "\n\nGive the answer alone, in exactly the form that was asked for, with no reasoning or comment."


class UnusableReplyError(Exception):
    """The model answered, but not with what was asked for. The message says what was wrong."""


class TooLongError(Exception):
    """The prompt and its reply do not fit the model's context.

    Attributes:
        room: The most bytes of prompt that are likely to fit.
    """

    def __init__(self, room: int) -> None:
        self.room = room


class Asker:
    """Asks one server the questions of one step, and counts the tokens that they use."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self._client: ChatClient | None = None
        self._prompt_tokens = self._reply_tokens = 0

    def ask(self, prompt: str, read: Callable[[str], Answer]) -> Answer:
        """Give what `read` makes of the reply. It raises `UnusableReplyError` for one that must not be used.

        Only a reply that was used is cached. So is the fact that a prompt was too long, so that a later run goes
        straight to the same shorter prompts.
        """
        path = self._cache_file(prompt)
        with suppress(OSError, ValueError, KeyError, TypeError, UnusableReplyError):
            cached = json.loads(path.read_bytes())
            if "room" in cached:
                raise TooLongError(int(cached["room"]))
            return read(cached["reply"])
        try:
            try:
                text = self._whole_reply(prompt)
                answer = read(text)
            except UnusableReplyError:
                text = self._whole_reply(prompt + _REMINDER)
                answer = read(text)
        except TooLongError as error:
            if error.room > 2 * _SMALLEST_TEXT:  # with less, the user will have to give the model more room
                keep(path, json.dumps({"room": error.room}).encode())
            raise
        keep(path, json.dumps({"reply": text}).encode())
        return answer

    def smaller(self, size: int, prompt: str, error: TooLongError) -> int:
        """Give the size of text to try next, after `size` bytes of it made this prompt too long."""
        if size <= _SMALLEST_TEXT:
            raise ModelError(
                f"{self.server.model} has no room for even {size:,} bytes of text and its reply; give it a context of "
                "4,096 tokens or more"
            )
        return max(_SMALLEST_TEXT, min(int(size * _SHRINKING), size - (len(encode(prompt)) - error.room)))

    def _whole_reply(self, prompt: str) -> str:
        size, reply = len(encode(prompt)), self._complete(prompt)
        if reply is None:
            raise TooLongError(size)
        if _was_truncated(prompt, reply.prompt_tokens):
            raise TooLongError(min(size, reply.prompt_tokens * _SAFE_BYTES_PER_TOKEN))
        if not reply.cut_short:
            return reply.text
        # The context was nearly full if the prompt took more of it than the reply. Otherwise the model ran on.
        if reply.prompt_tokens > 2 * reply.reply_tokens > 0 and size > 2 * _SMALLEST_TEXT:
            raise TooLongError(size)
        raise UnusableReplyError(f"its reply was cut short: {shorten(reply.text)}")

    def _complete(self, prompt: str) -> "Reply | None":
        if self._client is None:
            from segue.llm.chat import ChatClient  # the package behind it takes a second to import

            self._client = ChatClient(self.server)
        reply = self._client.complete(prompt)
        if reply is not None:
            self._prompt_tokens += reply.prompt_tokens
            self._reply_tokens += reply.reply_tokens
        return reply

    def _cache_file(self, prompt: str) -> Path:
        request = json.dumps([self.server.address.geturl(), self.server.model, prompt])
        return cache_folder("llm") / f"{hashlib.sha256(request.encode()).hexdigest()}.json"

    def close(self) -> None:
        """Close the connection, and tell a user at a terminal what the step has cost."""
        if self._client is not None:
            self._client.close()
        if self._prompt_tokens:
            print_at_terminal(
                f"{self.server.model} read {self._prompt_tokens:,} tokens and wrote {self._reply_tokens:,}."
            )


@contextmanager
def asking(server: Server, step: str, unit: str, total: int) -> Iterator[tuple[Asker, Callable[[float], object]]]:
    """Give an asker for one step, with the function that advances the step's progress bar."""
    asker = Asker(server)
    try:
        with progress_bar(step, unit, total, at_once=True) as advance:
            yield asker, advance
    finally:
        asker.close()


def _was_truncated(prompt: str, tokens: int) -> bool:
    """Tell from the reported count of tokens whether the server dropped part of the prompt, as Ollama silently does.

    No tokenizer needs fewer tokens than there are words. And Ollama cuts a prompt to its context or to half of that,
    give or take a token or two, so a count at a round number is almost surely a limit.
    """
    if tokens < _SMALLEST_CONTEXT:
        return False
    is_round = tokens >= 1000 and any((tokens + 1) % unit <= 3 for unit in (1000, 1024))
    return is_round or tokens < max(0.9 * count_words(prompt), len(encode(prompt)) / 10)
