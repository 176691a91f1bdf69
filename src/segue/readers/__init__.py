"""Reads a file or a string into a document. The format is recognised by content."""

import os
from collections.abc import Sequence
from dataclasses import replace
from inspect import iscoroutinefunction
from typing import IO, TYPE_CHECKING, BinaryIO, cast

from segue.errors import InputError
from segue.readers.formats import check_length, read_input
from segue.readers.inputs import Input
from segue.support.files import MAX_BYTES, AnyPath, as_path, check_size, read_stream

if TYPE_CHECKING:
    from segue.document import Document

_UNNAMED = "the text"


def read(
    path: AnyPath | bytes | IO[bytes] | IO[str],
    *,
    name: str | None = None,
    encoding: str | None = None,
    format: str = "auto",
    lang: str | None = None,
    whisper_model: str | None = None,
    whisper_names: str | Sequence[str] | None = None,
) -> "Document":
    """Read a document, a transcript, or the document inside a saved segmentation.

    Args:
        path: The file to read: its path, its bytes, or an open file, which is read from where it stands.
        name: The file's name, such as "report.docx". It becomes the document's `source`, and its extension helps to
            recognise the format. Bytes need one. By default it is the path, or the name of the open file.
        encoding: The file's encoding, such as "cp1251". By default it is detected.
        format: Read the file as this format, rather than detecting it: "text", "markdown", "transcript", or
            another of the names that `--input-format` takes.
        lang: The code of the text's language, such as "de". By default it is guessed.
        whisper_model: For audio or video, the Whisper model: a size such as "small", a Hugging Face repository or
            a folder. The default is "base".
        whisper_names: Names and terms that Whisper should know how to spell, as a list or separated by commas.

    Returns:
        The document, with its sentences and whatever the file says of its headings, speakers and times.

    Raises:
        InputError: The file is missing, too large, damaged, or in a format that Segue does not read.
        SegueError: The format needs an extra that is not installed.

    Example:
        >>> document = segue.read("examples/allotment.vtt")
        >>> document.times is not None
        True
        >>> segue.read(b"item,price\\ntea,3\\n", name="menu.csv").sentences[0]
        '| item | price |\\n'
    """
    source = _input(path, name)
    source.encoding, source.lang = encoding, lang
    source.whisper_model, source.whisper_names = whisper_model, whisper_names
    return read_input(source, format).document


def _input(file: AnyPath | bytes | IO[bytes] | IO[str], name: str | None) -> Input:
    if name is not None and not isinstance(name, str | os.PathLike):
        raise InputError(f"name is {type(name).__name__}: pass a str, such as 'report.docx'")
    if isinstance(file, bytes | bytearray | memoryview):
        if not name:
            raise InputError("bytes need a name: call segue.read(data, name='report.docx')")
        check_size(len(file), str(name))
        return Input(str(name), data=bytes(file))
    if isinstance(file, str | os.PathLike) or not hasattr(file, "read"):
        path = cast(AnyPath, file)
        as_path(path)  # refuses anything that is not a path
        return Input(str(name or path), path=path)
    own_name = getattr(file, "name", None)  # a temporary file's is a number
    name = str(name or (own_name if isinstance(own_name, str) else "the file"))
    try:
        if iscoroutinefunction(file.read):
            raise OSError("its read() has to be awaited")
        if isinstance(file.read(0), str):
            return Input(name, text=cast(IO[str], file).read(MAX_BYTES + 1).removeprefix("\ufeff"))
        return Input(name, data=read_stream(cast(BinaryIO, file), name))
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: cannot be read ({error}); pass its bytes, or a file that is open as 'rb'") from None


def parse(content: str, *, format: str = "auto", lang: str | None = None) -> "Document":
    """Read a file's content that is already in a string, as `read` would read the file.

    Args:
        content: The text of a document or a transcript.
        format: Read the content as this format, rather than detecting it. The names are those of `read`.
        lang: The code of the text's language, such as "de". By default it is guessed.

    Returns:
        The document. Its `source` is None.

    Raises:
        InputError: The content is not a string, is too long, or is a damaged transcript.

    Example:
        >>> segue.parse("00:01.000 --> 00:03.000\\nGood morning.").times
        [(1.0, 3.0)]
    """
    if not isinstance(content, str):
        raise InputError(f"expected a str, got {type(content).__name__}: for a file, call segue.read(path)")
    read = read_input(Input(_UNNAMED, text=content, lang=lang), format)
    return read.document if read.saved is not None else replace(read.document, source=None)


def read_prose(text: str, lang: str | None = None) -> "Document":
    """Read a string as plain text or Markdown. The document's `text` is the string itself."""
    from segue.readers.documents.markdown import looks_like_markdown, read_markdown
    from segue.readers.documents.text import read_text

    check_length(text)
    return read_markdown(text, lang) if looks_like_markdown(text) else read_text(text, lang)
