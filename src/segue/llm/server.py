"""The chat server that the user named: its address, its model and its key."""

import ipaddress
import os
import re
from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from segue.errors import InputError, OptionName
from segue.support.files import shorten

KEY_VARIABLE = "SEGUE_LLM_API_KEY"
_TIMEOUT, _LONGEST_TIMEOUT = 600.0, 86_400.0  # seconds
_LONGEST_INSTRUCTIONS = 4000  # characters


@dataclass(frozen=True)
class Server:
    """A model on a server that speaks the OpenAI-compatible chat protocol.

    Attributes:
        address: The base of the server's interface, without `/chat/completions`.
        model: The model's name there.
        instructions: The user's own additions to every request, such as a house style.
        timeout: The longest wait for one answer in seconds, retries included.
    """

    address: SplitResult
    model: str
    instructions: str = ""
    timeout: float = _TIMEOUT

    @property
    def is_openai(self) -> bool:
        return (self.address.scheme, self.address.hostname) == ("https", "api.openai.com")

    @property
    def is_this_machine(self) -> bool:
        try:
            host = ipaddress.ip_address(self.address.hostname or "")
        except ValueError:
            return self.address.hostname == "localhost"
        return host.is_loopback or host.is_unspecified

    def key(self) -> str:
        """Read the server's key. OpenAI's variable is often set for other programs, so it goes only to OpenAI."""
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not key and self.is_openai:
            key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not re.fullmatch(r"[ -~]*", key):
            raise InputError(f"the API key holds a line break or a character outside ASCII; set {KEY_VARIABLE} again")
        return key


def named_server(
    llm: str | None, llm_model: str | None, llm_instructions: str | None, timeout: float | None
) -> Server | None:
    """Check the options of these names, and give the server that they describe, if they name one."""
    for name, value in {"llm": llm, "llm_model": llm_model, "llm_instructions": llm_instructions}.items():
        if not isinstance(value, str | None):
            raise InputError(OptionName(name, shorten(value)), " is not valid; give a string")
        if llm is None and value is not None:
            raise InputError(OptionName(name), " needs the server's address; add ", OptionName("llm"))
    if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout <= _LONGEST_TIMEOUT):
        raise InputError(OptionName("title_timeout", shorten(timeout)), " is not valid; give seconds, up to a day")
    if llm is None:
        return None
    address = _base_address(llm)
    if not llm_model:
        raise InputError(OptionName("llm"), " needs the name of a model; add ", OptionName("llm_model"))
    if len(llm_instructions or "") > _LONGEST_INSTRUCTIONS:
        raise InputError(OptionName("llm_instructions"), f" is over {_LONGEST_INSTRUCTIONS:,} characters; shorten it")
    return Server(address, llm_model, (llm_instructions or "").strip(), timeout or _TIMEOUT)


def _base_address(url: str) -> SplitResult:
    """Take a server's own address, the base of its interface, or the whole address of its chat completions."""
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
    path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return parts._replace(path=path, fragment="")
