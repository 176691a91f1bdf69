"""Titles in Markdown: a heading's words without their markup, and the title in front matter."""

import html
import re
from collections.abc import Sequence

from segue.readers.documents.lines import SourceLine

_LONGEST_TITLE = 2000  # characters
_CODE = re.compile(r"`([^`]+)`")
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")  # [[page]] or [[page|shown words]]
_PERMALINK = re.compile(r"\[(?:[#¶§🔗\u200b]|)\]\([^()]*\)|\[\^[^\[\]]*\]")  # also a footnote's mark
_LINK = re.compile(r"!?\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])")
_EMPHASIS = re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3}|~~)(?=\S)([^*]{1,200}?)(?<=\S)\1(?!\w)")
# {#id}, {.class}, {: #id}, {-}, {key=value} and MDX's {/* comment */} at the end of a heading.
_ATTRIBUTES = re.compile(r"\s*\\?\{\s*(?:[#.:][^{}]*|-|\w+=[^{}]*|/\*[^{}]*\*/)\s*\}\s*$")
# Only what is surely a tag: "Vec<T>" and "<file>" are words of the title.
_TAG = re.compile(
    r"<!--.*?-->|</[A-Za-z][\w.-]*>|<[A-Za-z][\w.-]*(?:\s[^<>]*=[^<>]*|\s*/)>"
    r"|<(?:a|abbr|b|big|br|center|cite|code|del|div|em|font|i|ins|kbd|mark|p|s|samp|small|span|strong|sub|sup|tt|u|var)>"
)
_OPENING_TAG = re.compile(r"<([A-Za-z][\w.-]*)>(?=.*</\1>)")
_LINE_BREAK = re.compile(r"<br ?/?>")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_TITLE_KEY = re.compile(r"""["']?title["']?\s*[:=]\s*(.*)""", re.I)
_QUOTED = re.compile(r"""\"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)'""")
_ANY_MARKUP = re.compile(r"[`\[<{*_~\\&]")


def plain_title(words: str) -> str:
    """Remove a heading's links, emphasis, tags and attributes, and keep its words."""
    line = " ".join(words[:_LONGEST_TITLE].replace("\0", "").split())
    if not _ANY_MARKUP.search(line):
        return line
    code = iter(_CODE.findall(line))  # code stays as it is, so a NUL holds its place meanwhile
    line = _ATTRIBUTES.sub("", _CODE.sub("\0", line))
    line = _TAG.sub("", _OPENING_TAG.sub("", _LINE_BREAK.sub(" ", line)))
    line = _PERMALINK.sub("", _WIKI_LINK.sub(r"\1", line))
    line = _LINK.sub(r"\1", _LINK.sub(r"\1", line))  # twice, for a picture inside a link
    line = html.unescape(_ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", line)))
    return " ".join(re.sub("\0", lambda _: next(code, " "), line).split())


def front_matter_title(lines: Sequence[SourceLine]) -> str | None:
    """Find the value of the top-level key `title` among the lines of YAML or TOML front matter."""
    for row, line in enumerate(lines):
        if line.indent == 0 and line.text.startswith("["):  # a TOML table, whose keys are not top-level
            break
        if line.indent == 0 and (key := _TITLE_KEY.fullmatch(line.text)):
            pieces = [] if key[1].rstrip("+-") in (">", "|") else [key[1]]
            for later in lines[row + 1 :]:
                if not later.indent:
                    break
                pieces.append(later.text)
            return _unquoted(" ".join(pieces).strip()[:_LONGEST_TITLE]) or None
    return None


def _unquoted(value: str) -> str:
    quoted = _QUOTED.match(value)
    if quoted is None:
        return value.partition(" #")[0].strip()
    if quoted[1] is not None:
        return re.sub(r'\\(["\\])', r"\1", quoted[1]).strip()
    return quoted[2].replace("''", "'").strip()
