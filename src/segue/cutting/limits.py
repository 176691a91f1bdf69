"""The limits that users set, and their translation into the solver's rules."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypedDict, Unpack

import numpy as np

from segue.cutting.granularity import NORMAL, check_granularity, gains_at
from segue.cutting.layout import cleared
from segue.cutting.solver import Count, Length, Pins, Rule, check_table_size, choose
from segue.document import Document
from segue.errors import LimitError, OptionName
from segue.support.arrays import Floats, Ints
from segue.support.durations import format_time, seconds
from segue.support.files import shorten

_PIN_CLEARANCE = 30.0  # seconds that the model's own cuts keep from a pinned one


class LimitKeywords(TypedDict, total=False):
    """The keywords of `split`, `split_sentences`, `pipe`, `recut` and `make_chapters`. None means no limit.

    A time is a number of seconds, or text such as "90s", "5m" or "1:30".

    Attributes:
        granularity: "coarse" (1), "normal" (2), "fine" (3), or a number from 0 to 4. `count` overrides it.
        count: The exact number of segments.
        min_sentences: The fewest sentences in a segment.
        max_sentences: The most sentences in a segment.
        min_words: The fewest words in a segment.
        max_words: The most words in a segment.
        min_duration: The shortest time that a segment may last.
        max_duration: The longest time that a segment may last.
        at: Times at which a segment must start.
    """

    granularity: str | float | None
    count: int | None
    min_sentences: int | None
    max_sentences: int | None
    min_words: int | None
    max_words: int | None
    min_duration: float | str | None
    max_duration: float | str | None
    at: Sequence[float | str] | None


class Limits(dict[str, Any]):
    """The limits that are set, with every time in seconds. Making them refuses those that no text could meet."""

    def __init__(self, keywords: Mapping[str, Any] | None = None) -> None:
        super().__init__(_converted(keywords or {}))

    def changed(self, **keywords: Unpack[LimitKeywords]) -> "Limits":
        """Give a copy with these limits set, or taken away where they are None."""
        return Limits({**self, **keywords})


def whole_number(value: Any, name: str, least: int = 1) -> int:
    """Check that the option `name` is a whole number of `least` or more, and return it as an int."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or operator.index(value) < least:
        raise LimitError(OptionName(name, shorten(value)), f" is not valid; give a whole number, {least} or more")
    return min(operator.index(value), 2**53)


def _converted(limits: Mapping[str, Any]) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    for name, value in limits.items():
        if name not in LimitKeywords.__annotations__:
            raise LimitError(f"there is no limit named {name!r}; use {', '.join(LimitKeywords.__annotations__)}")
        if value is None:
            continue
        if name == "granularity":
            checked[name] = check_granularity(value)
        elif name == "at":
            times = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
            if pins := sorted({seconds(time, name) for time in times}):
                checked[name] = pins
        elif name.endswith("duration"):
            checked[name] = seconds(value, name)
        else:
            checked[name] = whole_number(value, name, 0 if name.startswith("min") else 1)
    if checked.get("max_duration") == 0:
        raise LimitError(OptionName("max_duration", 0), " is not valid; give a time above zero")
    for measure in ("sentences", "words", "duration"):
        least, most = checked.get(f"min_{measure}", 0), checked.get(f"max_{measure}", np.inf)
        if least > most:
            raise LimitError(
                OptionName(f"min_{measure}", f"{least:g}"),
                " and ",
                OptionName(f"max_{measure}", f"{most:g}"),
                " conflict: the minimum is above the maximum; swap or change them",
            )
    return checked


