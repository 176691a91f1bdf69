"""Goes through documents one at a time in this process, so that a bad one stops nothing."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from segue.batch.folders import report_unread
from segue.batch.sources import Source
from segue.errors import ModelError, SegueError

Result = TypeVar("Result")


class Attempts(Generic[Result]):
    """Applies an action to each source, and gives the source with its result or its error.

    A file in a folder that turns out to be no document is left out, and is reported at the end.

    Attributes:
        unread: The folder and the name of each file that has been left out.
    """

    def __init__(self, sources: Iterable[Source], action: Callable[[Source], Result]) -> None:
        self._sources, self._action = sources, action
        self.unread: list[tuple[str, str]] = []

    def __iter__(self) -> Iterator[tuple[Source, Result | SegueError]]:
        for source in self._sources:
            try:
                result = self._action(source)
            except ModelError:  # a model that cannot be loaded would fail every document
                raise
            except SegueError as error:
                if source.folder and source.is_skipped_for(error):
                    self.unread.append((source.folder, source.name))
                else:
                    yield source, error
            else:
                yield source, result
        report_unread(self.unread)
