"""Passes the links and pictures of a recording's old chapters on to the chapters that replace them."""

from collections.abc import Sequence
from typing import TypeVar

from segue.errors import warn
from segue.support.durations import format_time
from segue.support.files import shorten
from segue.writers.chapter_list import Chapter

_NEAR_SECONDS = 10  # a chapter that starts this close to an old one is the same chapter, under another title
_REPORTED = 5

Extras = TypeVar("Extras")


def inherited(old: Sequence[tuple[Chapter, Extras]], chapters: Sequence[Chapter], name: str) -> dict[int, Extras]:
    """Give what each old chapter has besides its title, by the index of the new one with the same title or start."""
    old = [(chapter, extras) for chapter, extras in old if extras]
    matches = sorted(
        (not same_title, abs(new.start - before.start), old_index, new_index)
        for old_index, (before, _) in enumerate(old)
        for new_index, new in enumerate(chapters)
        if (same_title := new.title.casefold() == before.title.casefold())
        or abs(new.start - before.start) <= _NEAR_SECONDS
    )
    heirs, unclaimed = dict[int, Extras](), dict(enumerate(old))
    for _, _, old_index, new_index in matches:
        if old_index in unclaimed and new_index not in heirs:
            heirs[new_index] = unclaimed.pop(old_index)[1]
    if lost := [f"{format_time(chapter.start)} {shorten(chapter.title)}" for chapter, _ in unclaimed.values()]:
        more = f" and {len(lost) - _REPORTED:,} more" if len(lost) > _REPORTED else ""
        warn(
            f"{name}: its copy leaves out the links, pictures or notes of the old chapters "
            f"{', '.join(lost[:_REPORTED])}{more}; to keep them, give a new chapter the same title or start"
        )
    return heirs
