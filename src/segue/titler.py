"""The public choice of how segments are titled and summarised."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from segue.errors import InputError, OptionName
from segue.llm.server import Server, named_server
from segue.notes.quotations import summaries_of
from segue.segmentation import Segmentation
from segue.support.files import shorten
from segue.titles import heading_titles
from segue.titles.outside import TitleCommand, ask
from segue.writers.formats import format_named

_COMMAND_TIMEOUT = 30.0  # seconds


@dataclass(frozen=True, kw_only=True)
class Titler:
    """Gives a result better titles, and summaries. The arguments are the command line's flags of the same names.

    Args:
        titles: "written" has a small language model write English titles on this machine. It needs the `titles`
            extra, and downloads the model on first use. "phrases" takes them from the segments' own words.
            The default is to
            ask `llm` or `title_command` if one is given, and otherwise "phrases".
        llm: The address of a server that speaks the OpenAI-compatible chat protocol, such as
            "http://localhost:11434/v1". The text is sent to it. Its key, if it needs one, is read from the environment
            variable `SEGUE_LLM_API_KEY`.
        llm_model: The name of the model on that server.
        llm_instructions: What to add to each request, such as a house style or the spelling of names.
        summaries: Give each segment a summary of one or two sentences. `llm` writes them if it is given; otherwise
            each is one quotation from the segment, or is empty if no sentence stands well alone.
        title_command: A program, with its arguments, that reads a segment on standard input and prints its title.
        title_timeout: The longest wait for one answer in seconds, retries included. The default is 30 for a program
            and 600 for `llm`.

    Raises:
        InputError: An argument is not valid, or two of them conflict.
        SegueError: Written titles were asked for, and the extra is not installed.

    Example:
        >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
        >>> summarised = segue.Titler(summaries=True).apply(result)
        >>> all(segment.summary.strip("“”") in " ".join(segment.text.split()) for segment in summarised)
        True
        >>> written = segue.Titler(titles="written").apply(result)  # doctest: +SKIP
    """

    titles: Literal["phrases", "written"] | None = None
    llm: str | None = None
    llm_model: str | None = None
    llm_instructions: str | None = None
    summaries: bool = False
    title_command: str | None = None
    title_timeout: float | None = None

    def __post_init__(self) -> None:
        if self.titles not in (None, "phrases", "written"):
            raise InputError(OptionName("titles", shorten(self.titles)), " is not valid; use 'phrases' or 'written'")
        if not isinstance(self.title_command, str | None):
            raise InputError(OptionName("title_command", shorten(self.title_command)), " is not valid; give a string")
        self._server()
        if self.title_command is not None:
            self._command()
            if self.titles is not None:
                raise InputError(OptionName("title_command"), " and ", OptionName("titles"), " conflict; give only one")
        if self.titles == "written":
            from segue.titles.written.language_model import require_extra

            require_extra()

    def _server(self) -> Server | None:
        return named_server(self.llm, self.llm_model, self.llm_instructions, self.title_timeout)

    def _command(self) -> TitleCommand:
        return TitleCommand.parse(self.title_command or "", self.title_timeout or _COMMAND_TIMEOUT)

    def apply(self, result: Segmentation, format: str | None = None) -> Segmentation:
        """Title and summarise a result's segments.

        Titles that were edited on the review page are kept, and so are headings, unless a program gives the titles.
        `llm` also keeps the titles that the model "llm" gave along with its cuts. Where a program fails, or one of a
        server's replies cannot be used, there is a `SegueWarning`, and Segue's own title or summary stays.

        Args:
            result: A `Segmentation`.
            format: The format in which the result will be written. For "notes", `llm` also writes summaries, and a
                title and description of the whole. For "minutes", it lists the decisions and actions.

        Returns:
            A `Segmentation` with the same boundaries, and the new titles and summaries.

        Raises:
            InputError: `result` is not a segmentation, the format is unknown, or the server's key cannot be sent.
            ModelError: The server fails, or the model for written titles cannot be downloaded or is damaged.

        Example:
            >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
            >>> titler = segue.Titler(llm="http://localhost:11434/v1", llm_model="llama3.2")
            >>> print(titler.apply(result, "notes").format("notes"))  # doctest: +SKIP
        """
        if not isinstance(result, Segmentation):
            raise InputError(f"expected a Segmentation, got {type(result).__name__}; call split() first")
        if format is not None:
            format_named(format)
        if not len(result):
            return result._copy(notes=result._notes._replace(minutes=())) if format == "minutes" else result
        server = self._server()
        # A model whose cuts were no better than chance is not trusted with titles or summaries either.
        writer = None if result._evidence.stand_in else server
        result = self._titled(result, writer)
        if self.summaries or (writer and format == "notes"):
            result = _summarised(result, writer, with_overview=format == "notes")
        if server and format == "minutes":
            from segue.notes.minutes import take_minutes

            minutes = take_minutes(server, result.document, result._edges)
            result = result._copy(notes=result._notes._replace(minutes=minutes))
        return result

    def _titled(self, result: Segmentation, server: Server | None) -> Segmentation:
        if self.title_command is not None:
            return result._with_titles(_titles_from_command(self._command(), result))
        if self.titles == "written":
            from segue.titles.written.writer import write_titles

            kept = _indices(result, _titled_by_person(result))
            return result._with_titles(write_titles(result.document, result._edges, result.titles, kept))
        if self.titles == "phrases" and result._labels.proposed_titles:
            return result._copy(evidence=result._evidence._replace(titles=()))
        return titled_by(server, result) if server is not None and self.titles is None else result


def titled_by(server: Server, result: Segmentation) -> Segmentation:
    """Have a server title each segment that has no title from a person, nor one that came with its cuts."""
    from segue.titles.asked import ask_titles

    kept = _indices(result, {*_titled_by_person(result), *result._labels.proposed_titles})
    return result._with_titles(ask_titles(server, result.document, result._edges, result.titles, kept))


def _titled_by_person(result: Segmentation) -> set[int]:
    return {*heading_titles(result.document), *result._edits.renamed}


def _indices(result: Segmentation, first_sentences: Container[int]) -> set[int]:
    return {index for index, first in enumerate(result._edges[:-1]) if first in first_sentences}


def _summarised(result: Segmentation, server: Server | None, with_overview: bool) -> Segmentation:
    document, edges, given = result.document, result._edges, result._labels.summaries
    if server is None:
        return result._with_summaries(summaries_of(document, edges, given))
    from segue.notes.summaries import ask_overview, ask_summaries

    written = ask_summaries(server, document, edges, result.titles)
    summaries = summaries_of(document, edges, given | {edges[index]: summary for index, summary in written.items()})
    if with_overview:
        title, description = ask_overview(server, document, result.titles, summaries)
        result = result._copy(notes=result._notes._replace(title=title, description=description))
    return result._with_summaries(summaries)


def _titles_from_command(command: TitleCommand, result: Segmentation) -> list[str]:
    text, offsets = result.document.text, result.document.edges
    texts = (text[offsets[first] : offsets[end]] for first, end in pairwise(result._edges))
    return ask(command, zip(texts, result.titles, strict=True), _indices(result, result._edits.renamed))
