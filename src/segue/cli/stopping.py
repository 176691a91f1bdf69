"""Lets Ctrl-C or a request to terminate end a stream's input, so that its open segments are not lost."""

import io
import select
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_PIPE_BYTES = 2**16


class _Interrupted(Exception):
    """Breaks off a read that is waiting for input."""


class Stop:
    """Whether the command has been asked to stop, and whether it is waiting for input."""

    def __init__(self) -> None:
        self.is_asked = self.is_waiting = False

    def input(self, file: Any) -> io.BufferedReader:
        """Wrap a binary file, so that it ends when the command is asked to stop."""
        return io.BufferedReader(_Input(file, self), _PIPE_BYTES)


class _Input(io.RawIOBase):
    def __init__(self, file: Any, stop: Stop) -> None:
        self._file, self._stop, self._has_ended = file, stop, False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = b""
        with suppress(_Interrupted):
            self._stop.is_waiting = True
            if not self._stop.is_asked:
                data = self._file.read1(len(buffer))
            self._stop.is_waiting = False
        if not data and self._stop.is_asked and not self._has_ended:
            self._has_ended = True
            with suppress(OSError):  # what is already in the pipe is taken too, except on Windows
                if select.select([self._file], [], [], 0)[0]:
                    data = self._file.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def stopping() -> Iterator[Stop]:
    """Put off the first signal to stop until the end of the block. A second one stops the command at once."""
    stop, earlier, received = Stop(), dict[int, Any](), list[int]()

    def restore() -> None:
        for number, handler in earlier.items():
            signal.signal(number, handler)

    def ask_to_stop(number: int, frame: object) -> None:
        received.append(number)
        stop.is_asked = True
        restore()
        if stop.is_waiting:
            stop.is_waiting = False
            raise _Interrupted

    if threading.current_thread() is threading.main_thread():
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number is not None and signal.getsignal(number) not in (signal.SIG_IGN, None):
                earlier[number] = signal.signal(number, ask_to_stop)
    try:
        yield stop
    finally:
        restore()
    if received:
        sys.exit(128 + received[0])
