"""Has a language model summarise each segment from all of its text, and then describe the whole."""

import re
from collections.abc import Sequence, Sized

from segue.document import Document
from segue.errors import ModelError
from segue.llm import prompts
from segue.llm.asking import Asker, UnusableReplyError, asking
from segue.llm.cleaning import clean_summary, clean_title, is_title, listed_lines, names_other_address
from segue.llm.segments import ask_about_each, ask_in_parts, heading_lines, kind_of, language_of, lines_of
from segue.llm.server import Server
from segue.support.files import shorten

_SUMMARY_TASK = """\
Summarise this chapter for the notes that will be published with it, in one or two sentences of at most 50 words in \
all, in {language}. Cover the whole chapter, and give its main points and not merely its subject. Say only what the \
material says, and keep an opinion or a guess as one. Name a person only if the material makes plain who they are. \
Write in the third person and the present tense, and do not mention the chapter or the {kind} itself. Reply with the \
summary alone."""
_OVERVIEW_TASK = """\
Write a title and a description of the whole, to be published with it, in {language}. The title has at most 10 words. \
The description has two or three plain sentences on what it covers, with no sales talk. Say only what the material \
says. Reply with exactly these two lines:
title|The title
description|The description"""
_OVERVIEW_LINE = re.compile(r"(title|description) ?\| ?(.+)", re.I)
_DESCRIPTION_SENTENCES = 4


def ask_summaries(server: Server, document: Document, edges: Sequence[int], titles: Sequence[str]) -> dict[int, str]:
    """Summarise the segments, and give the summaries by index. One whose reply cannot be used is left out."""
    task = _SUMMARY_TASK.format(language=language_of(document), kind=kind_of(document))

    def question(asker: Asker, index: int) -> str:
        context = [*heading_lines(document), f"(This chapter is called: {prompts.as_data(titles[index])})"]
        subject = f"one chapter of a {kind_of(document)}"
        return _summarise(asker, subject, context, lines_of(document, edges[index], edges[index + 1]), task)

    return ask_about_each(server, range(len(titles)), question, "summary", "it gets a quotation if there is a good one")


def _summarise(asker: Asker, subject: str, context: Sequence[str], lines: Sequence[str], task: str) -> str:
    """Summarise some lines. If they have to be read in parts, the parts' summaries are summarised in turn."""
    known = " ".join([*context, *lines, asker.server.instructions])

    def read(reply: str, rows: range) -> str:
        summary = clean_summary(reply)
        if not summary or names_other_address(summary, known):
            raise UnusableReplyError(f"it answered {shorten(reply)}")
        return summary

    parts = ask_in_parts(
        asker, lines, lambda part: prompts.prompt(asker.server, subject, [*context, *part], task), read
    )
    if len(parts) == 1:
        return parts[0]
    _check_progress(asker.server, lines, parts)
    return _summarise(asker, "summaries of the parts of one chapter", context, list(map(prompts.as_data, parts)), task)


def ask_overview(
    server: Server, document: Document, titles: Sequence[str], summaries: Sequence[str]
) -> tuple[str, str]:
    """Write a title and a description of the whole, from its segments' titles and summaries."""
    task = _OVERVIEW_TASK.format(language=language_of(document))
    subject, context = f"a summary of each chapter of a {kind_of(document)}", heading_lines(document)
    entries = list(zip(titles, summaries, strict=True))
    known = " ".join([*context, *titles, *summaries, server.instructions])

    def read(reply: str, rows: range) -> tuple[str, str]:
        fields = {match[1].lower(): match[2] for match in listed_lines(reply, _OVERVIEW_LINE)}
        title = clean_title(fields.get("title", ""))
        description = clean_summary(fields.get("description", ""), _DESCRIPTION_SENTENCES)
        if not is_title(title) or not description or names_other_address(f"{title} {description}", known):
            raise UnusableReplyError(f"it answered {shorten(reply)}")
        return title, description

    with asking(server, "Writing the description", "descriptions", 1) as (asker, _):
        while True:  # if the summaries have to be read in parts, the parts' descriptions are then read together
            lines = [prompts.as_data(f"{title}: {summary}") for title, summary in entries]
            try:
                entries = ask_in_parts(
                    asker, lines, lambda part: prompts.prompt(server, subject, [*context, *part], task), read
                )
            except UnusableReplyError as error:
                raise ModelError(f"{server.model} wrote no description, as {error}; try another model") from None
            if len(entries) == 1:
                return entries[0]
            _check_progress(server, lines, entries)


def _check_progress(server: Server, lines: Sized, parts: Sized) -> None:
    """Refuse to go on if each line was a part of its own, as reading the answers together would then never end."""
    if len(parts) >= len(lines):
        raise ModelError(f"{server.model} has no room to read its own summaries together; give it a larger context")
