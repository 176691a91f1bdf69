"""Titles from outside Segue: the user's own function or program, and what to do when one fails."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass

from segue.errors import InputError, warn
from segue.llm.cleaning import clean_title, is_chat_reply
from segue.support.files import encode, shorten

TitleFunction = Callable[[str], str]
_LONGEST_TITLE = 200  # characters
_LONGEST_OUTPUT = 2**20  # bytes, which leaves room for a model's reasoning
_MOST_FAILURES = 3  # in a row


def ask(function: TitleFunction, segments: Iterable[tuple[str, str]], kept: Container[int] = ()) -> list[str]:
    """Title each segment, given as its text and our own title. Where the function fails, our title stays.

    The function is not asked about the segments whose indices are in `kept`. A program that keeps failing is given up.
    """
    if not callable(function):
        raise InputError(f"expected a function from a segment's text to its title, got {shorten(function)}")
    most_failures = _MOST_FAILURES if isinstance(function, TitleCommand) else None
    titles, failures = [], 0
    for index, (text, title) in enumerate(segments):
        if index not in kept and failures != most_failures:
            try:
                title, failures = _call(function, text), 0
            except Exception as error:  # the user's own code may raise anything
                failures += 1
                outcome = "kept ours, as for all the rest" if failures == most_failures else "kept ours"
                warn(f"no title for segment {index + 1} ({error}); {outcome}")
        titles.append(title)
    return titles


def _call(function: TitleFunction, text: str) -> str:
    """A function may mean its markup and quotation marks, so only what is plainly a chat reply is cleaned."""
    reply = function(text)
    title = clean_title(reply) if isinstance(reply, str) and is_chat_reply(reply) else reply
    if not isinstance(title, str) or not title.strip():
        raise ValueError(f"it answered {shorten(title)}")
    return title.strip()


def split_windows_command(command: str) -> list[str]:
    """Split a command as Windows programs do: double quotes group words, and a backslash escapes only a quote."""
    arguments: list[str] = []
    quoted, between_arguments = False, True
    for match in re.finditer(r'(\\*)"|(.)', command, re.S):
        backslashes, character = match.groups()
        if character in (" ", "\t") and not quoted:
            between_arguments = True
            continue
        if between_arguments:
            arguments.append("")
            between_arguments = False
        if character is not None:
            arguments[-1] += character
            continue
        pairs, escaped = divmod(len(backslashes), 2)
        arguments[-1] += backslashes[:pairs]
        if escaped:
            arguments[-1] += '"'
        else:
            quoted = not quoted
    if quoted:
        raise ValueError("No closing quotation")
    return arguments


@dataclass(frozen=True)
class TitleCommand:
    """Runs a program, without a shell, with a segment on its standard input, and takes the title that it prints."""

    arguments: list[str]
    timeout: float

    @staticmethod
    def parse(command: str, timeout: float) -> "TitleCommand":
        """Split a command line by this system's rules."""
        try:
            arguments = split_windows_command(command) if sys.platform == "win32" else shlex.split(command)
        except ValueError as error:
            raise InputError(f"the title command {shorten(command)} is not valid ({error}); fix its quotes") from None
        if not arguments:
            raise InputError("the title command is empty; name a program")
        return TitleCommand(arguments, timeout)

    def __call__(self, text: str) -> str:
        output = self._run(text)
        title = clean_title(output)
        if output.strip() and not title:
            raise ValueError(f"it answered {shorten(output.strip())}")
        return title[:_LONGEST_TITLE]

    def _run(self, text: str) -> str:
        program = self.arguments[0]
        path = shutil.which(program)  # Windows starts a .cmd or .bat program only by its whole name
        if path is None:
            raise OSError(f"there is no program {program!r}")
        # With files in place of pipes, a program that never reads, or whose child outlives it, cannot block us.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as answer:
            given.write(encode(text))
            given.seek(0)
            process = subprocess.Popen([path, *self.arguments[1:]], stdin=given, stdout=answer, start_new_session=True)
            try:
                if status := process.wait(self.timeout):
                    raise OSError(f"{program} ended with status {status}")
            except subprocess.TimeoutExpired:
                raise OSError(f"{program} took over {self.timeout:g} seconds") from None
            finally:
                if process.poll() is None:
                    with contextlib.suppress(AttributeError, ProcessLookupError):  # Windows has no process groups
                        os.killpg(process.pid, signal.SIGKILL)
                    process.kill()
                    process.wait()
            answer.seek(0)
            return answer.read(_LONGEST_OUTPUT).decode("utf-8", "replace")
