"""Finds the answer in a language model's reply, among its reasoning, greetings, labels and markup."""

import json
import re
import unicodedata

from segue.text.characters import count_words

_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_REASONING_START = re.compile(r"<(?:think|thinking|thought|reasoning)>|\[THINK\]|\AThinking\.\.\.$", re.I | re.M)
_REASONING_END = re.compile(
    r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]|\.\.\.done thinking\.|<\|channel\|>final<\|message\|>", re.I
)
_CONTROL_TOKEN = re.compile(r"<\|\w{1,30}\|>|</?(?:s|title|summary|answer)>|<end_of_turn>|\[end of text\]", re.I)
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)[\w-]*[ \t]*$", re.M)
_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff")

_NOUN = (
    r"(?:titles?|heading|headline|summary|(?:kapitel)?titel|überschrift|zusammenfassung|t[ií]tulo|titolo|titre"
    r"|resumen|résumé|resumo|riassunto|samenvatting|заголовок|标题|標題|摘要|タイトル|要約|제목)"
)
_QUALIFIER = r"(?:a|the|short|new|suggested|possible|proposed|final|chapter|section|segment)"
_LABEL = re.compile(
    rf"(?:{_QUALIFIER} ){{0,3}}{_NOUN}(?: (?:suggestion|del capítulo|du chapitre|do capítulo))? ?[:：] ?", re.I
)
_ASSENT = r"(?:sure|sure thing|certainly|of course|okay|ok|absolutely|gerne|natürlich|claro|bien sûr)"
_HERE_IS = r"(?:here(?:['’]s| is| are)|hier (?:ist|sind)|voici|aquí (?:está|tienes)|aqui está|ecco)"
# These end where the answer starts, on the same line or on a later one.
_PREAMBLE = re.compile(
    rf"(?:{_ASSENT}[,.!] )?(?:"
    rf"{_HERE_IS}[^:]{{0,60}}\b{_NOUN}\b[^:]{{0,80}}(?::|$)"
    rf"|(?:based on [^,]{{1,60}}, )?(?:a|the|one) [^:\"“]{{0,30}}\btitle\b[^:\"“]{{0,60}}"
    r" (?:is|would be|could be|might be)(?::|(?= [\"“*']))"
    r"|(?:i(?: would|['’]d)? suggest|how about)(?::|(?= [\"“*]))"
    rf") ?|{_ASSENT}[.!]$",
    re.I,
)
_REFUSAL = re.compile(
    r"(?:i(?:['’]m| am) sorry|sorry), (?:but )?i |as an ai\b|i(?:['’]m| am) (?:unable|not able) to "
    r"|i (?:cannot|can['’]t) (?:help|assist|provide|fulfil|comply|generate|create)",
    re.I,
)
# A reasoning model whose server does not mark its thoughts opens by talking to itself about the task.
_UNTAGGED_REASONING = re.compile(
    r"(?:(?:okay|ok|alright|all right|hmm+|so|well|right|first|now)\b[,.!]* ){0,3}"
    r"(?:(?:i|we)(?: need| have| should| must| will| want|['’]ll|(?:['’]m| am| are) (?:asked|going|being))\b"
    r"|let(?: me|['’]s)\b|the (?:user|task|prompt) (?:wants|asks|asked|is|has|needs)\b|(?:thinking|thought) process:)"
    r".{0,300}?\b(?:titles?|summar\w+|chapters?|transcript|material|the user|the request)\b",
    re.I,
)
_ADDRESS = re.compile(
    r"(?:https?://)?((?:[\w-]{1,63}[.@]){1,8}(?:com|org|net|io|co|ly|me|ai|dev|app|info|xyz))\b|https?://(\S+)"
)
_LIST_MARKER = re.compile(r"(?:[-*•]|\d{1,2}[.)]) ")
_BLOCK_MARKER = re.compile(r"^(?:#{1,6}|>|[-*•]) ")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|`)(?=\S)([^*`]{1,300})(?<=\S)\1(?![A-Za-z0-9*])")
_QUOTES = {'"': '"', "'": "'", "“": "”", "„": "“", "‘": "’", "«": "»", "»": "«", "「": "」", "《": "》"}
_QUOTED_OPENING = re.compile(r"[\"“]([^\"“”]+)[\"”](?:[.?]?$|\.? (?=[(–—-]|This ))")
_SENTENCE_END = re.compile(r"[.!?](?= [^a-z]|$)|[。！？]")
_SUMMARY_CHARACTERS = 250  # at most, for each sentence that is wanted
_TITLE_CHARACTERS, _TITLE_WORDS = 100, 14  # anything longer is an answer to some other question
_LONGEST_REMARK = 200  # characters of a line before or after a list


def clean_title(reply: str) -> str:
    """Return the title in a reply as one line of plain text, or "" if the reply holds none."""
    lines = _answer_lines(reply, "title")
    if not lines:
        return ""
    title = lines[0]
    if len(lines) > 1 and (marker := _LIST_MARKER.match(title)):
        title = title[marker.end() :]  # the first of several suggestions
    if quoted := _QUOTED_OPENING.match(title):
        title = quoted[1]
    title = _without_full_stop(_without_quotes(_without_full_stop(title)))
    if label := _LABEL.match(title):
        title = title[label.end() :]
    return title if any(character.isalnum() for character in title) else ""


