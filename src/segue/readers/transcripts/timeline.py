"""Puts cues in order of time, and warns of times that cannot be right."""

from collections.abc import Sequence
from dataclasses import replace

from segue.errors import warn
from segue.readers.transcripts.cues import Cue
from segue.readers.transcripts.times import as_clock
from segue.support.arrays import Floats

_LEAST_SETBACK = 10.0  # seconds; a smaller step back is an overlap
_FASTEST, _SLOWEST = 10.0, 0.05  # words a second, over a whole transcript
_FEWEST_WORDS = 100  # the rate of a shorter transcript says little
_LONGEST_GAP = 3 * 3600.0  # from one cue to the next


def in_order(cues: Sequence[Cue], name: str) -> list[Cue]:
    """Sort cues by their start. Where the clock restarts, the file's order holds and the times are carried on."""
    runs: list[list[Cue]] = []  # the cues of a run stay together
    for cue in cues:
        if cue.continues and runs:
            runs[-1].append(cue)
        else:
            runs.append([cue])
    restarts = _restarts(runs)
    offset = latest = 0.0
    for index, run in enumerate(runs):
        if index in restarts:
            if not offset:
                warn_of_restart(name, latest)
            offset = latest
        if offset:
            run[:] = [delayed(cue, offset) for cue in run]
        latest = max(latest, end_of(run[-1]))
    runs.sort(key=lambda run: run[0].start or 0.0)
    return [cue for run in runs for cue in run]


def end_of(cue: Cue) -> float:
    """Give the latest time that a cue states."""
    return max(cue.start or 0.0, cue.end or 0.0)


def delayed(cue: Cue, seconds: float) -> Cue:
    """Move a cue later."""
    return replace(cue, start=(cue.start or 0.0) + seconds, end=None if cue.end is None else cue.end + seconds)


def returns_to_zero(previous: Cue, cue: Cue) -> bool:
    """Say whether a cue's time falls back to near the start of the clock."""
    before, start = previous.start or 0.0, cue.start or 0.0
    return start < before and start <= max(2.0, before / 10) and end_of(previous) - start >= _LEAST_SETBACK


def warn_of_restart(name: str, time: float) -> None:
    """Tell the user that the times after a restart of the clock are estimates."""
    warn(
        f"{name}: its clock restarts after {as_clock(time)}, so the speech was kept in the file's order and the "
        "later times were carried on from there; for exact times, pass each part as a file with its --offset"
    )


def _restarts(runs: Sequence[Sequence[Cue]]) -> set[int]:
    """Find the runs at which the clock restarts, as opposed to one misplaced cue or a list ordered by speaker."""
    restarts = set()
    speakers: set[str | None] = set()  # those heard since the time last went back
    for index in range(1, len(runs)):
        previous, cue = runs[index - 1][-1], runs[index][0]
        speakers.add(previous.speaker)
        if not returns_to_zero(previous, cue):
            continue
        if index + 1 < len(runs):
            stays_back = (runs[index + 1][0].start or 0.0) < end_of(previous)
        else:  # the last cue is misplaced if it fits into a silence
            middle = ((cue.start or 0.0) + end_of(runs[index][-1])) / 2
            stays_back = any((run[0].start or 0.0) <= middle < end_of(run[-1]) for run in runs[:index])
        is_next_track = len(speakers) == 1 and cue.speaker not in speakers
        if stays_back and not is_next_track:
            restarts.add(index)
        speakers.clear()
    return restarts


def check_times(times: Floats, words: int, name: str) -> None:
    """Warn if no person could have spoken these words at these times, which are each cue's start and end."""
    start, end = times[0, 0], times[-1, 1]
    steps = times[1:, 0] - times[:-1, 0]
    if words >= _FEWEST_WORDS and steps.max(initial=0) > max(_LONGEST_GAP, (end - start) / 2):
        before = int(steps.argmax())
        warn(
            f"{name}: its clock jumps from {as_clock(times[before, 0])} to {as_clock(times[before + 1, 0])}, so some "
            "of its times may be from another clock; correct them, or give --input-format text to read it without times"
        )
    elif words >= _FEWEST_WORDS and not _SLOWEST * (end - start) <= words <= _FASTEST * (end - start):
        pace = "fast" if words > end - start else "slow"
        warn(
            f"{name}: has {words:,} words in {as_clock(end - start)}, which is too {pace} for speech, so its times "
            "may be in another unit; correct them, or give --input-format text to read it without times"
        )
