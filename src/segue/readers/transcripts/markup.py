"""Takes the tags of captions, and the marks of Markdown, out of speech."""

import html
import re

_TAG = re.compile(
    r"</?(?:[bicusv]|font|lang|ruby|span|em|strong|mark)(?:[\s.][^<>]{0,300})?>|<(r[tp])>[^<]{0,200}</\1>"
    r"|\{\\[^{}]{0,200}\}",
    re.I,
)
LINE_BREAK = re.compile(r"<br ?/?>|\\N", re.I)
_ENTITY = re.compile(r"&#?\w{1,10};")
_IMAGE = re.compile(r"!\[[^\[\]]{0,200}\]\([^()]*+\)(?:\{[^{}]{0,200}\}?)?")  # Pandoc adds a size in braces
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]{0,20}\]){1,200}+)\]\((?:[^()\s]|\([^()\s]{0,80}\))*+\)")
_EMPHASIS = re.compile(r"(?<![^\W_])(\*{1,3}|__)(?=[^\s*_])([^*]{1,300}?)(?:(?<=\S)\1(?![^\W_])|(?<=:) ?\1)")
_ESCAPE = re.compile(r"""\\([\[\]().!#*_+<>=~&'"$@|-]|$)""")  # a backslash at the end breaks the line
_ANCHOR = re.compile(r"\s?\{#[^{}\s]{1,80}\}")
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]{0,40}[A-Za-z]")


def lines_of(text: str) -> list[str]:
    """Split a text at line ends of any convention."""
    return re.split(r"\r*\n|\r", text)


def unescape(text: str) -> str:
    """Replace character references such as `&amp;`. One that HTML does not define stays as it is."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


def without_tags(text: str) -> str:
    """Remove the tags that style a caption. Any other angle bracket is taken to be part of the speech."""
    return _TAG.sub("", text)


def without_terminal_codes(text: str) -> str:
    """Remove the codes that colour a terminal's text or move its cursor."""
    return _TERMINAL_CODE.sub("", text) if "\x1b" in text else text


def caption_text(text: str) -> str:
    """Give a caption's words without its tags and character references."""
    if "<" in text or "{" in text:
        text = without_tags(LINE_BREAK.sub("\n", text))
    return unescape(text) if "&" in text else text


def without_markdown(line: str) -> str:
    """Remove images, emphasis, escapes and terminal colours from a line. A link leaves its text."""
    line = without_terminal_codes(line)
    if "](" in line:
        line = _LINK.sub(_link_text, _IMAGE.sub("", line))
    if "*" in line or "__" in line:
        line = _EMPHASIS.sub(r"\2", line)
    if "\\" in line:
        line = _ESCAPE.sub(r"\1", line)
    if "{#" in line:
        line = _ANCHOR.sub("", line)
    return caption_text(line).replace("\n", " ").strip()


def _link_text(link: re.Match[str]) -> str:
    """A linked time keeps its brackets, so that it is still seen as a time stamp."""
    in_brackets = link.string[link.start() - 1 : link.start()] in ("(", "[")
    if re.fullmatch(r"[\d:.]{4,12}", link[1]) and ":" in link[1] and not in_brackets:
        return f"[{link[1]}]"
    return link[1]
