"""Titles from the user's own function or program, such as a language model."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from segue.errors import InputError, warn
from segue.support.files import encode, shorten

TitleFunction = Callable[[str], str]
_LONGEST = 200  # characters of a program's answer
_GIVE_UP = 3  # failures in a row


def ask(function: TitleFunction, segments: Iterable[tuple[str, str]]) -> list[str]:
    """A title for each (text, our title). Where the function fails, ours stays."""
    if not callable(function):
        raise InputError(f"expected a function from a segment's text to its title, got {shorten(function)}")
    titles, failures = [], 0
    for number, (text, ours) in enumerate(segments, 1):
        titles.append(ours)
        if failures == _GIVE_UP and isinstance(function, TitleCommand):
            continue
        try:
            title = function(text)
            if not isinstance(title, str) or not title.strip():
                raise ValueError(f"it answered {shorten(title)}")
        except Exception as error:  # whatever the user's code raises
            failures += 1
            last = failures == _GIVE_UP and isinstance(function, TitleCommand)
            warn(f"no title for segment {number} ({error}); kept ours{', as for all the rest' * last}")
        else:
            titles[-1], failures = title.strip(), 0
    return titles


@dataclass(frozen=True)
class TitleCommand:
    """Runs a program, without a shell, with the segment on its standard input. Its first line is the title."""

    arguments: list[str]
    timeout: float

    @staticmethod
    def parse(command: str, timeout: float) -> "TitleCommand":
        try:
            arguments = shlex.split(command, posix=os.name == "posix")
        except ValueError as error:
            raise InputError(f"the title command {shorten(command)} is not valid ({error}); fix its quotes") from None
        if not arguments:
            raise InputError("the title command is empty; name a program")
        return TitleCommand(arguments, timeout)

    def __call__(self, text: str) -> str:
        program = self.arguments[0]
        if not shutil.which(program):
            raise OSError(f"there is no program {program!r}")
        # Files and not pipes: a program that never reads, or whose child outlives it, cannot block us.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as answer:
            given.write(encode(text))
            given.seek(0)
            process = subprocess.Popen(self.arguments, stdin=given, stdout=answer, start_new_session=True)
            try:
                if status := process.wait(self.timeout):
                    raise OSError(f"{program} ended with status {status}")
            except subprocess.TimeoutExpired:
                raise OSError(f"{program} took over {self.timeout:g} seconds") from None
            finally:
                if process.poll() is None:
                    with contextlib.suppress(AttributeError, ProcessLookupError):  # Windows has no groups
                        os.killpg(process.pid, signal.SIGKILL)
                    process.kill()
                    process.wait()
            answer.seek(0)
            lines = answer.read(65536).decode("utf-8", "replace").strip().splitlines()
        return lines[0][:_LONGEST] if lines else ""
