"""The public choice of how segments are titled and summarised."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from segue.errors import InputError, OptionName
from segue.segmentation import Segmentation
from segue.support.files import shorten
from segue.titles import heading_titles
from segue.titles.outside import TitleCommand, ask
from segue.titles.summaries import summaries_of

_COMMAND_TIMEOUT, _LLM_TIMEOUT, _LONGEST_TIMEOUT = 30.0, 120.0, 86_400.0  # seconds


@dataclass(frozen=True, kw_only=True)
class Titler:
    """Gives a result better titles, and summaries. The arguments are the command line's flags of the same names.

    Args:
        titles: "written" has a small language model write English titles on this machine. It needs the `titles`
            extra, and downloads the model on first use. "phrases" leaves the titles as they are. The default is to
            ask `llm` or `title_command` if one is given, and otherwise "phrases".
        llm: The address of a server that speaks the OpenAI-compatible chat protocol, such as
            "http://localhost:11434/v1". Parts of the text are sent to it. Its key, if it needs one, is read from the
            environment variable `SEGUE_LLM_API_KEY`.
        llm_model: The name of the model on that server.
        summaries: Give each segment a summary of one or two sentences. `llm` writes them if it is given; otherwise
            they are the segment's own most telling sentences.
        title_command: A program, with its arguments, that reads a segment on standard input and prints its title.
        title_timeout: The longest wait for one answer, in seconds. The default is 30 for a program and 120 for `llm`.

    Raises:
        InputError: An argument is not valid, or two of them conflict.
        SegueError: Written titles were asked for, and the extra is not installed.

    Example:
        >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
        >>> summarised = segue.Titler(summaries=True).apply(result)
        >>> all(segment.summary for segment in summarised)
        True
        >>> written = segue.Titler(titles="written").apply(result)  # doctest: +SKIP
    """

    titles: Literal["phrases", "written"] | None = None
    llm: str | None = None
    llm_model: str | None = None
    summaries: bool = False
    title_command: str | None = None
    title_timeout: float | None = None

    def __post_init__(self) -> None:
        if self.titles not in (None, "phrases", "written"):
            raise InputError(OptionName("titles", shorten(self.titles)), " is not valid; use 'phrases' or 'written'")
        for name in ("llm", "llm_model", "title_command"):
            if not isinstance(value := getattr(self, name), str | None):
                raise InputError(OptionName(name, shorten(value)), " is not valid; give a string")
        timeout = self.title_timeout
        if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout <= _LONGEST_TIMEOUT):
            raise InputError(OptionName("title_timeout", shorten(timeout)), " is not valid; give seconds, up to a day")
        if self.title_command is not None:
            self._command()
            if self.titles is not None:
                raise InputError(OptionName("title_command"), " and ", OptionName("titles"), " conflict; give only one")
        self._check_llm()
        if self.titles == "written":
            from segue.titles.written.language_model import require_extra

            require_extra()

    def _check_llm(self) -> None:
        if self.llm is None:
            if self.llm_model is not None:
                raise InputError(OptionName("llm_model"), " needs the server's address; add ", OptionName("llm"))
            return
        from segue.llm.chat import endpoint

        endpoint(self.llm)
        if not self.llm_model:
            raise InputError(OptionName("llm"), " needs the name of a model; add ", OptionName("llm_model"))
        if not self.summaries and (self.titles or self.title_command):
            other = OptionName("titles", self.titles) if self.titles else OptionName("title_command")
            remedy = "; give only one, or add ", OptionName("summaries"), " to have the server write only those"
            raise InputError(OptionName("llm"), " and ", other, " both choose the titles", *remedy)

    def _command(self) -> TitleCommand:
        return TitleCommand.parse(self.title_command or "", self.title_timeout or _COMMAND_TIMEOUT)

    def apply(self, result: Segmentation) -> Segmentation:
        """Title and summarise a result's segments.

        Titles that were edited on the review page are kept, and so are headings, unless a program gives the titles.
        Where a server or a program fails, there is a `SegueWarning`, and Segue's own title or summary stays.

        Args:
            result: A `Segmentation`.

        Returns:
            A `Segmentation` with the same boundaries, and the new titles and summaries.

        Raises:
            InputError: `result` is not a segmentation, or the server's key cannot be sent.
            ModelError: The model for written titles cannot be downloaded, or is damaged.

        Example:
            >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
            >>> titler = segue.Titler(llm="http://localhost:11434/v1", llm_model="llama3.2", summaries=True)
            >>> print(titler.apply(result).format("notes"))  # doctest: +SKIP
        """
        if not isinstance(result, Segmentation):
            raise InputError(f"expected a Segmentation, got {type(result).__name__}; call split() first")
        document, edges = result.document, result._edges
        chat = None
        if self.llm is not None:
            from segue.llm.chat import ChatClient
            from segue.titles.llm import ChatWriter

            client = ChatClient(self.llm, self.llm_model or "", self.title_timeout or _LLM_TIMEOUT)
            chat = ChatWriter(client, document, edges)

        if self.title_command is not None:
            result = result._with_titles(_titles_from_command(self._command(), result))
        elif self.titles == "written":
            from segue.titles.written.writer import write_titles

            result = result._with_titles(write_titles(document, edges, result.titles, _kept(result)))
        elif chat is not None and self.titles is None:
            result = result._with_titles(chat.titles(result.titles, _kept(result)))

        if self.summaries:
            summaries = summaries_of(document, edges, result._labels.summaries)
            result = result._with_summaries(summaries if chat is None else chat.summaries(result.titles, summaries))
        return result


def _kept(result: Segmentation) -> set[int]:
    """Find the indices of the segments that a person titled, by a heading or by an edit."""
    by_person = {*heading_titles(result.document), *result._edits.renamed}
    return {index for index, first in enumerate(result._edges[:-1]) if first in by_person}


def _titles_from_command(command: TitleCommand, result: Segmentation) -> list[str]:
    text, offsets = result.document.text, result.document.edges
    texts = (text[offsets[first] : offsets[end]] for first, end in pairwise(result._edges))
    renamed = {index for index, first in enumerate(result._edges[:-1]) if first in result._edits.renamed}
    return ask(command, zip(texts, result.titles, strict=True), renamed)
