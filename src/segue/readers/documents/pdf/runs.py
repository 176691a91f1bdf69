"""Joins words into runs, and mends what their setting split: drop capitals, spaced letters and superscripts."""

import re
from itertools import pairwise

from segue.readers.documents.builder import superscript
from segue.readers.documents.pdf.directions import RIGHT_TO_LEFT, in_reading_order
from segue.readers.documents.pdf.glyphs import is_english, restore_ligatures
from segue.readers.documents.pdf.layout import TextRun, Word, common_style, rows_of
from segue.text.characters import is_cjk

_LEADER = re.compile(r"\.(?: ?\.){4,}")  # the dots that lead to a page number in a table of contents
_CAPITAL = re.compile(r"[“‘\"«]?[^\W\d_]")
_WIDEST_SPACE = 0.85  # of the font's size; a wider gap may lie between columns or cells


def join_words(words: list[Word], is_mirrored: bool = False) -> list[TextRun]:
    """Join words that are in the order of drawing."""
    is_mixed = is_mirrored or any(RIGHT_TO_LEFT.search(word.text) for word in words if not word.text.isascii())
    if is_mixed:  # the order of drawing says little about such text
        words = [word for row in rows_of(words) for word in row]
    groups: list[list[Word]] = []
    for word in words:
        if groups and _goes_on(groups[-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [
        TextRun(
            _mixed_text(group, is_mirrored) if is_mixed else _text(group),
            min(word.left for word in group),
            max(word.right for word in group),
            max(group, key=lambda word: (word.style.size, len(word.text))).baseline,
            common_style([(word.style, len(word.text)) for word in group]),
            group[0].order,
        )
        for group in groups
    ]


def _gap(before: Word, word: Word) -> float:
    """Measure the space between two words, in the size of the larger."""
    return max(word.left - before.right, before.left - word.right) / max(before.style.size, word.style.size)


def _goes_on(run: list[Word], word: Word) -> bool:
    before, widest = run[-1], _WIDEST_SPACE
    if abs(word.baseline - before.baseline) >= 0.6 * max(before.style.size, word.style.size):
        return False
    if len(run) > 1 and len(run[-2].text) == len(before.text) == len(word.text) == 1 and before.text.isalpha():
        spacing = _gap(run[-2], before)  # the spaces between spaced-out words are wider too
        widest += 2 * spacing if 0 < spacing < 0.6 else 0
    return _gap(before, word) < widest


def _spaced(before: Word, word: Word) -> str:
    """Give a word, with a space before it if there is a gap on the page."""
    return " " + word.text if _gap(before, word) > 0.12 else word.text


def _mixed_text(words: list[Word], is_mirrored: bool) -> str:
    pieces = [words[0].text]
    for before, word in pairwise(words):
        pieces += [" ", word.text] if _gap(before, word) > 0.12 else [word.text]
    return in_reading_order(pieces[::-1] if is_mirrored else pieces, is_mirrored)


def _text(words: list[Word]) -> str:
    widest_in_word = _letter_spacing(words)
    text, base, index = words[0].text, words[0], 1
    while index < len(words):
        before, word, end = words[index - 1], words[index], index + 1
        if word.baseline == base.baseline and word.style is base.style and not widest_in_word:
            text += _separator(before, word) + word.text
        elif _is_raised(word, base) and _gap(before, word) < 0.2:
            while end < len(words) and _is_raised(words[end], base) and _gap(words[end - 1], words[end]) < 0.4:
                end += 1
            text += superscript(text, word.text + "".join(_spaced(*pair) for pair in pairwise(words[index:end])))
            if end < len(words) and text[-1].isalnum() and words[end].text[0].isdigit() and not words[end].space:
                text += " "
            index = end
            continue
        elif text[-1].isdigit() and word.text[0].isdigit() and _is_lowered(word, before):
            text += "_" + word.text
        elif _is_raised(before, word) and word.text[0].isalnum() and before.style.size < word.style.size:
            text += " " + word.text
        else:
            is_one_word = widest_in_word and _gap(before, word) < widest_in_word
            text += ("" if is_one_word else _separator(before, word)) + word.text
        base, index = word, end
    return restore_ligatures(_LEADER.sub("....", text))


def _is_raised(word: Word, base: Word) -> bool:
    rise = (base.baseline - word.baseline) / base.style.size
    return (rise > 0.18 and word.style.size < 0.9 * base.style.size) or (rise > 0.28 and word.style == base.style)


def _is_lowered(word: Word, base: Word) -> bool:
    is_smaller = word.style.size < 0.9 * base.style.size
    return is_smaller and word.baseline - base.baseline > 0.1 * base.style.size and _gap(base, word) < 0.1


def _separator(before: Word, word: Word) -> str:
    """Give the space between two words, unless PDFium only imagined one, or overlooked one."""
    if word.space and word.left - before.right > 0.3 * word.style.size:  # as nearly always
        return " "
    gap = _gap(before, word)
    if not word.space:
        return " " if gap > 0.4 and not is_cjk(word.text[0]) else ""
    if before.style.monospaced and word.style.monospaced:
        return "" if -0.3 < gap < 0.3 else " "
    is_attached = word.text[0] in ",.;:)" or (is_cjk(word.text[0]) and is_cjk(before.text[-1]))
    return "" if -0.15 < gap < 0.15 and is_attached else " "


def _letter_spacing(words: list[Word]) -> float:
    """If a run's letters are spaced out, give the widest gap that lies inside a word, and otherwise 0."""
    if len(words) < 4 or len(words[0].text) > 2 or words[0].style.monospaced:
        return 0
    letters = [word.text for word in words if len(word.text) == 1 and word.text.isalpha()]
    is_even = all(word.style.size == words[0].style.size and word.baseline == words[0].baseline for word in words)
    if len(letters) < 0.6 * len(words) or not is_even or len({word.style for word in words}) > 1:
        return 0
    gaps = sorted(_gap(before, word) for before, word in pairwise(words))
    limit = gaps[len(gaps) // 2] + 0.15
    is_word = (
        len(letters) > 3 and letters != sorted(letters) and (len(set(letters)) > 4 or is_english("".join(letters)))
    )
    return limit if is_word and limit > 0.2 else 0


def attach_drop_capitals(words: list[Word]) -> list[Word]:
    """Join each large initial that hangs beside several lines to the word that it begins."""
    capitals = [
        word
        for word, following in zip(words, [*words[1:], *words[:1]], strict=True)
        if len(word.text) < 3 and word.style.size > 1.7 * following.style.size and _CAPITAL.fullmatch(word.text)
    ]
    attached = set()
    for capital in capitals[:20]:
        size = capital.style.size
        beside = [
            word
            for word in words
            if word.style.size < size / 1.7
            and -0.2 * size < word.left - capital.right < 0.2 * size + word.style.size
            and -0.75 * size < word.baseline - capital.baseline < 0.3 * size
        ]
        rows = rows_of(beside)
        if len(rows) < 2 or not capital.text.isupper():
            continue
        first = rows[0][0]
        rest = first.text.rstrip(",.;:")
        if rest[:1].isupper() and rest[1:].islower() and capital.text[-1] not in "AIO":  # the letter of an index
            continue
        is_own_word = capital.text[-1] in "AIO" and is_english(rest) and not is_english(capital.text[-1] + rest)
        first.text = capital.text + " " * is_own_word + first.text
        for row in rows:
            row[0].left = capital.left
        attached.add(id(capital))
    return [word for word in words if id(word) not in attached] if attached else words
