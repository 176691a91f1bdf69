"""Asks a language model for the titles of segments whose cuts are already chosen."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from segue.document import Document
from segue.llm import prompts
from segue.llm.asking import LARGEST_TEXT, Asker, TooLongError, UnusableReplyError
from segue.llm.cleaning import clean_title, is_title, names_other_address
from segue.llm.segments import ask_about_each, heading_lines, kind_of, language_of, lines_of
from segue.llm.server import Server
from segue.support.files import encode, shorten

_SAMPLES = 3  # of a segment that is too long, after its opening
_NUMBERING = re.compile(r"^(?:(?:chapter|kapitel|cap[ií]tulo|chapitre) \d+ ?[:.–-]|\d{1,2}\.) ", re.I)
_TASK = """\
Write a title of 2 to 7 words for this chapter, in sentence case and in {language}. It says plainly and specifically \
what the whole chapter is about, so that someone could choose it from a list. Use the chapter's own key words; name \
nothing that it does not; no colons, puns or quotation marks. Reply with the title alone."""


def ask_titles(
    server: Server, document: Document, edges: Sequence[int], ours: Sequence[str], kept: Collection[int]
) -> list[str]:
    """Title every segment but those whose indices are in `kept`. Where a reply cannot be used, our title stays."""
    titles = list(ours)

    def question(asker: Asker, index: int) -> str:
        text = " ".join(lines_of(document, edges[index], edges[index + 1]))
        subject = f"chapter {index + 1} of the {len(titles)} in a {kind_of(document)}"
        task = _TASK.format(language=language_of(document))
        title = _ask(asker, document, text, subject, task)
        if title.casefold() in {titles[other].casefold() for other in [*range(index), *kept]}:
            task += f" Another chapter is already called {prompts.as_data(title)}, so say what sets this one apart."
            title = _ask(asker, document, text, subject, task)
        titles[index] = title
        return title

    wanted = (index for index in range(len(titles)) if index not in kept)
    ask_about_each(server, wanted, question, "title", "it keeps Segue's own")
    return titles


def _ask(asker: Asker, document: Document, text: str, subject: str, task: str) -> str:
    size = min(LARGEST_TEXT, len(encode(text)))
    while True:
        prompt = prompts.prompt(asker.server, subject, [*heading_lines(document), excerpt(text, size)], task)
        try:
            return asker.ask(prompt, partial(_read_title, prompt))
        except TooLongError as error:
            size = asker.smaller(size, prompt, error)


def _read_title(prompt: str, reply: str) -> str:
    title = _NUMBERING.sub("", clean_title(reply))
    if not is_title(title) or names_other_address(title, prompt):
        raise UnusableReplyError(f"it answered {shorten(reply)}")
    return title


def excerpt(text: str, size: int) -> str:
    """Shorten a text to about `size` bytes: its opening, and evenly spaced samples of the rest."""
    data = encode(text)
    if len(data) <= size:
        return text
    opening, sample = size // 2, size // (2 * _SAMPLES)
    ends = [opening + (len(data) - opening) * part // _SAMPLES for part in range(1, _SAMPLES + 1)]
    pieces = [data[:opening], *(data[end - sample : end] for end in ends)]
    return " … ".join(piece.decode(errors="ignore") for piece in pieces)