def check_against(document: Document, limits: Limits) -> None:
    """Refuse limits that this document's size or lack of times rules out. No model needs to have run."""
    if not len(document):
        return
    timed = [name for name in limits if name == "at" or name.endswith("duration")]
    if timed and document.sentence_times is None:
        raise LimitError(
            OptionName(timed[0]),
            " needs times, and this text has none; use a timed transcript, or leave that option out",
        )
    if document.time_edges is not None:
        end = document.time_edges[-1]
        if late := [time for time in limits.get("at", ()) if time >= end]:
            raise LimitError(
                OptionName("at", format_time(late[0])),
                f" is past the end of the speech, {format_time(end)}; give an earlier time",
            )
    count = limits.get("count", 1)
    if count > len(document):
        raise LimitError(OptionName("count", count), f" cannot be met{_describe(document)}; lower it")
    if any(name.startswith(("min_", "max_")) for name in limits):
        check_table_size(len(document), count)


def cut(document: Document, gains: Floats, limits: Limits) -> tuple[Document, list[int]]:
    """Choose the boundaries under limits that have passed `check_against`.

    The document is returned too, because a sentence that `at` pins is moved to start at exactly that time.
    """
    if not len(document):
        return document, []
    rules: list[Rule] = []
    if "count" in limits:
        rules.append(Count(OptionName("count", limits["count"]), limits["count"]))
    if "at" in limits:
        document, pins = _pin(document, limits["at"])
        assert document.time_edges is not None
        gains = cleared(gains, document.time_edges, np.array(pins.cuts, np.int64), _PIN_CLEARANCE)
        rules.append(pins)
    if "count" not in limits:
        gains = gains_at(document, gains, limits.get("granularity", NORMAL))
    must_cut = limits.get("count", 1) > 1 or "at" in limits
    too_short: list[Rule] = []
    for name, bound in limits.items():
        if name.startswith(("min_", "max_")):
            rule = Length(
                OptionName(name, f"{bound:g}"), totals_for(document, name, bound), bound, name.startswith("max")
            )
            if not rule.most and not must_cut and rule.totals[-1] - rule.totals[0] < bound:
                too_short.append(rule)
            else:
                rules.append(rule)
    if too_short:  # text shorter than a minimum is one segment, if the maximums allow that
        rules.append(Count(too_short[0].name, 1))
    return document, choose(gains, rules, partial(_describe, document))


def totals_for(document: Document, name: str, bound: float) -> Ints | Floats:
    """Give the running total of what the limit `name` measures: before each sentence, and then at the end."""
    if name.endswith("sentences"):
        return np.arange(len(document) + 1)
    if name.endswith("words"):
        return document.word_totals
    edges = document.time_edges
    assert edges is not None
    # The first chapter is published from the start, so a short lead-in counts towards its maximum.
    counted = name.startswith("max") and 0 < edges[0] - document.origin < bound / 2
    return np.hstack([document.origin, edges[1:]]) if counted else edges


def _pin(document: Document, times: list[float]) -> tuple[Document, Pins]:
    """Pin a cut to the sentence nearest to each time, and move that sentence's start to the time."""
    assert document.sentence_times is not None
    moved, pinned = document.sentence_times.copy(), dict[int, float]()
    for time in times:
        if time == 0 or len(document) < 2:
            continue
        sentence = 1 + int(np.abs(document.sentence_times[1:, 0] - time).argmin())
        if sentence in pinned:
            raise LimitError(
                OptionName("at", format_time(pinned[sentence])),
                " and ",
                OptionName("at", format_time(time)),
                " fall on the same sentence; leave one of them out",
            )
        pinned[sentence] = time
        moved[:sentence] = np.minimum(moved[:sentence], time)
        moved[sentence:] = np.maximum(moved[sentence:], time)
        moved[sentence, 0] = time
    name = OptionName("at", ",".join(map(format_time, times)))
    return replace(document, sentence_times=moved), Pins(name, tuple(pinned))


def _describe(document: Document) -> str:
    """Give the size of a document, as the end of an error message."""
    length = "" if document.time_edges is None else f" over {format_time(document.time_edges[-1])}"
    return f" in a text of {len(document):,} sentences and {document.word_totals[-1]:,} words{length}"