def is_title(text: str) -> bool:
    """Say whether what `clean_title` found has the size of a title."""
    return bool(text) and len(text) <= _TITLE_CHARACTERS and count_words(text) <= _TITLE_WORDS


def clean_summary(reply: str, sentences: int = 2) -> str:
    """Return the first sentences of the summary in a reply, or "" if the reply holds no whole sentence."""
    text, longest = _without_quotes(" ".join(_answer_lines(reply, "summary"))), sentences * _SUMMARY_CHARACTERS
    ends = [
        match.end()
        for match in _SENTENCE_END.finditer(text, 0, longest + 2)
        if match.end() <= longest and not _ends_in_abbreviation(text[: match.end()])
    ]
    if ends:
        return text[: ends[:sentences][-1]]
    return text if len(text) <= longest else ""


def listed_lines(reply: str, form: re.Pattern[str]) -> list[re.Match[str]]:
    """Match each line of a reply that should be a list, or return nothing if it is not one.

    One short remark may stand before the list and one after it. More than that is reasoning, with drafts in it.
    """
    lines = _lines(_without_reasoning(reply))
    matches = [form.fullmatch(line.strip("| ")) for line in lines]
    for end in (0, -1):
        if lines and matches[end] is None and len(lines[end]) <= _LONGEST_REMARK and not _is_reasoning(lines[end]):
            del lines[end], matches[end]
    return [match for match in matches if match] if all(matches) else []


def names_other_address(answer: str, source: str) -> bool:
    """Say whether an answer holds a web or mail address whose name the text that it is about does not have."""
    letters = re.sub(r"\W", "", source.casefold())  # a transcript may have "syntax dot fm", or "my site.com"
    addresses = (host.rpartition(".")[0] or whole for host, whole in _ADDRESS.findall(answer.casefold()))
    return any(re.sub(r"\W", "", address.removeprefix("www.")) not in letters for address in addresses)


def is_chat_reply(reply: str) -> bool:
    """Say whether a text bears the unmistakable marks of a chat model: reasoning, a preamble or a label."""
    if _REASONING_START.search(reply) or _REASONING_END.search(reply):
        return True
    opening = _plain(reply.strip().partition("\n")[0])
    return bool(_PREAMBLE.match(opening) or _LABEL.match(opening)) or _is_reasoning(opening)


def _answer_lines(reply: str, field: str) -> list[str]:
    """Return the lines of the answer itself. `field` is where a reply in JSON would hold it."""
    lines = _lines(_from_json(_without_reasoning(reply), field))
    if _is_reasoning(" ".join(lines[:3])):
        return []
    for index, line in enumerate(lines):
        if _REFUSAL.match(line):
            break
        for pattern in (_PREAMBLE, _LABEL):
            if match := pattern.match(line):
                line = line[match.end() :]
        introduces_next = line.endswith((":", "：")) and index + 1 < len(lines)
        if line and not introduces_next:
            return [line, *lines[index + 1 :]]
    return []


def _without_reasoning(reply: str) -> str:
    """Remove the reasoning that is marked as such, with terminal codes, control tokens and fences."""
    text = _REASONING_END.split(_TERMINAL_CODE.sub("", reply).strip())[-1]
    text = _REASONING_START.split(text)[0]  # reasoning that was cut short has no answer after it
    return _FENCE.sub("", _CONTROL_TOKEN.sub("", text)).strip()


def _is_reasoning(opening: str) -> bool:
    return _UNTAGGED_REASONING.match(opening) is not None


def _lines(text: str) -> list[str]:
    return [line for line in map(_plain, text.splitlines()) if any(character.isalnum() for character in line)]


def _from_json(text: str, field: str) -> str:
    if not text.startswith("{"):
        return text
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        return text
    values = [value for name, value in fields.items() if name.lower().endswith(field) and isinstance(value, str)]
    return values[0] if values else ""


def _plain(line: str) -> str:
    """Remove a line's control characters and Markdown markup, and make its spaces single."""
    line = " ".join(line.split())
    line = "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cs") and c not in _DIRECTION_CONTROLS)
    return _EMPHASIS.sub(r"\2", _BLOCK_MARKER.sub("", line)).strip()


def _without_quotes(text: str) -> str:
    """Remove one pair of quotation marks, if it encloses the whole text."""
    closing = _QUOTES.get(text[:1])
    inside = text[1:-1]
    if closing and text.endswith(closing) and f"{closing} " not in inside:
        return inside.strip()
    return text


def _without_full_stop(text: str) -> str:
    if text.endswith((".", "。")) and not text.endswith("..") and not _ends_in_abbreviation(text):
        return text[:-1]
    return text


def _ends_in_abbreviation(text: str) -> bool:
    return bool(re.search(r"\b(?:\w\.\w|Mrs?|Ms|Dr|Prof|St|Jr|Inc|vs|etc)\.$", text[-8:]))
