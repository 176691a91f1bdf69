"""The two types that every reader works with: an input, and a row of the table of input formats."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from segue.errors import InputError
from segue.readers.decoding import decode_file
from segue.support.files import AnyPath, as_path, opened, read_bytes

if TYPE_CHECKING:
    from segue.document import Document

HEAD_BYTES = 65_536
SAMPLE_CHARACTERS = 30_000


class UnknownFormatError(InputError):
    """The input is in no format that Segue reads. A folder run skips such a file, where a damaged one is an error."""


class Input:
    """A file, some bytes or a string that is about to be read.

    Nothing is loaded or decoded until a reader asks for it, so a recording of any size can be recognised by its
    `head` and then opened by its `path`.

    Args:
        name: What messages call the input. Its extension is a hint to the format.
        path: The file to read, if neither `data` nor `text` is given.
        data: The input's bytes, if they are already in memory.
        text: The input's text, if it is already decoded.
        encoding: The encoding that the user named, if any.
        lang: The language that the user named, if any.
        whisper_model: For a recording, the Whisper model that the user named, if any.
        whisper_names: For a recording, the names that Whisper should know how to spell.
    """

    def __init__(
        self,
        name: str,
        *,
        path: AnyPath | None = None,
        data: bytes | None = None,
        text: str | None = None,
        encoding: str | None = None,
        lang: str | None = None,
        whisper_model: str | None = None,
        whisper_names: str | Sequence[str] | None = None,
    ) -> None:
        self.name = name
        self.path = path
        self.encoding = encoding
        self.lang = lang
        self.whisper_model = whisper_model
        self.whisper_names = whisper_names
        self.decoded_as: str | None = None  # the encoding in which `text` was read, once it has been
        self.suffix = os.path.splitext(name)[1].lower()
        self.is_string = text is not None
        self._data = data
        self._text = text

    @property
    def data(self) -> bytes:
        """All of the input's bytes. A file over the size limit is refused."""
        if self._data is None and self.path is not None:
            self._data = read_bytes(self.path)
        elif self._data is None:
            self._data = self.text.encode("utf-8", "replace")
        return self._data

    @cached_property
    def head(self) -> bytes:
        """The first bytes, which hold a binary format's signature."""
        if self._data is None and self.path is not None and os.path.isfile(as_path(self.path)):
            with opened(self.path) as file:
                return file.read(HEAD_BYTES)
        return self.data[:HEAD_BYTES]  # a pipe can be read only once, so it is read whole

    @property
    def text(self) -> str:
        """The decoded text. For bytes that are not text, this raises an error that says what they are."""
        if self._text is None:
            self._text, self.decoded_as = decode_file(self.data, self.name, self.encoding)
        return self._text

    @cached_property
    def sample(self) -> str:
        """The start of the text, which is enough to recognise a text format by."""
        return self.text[:SAMPLE_CHARACTERS].removeprefix("\ufeff")


@dataclass(frozen=True)
class InputFormat:
    """A row of the table of input formats.

    Attributes:
        name: The format's name, as `--input-format` takes it.
        suffixes: The extensions, in lower case and with their dot, by which a folder run picks up such files.
        recognise: Says whether an input is in this format. It runs on nearly every input, so it must be quick.
        read: Reads an input in this format.
        kind: What such a file holds.
        binary: Whether the format is recognised from `Input.head`. Binary formats are tried before any decoding.
        may_hold_transcript: Whether the text that `read` extracts is then checked for being a typed transcript,
            as a Word file or a web page may be.
    """

    name: str
    suffixes: tuple[str, ...]
    recognise: Callable[[Input], bool]
    read: "Callable[[Input], Document]"
    kind: Literal["document", "transcript", "recording"] = "document"
    binary: bool = False
    may_hold_transcript: bool = False


def lazy(module: str, function: str) -> Callable[[Input], Any]:
    """Refer to a function of a module under `segue.readers`, which is imported only when the function is called."""

    def call(source: Input) -> Any:
        return getattr(import_module(f"segue.readers.{module}"), function)(source)

    return call
