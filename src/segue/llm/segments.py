"""Puts one question about each segment of a document to a language model.

A request holds nothing of the other segments, so a line that gives the model orders can affect only its own.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from segue.document import Document, Sentences
from segue.errors import ModelError, warn
from segue.llm import prompts
from segue.llm.asking import LARGEST_TEXT, Answer, Asker, TooLongError, UnusableReplyError, asking
from segue.llm.server import Server
from segue.text.languages import UNDETERMINED

_LONGEST_NAME = 200  # characters of the document's own title


def lines_of(document: Document, first: int, end: int) -> list[str]:
    """Give sentences `first` to `end` - 1 as lines of data."""
    speakers = document.speakers and document.speakers[first:end]
    return prompts.sentence_lines(Sentences(document, np.arange(first, end)), speakers)


def heading_lines(document: Document) -> list[str]:
    """Give the line that says what the whole document is called, if it has a title."""
    return [f"(The whole is called: {prompts.as_data(document.title[:_LONGEST_NAME])})"] if document.title else []


def kind_of(document: Document) -> str:
    return "text" if document.sentence_times is None and document.speakers is None else "transcript"


def language_of(document: Document) -> str:
    """Name the language to answer in. It is a guess, so the material has the last word."""
    code = "" if document.lang == UNDETERMINED else f" (its ISO 639 code seems to be {document.lang})"
    return f"the material's own language{code}"


def ask_in_parts(
    asker: Asker,
    lines: Sequence[str],
    make_prompt: Callable[[Sequence[str]], str],
    read: Callable[[str, range], Answer],
) -> list[Answer]:
    """Ask about all the lines at once or, if the model has no room for that, about one part after another.

    `read` takes a reply, and the indices of the lines that it is about.
    """
    totals = prompts.size_totals(lines)
    answers: list[Answer] = []
    first, size = 0, LARGEST_TEXT
    while first < len(lines):
        end = max(first + 1, bisect_right(totals, totals[first] + size) - 1)
        prompt = make_prompt(lines[first:end])
        try:
            answers.append(asker.ask(prompt, partial(_read_part, read, range(first, end))))
            first = end
        except TooLongError as error:
            size = asker.smaller(min(size, totals[end] - totals[first]), prompt, error)
    return answers


def _read_part(read: Callable[[str, range], Answer], rows: range, reply: str) -> Answer:
    return read(reply, rows)


def ask_about_each(
    server: Server, indices: Iterable[int], question: Callable[[Asker, int], Answer], wanted: str, instead: str | None
) -> dict[int, Answer]:
    """Put a question about each of some segments, and give the answers by index.

    `wanted` names an answer in messages. `instead` says what a segment gets if its answer cannot be used; with None,
    or if that is so of every segment, the model has failed.
    """
    asked, answers, faults = list(indices), {}, {}
    with asking(server, f"Writing {wanted}", "segments", len(asked)) as (asker, advance):
        for index in asked:
            try:
                answers[index] = question(asker, index)
            except UnusableReplyError as error:
                faults[index] = f"{server.model} wrote no {wanted} for segment {index + 1}, as {error}"
                if instead is None:
                    break
            advance(1)
    if faults and (instead is None or (not answers and len(faults) > 1)):
        raise ModelError(f"{next(iter(faults.values()))}; try another model")
    for fault in faults.values():
        warn(f"{fault}; {instead}")
    return answers
