"""Has a language model take a meeting's minutes. Every item must cite the sentence that it rests on."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from segue.document import Document
from segue.errors import warn
from segue.llm import prompts
from segue.llm.asking import Asker, UnusableReplyError
from segue.llm.cleaning import listed_lines, names_other_address
from segue.llm.segments import ask_about_each, ask_in_parts, heading_lines, language_of, lines_of
from segue.llm.server import Server
from segue.results.notes import MinuteItem
from segue.support.files import shorten

_SUBJECT = "one topic of a meeting's transcript, with a number before each sentence"
_TASK = """\
Take the minutes of this topic. List each decision that the meeting reached, and each action that someone agreed or \
was told to do afterwards. A suggestion, an opinion, or an option that was only discussed is neither. Write each item \
as one short sentence that stands alone, in {language}, and say only what the material says. Cite, as N, the number \
of the sentence that shows it best. Name an action's owner exactly as the material does, or write ? if it does not say.

Write a line for each item, in one of these two forms, and nothing else:
N|decision|What was decided
N|action|Owner|What is to be done

If there is no decision and no action, reply with the word none."""
_ITEM_LINE = re.compile(r"none\.?|([^|]{0,20})\| ?(?:decision ?\| ?(.+)|action ?\|(?:([^|]*)\|)? ?(.+))", re.I)


def take_minutes(server: Server, document: Document, edges: Sequence[int]) -> tuple[MinuteItem, ...]:
    """List the decisions and actions of every segment, in the order of the sentences that they cite."""
    task, context = _TASK.format(language=language_of(document)), heading_lines(document)
    names = " ".join([*document.speakers_of(0, len(document)), server.instructions])

    def question(asker: Asker, index: int) -> list[MinuteItem | None]:
        first = edges[index]
        lines = lines_of(document, first, edges[index + 1])
        known = " ".join([*lines, names])
        parts = ask_in_parts(
            asker,
            prompts.numbered(lines, first),
            lambda part: prompts.prompt(server, _SUBJECT, [*context, *part], task),
            lambda reply, rows: _read_items(reply, range(first + rows.start, first + rows.stop), known),
        )
        return list(chain(*parts))

    # Minutes that lack a topic would say that nothing was decided in it, so there is no going on without one.
    found = list(chain(*ask_about_each(server, range(len(edges) - 1), question, "minutes", None).values()))
    if dropped := found.count(None):
        warn(f"{dropped} of the {len(found)} items from {server.model} were left out, as the text does not back them")
    return tuple(sorted(dict.fromkeys(filter(None, found)), key=lambda item: item.sentence))


def _read_items(reply: str, sentences: range, known: str) -> Iterable[MinuteItem | None]:
    """Check a reply about these sentences. An item that cannot be used comes back as None."""
    matches = listed_lines(reply, _ITEM_LINE)
    if not matches:
        raise UnusableReplyError(f"it answered {shorten(reply)}")
    return [_item(match, sentences, known) for match in matches if match[1] is not None]


def _item(match: re.Match[str], sentences: range, known: str) -> MinuteItem | None:
    citation, decision, owner, action = (field.strip() for field in match.groups(""))
    if not citation.isdecimal() or int(citation) not in sentences or names_other_address(decision + action, known):
        return None
    if decision:
        return MinuteItem(int(citation), "decision", decision)
    return MinuteItem(int(citation), "action", action, owner if _is_named(owner, known) else None)


def _is_named(owner: str, known: str) -> bool:
    """Tell whether every word of an owner's name is in the topic's text or among the speakers."""
    words = re.findall(r"\w+", owner.casefold())
    return bool(words) and all(word in known.casefold() for word in words)
