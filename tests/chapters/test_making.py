import pytest

import segue


@pytest.fixture(scope="module")
def transcript(talk_path):
    return segue.read(talk_path)


def test_python_gives_what_the_command_prints(cli, transcript, talk_path):
    chapters = segue.make_chapters(transcript, offset="45s", min_duration="1m")
    assert chapters.format("youtube") == cli("chapters", talk_path, "--offset", "45s", "--min-duration", "1m")[1]


def test_a_minimum_holds_after_a_negative_offset(transcript):
    chapters = segue.make_chapters(transcript, offset="-40s", min_duration="60s")
    assert min(chapter.end_time - chapter.start_time for chapter in chapters) >= 60


def test_a_transcripts_own_headings_are_chapters():
    said = "We talked about it for a good while, and then we talked about it some more."
    turns = [f"**{('Ann', 'Bo')[turn % 2]}** [{turn // 6}:{turn % 6}0]: {said}\n\n" for turn in range(36)]
    for turn, title in ((0, "Seeds"), (9, "Slugs"), (25, "Harvest")):
        turns[turn] = f"## {title}\n\n{turns[turn]}"
    chapters = segue.make_chapters(segue.parse("".join(turns)))
    starts = {chapter.title: chapter.start_time for chapter in chapters}
    assert (starts["Seeds"], starts["Slugs"], starts["Harvest"]) == (0, 90, 250)


def test_text_without_times_is_refused(article):
    with pytest.raises(segue.InputError, match="times"):
        segue.make_chapters(segue.parse(article))
