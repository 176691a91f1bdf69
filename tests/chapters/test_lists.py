import json

import pytest

import segue
from segue import Chapter
from segue.readers.chapter_lists import is_chapter_list
from segue.readers.inputs import Input
from segue.support.durations import format_time

CHAPTERS = [Chapter(0, 65, "Café = a;b #1"), Chapter(65, 3700, "Top 10 at 5:30 & <more>"), Chapter(3700, 3800, "End")]
LINES = "0:00 Welcome\n1:05 Slugs\n1:01:40 Jam\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="list.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("format", ["podcast", "ffmetadata", "vtt"])
def test_each_format_converts_to_every_other(cli, saved, format):
    path = saved(segue.format_chapters(CHAPTERS, format))
    assert segue.read_chapters(path) == CHAPTERS
    for other in ("youtube", "podcast", "ffmetadata", "vtt"):
        assert cli("chapters", path, "-f", other) == (0, segue.format_chapters(segue.read_chapters(path), other), "")


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", "\r\n").encode("utf-16"),
        "\ufeffChapters:\n\n00:00 - Welcome\n\n01:05 - Slugs\n\n01:01:40 - Jam\n\nThanks for watching!",
        "- [0:00] Welcome\n- [1:05] Slugs\n- [1:01:40] Jam",
        "1. (0:00) Welcome\n2. (1:05) Slugs\n3. (1:01:40) Jam",
        "00:00:00.000\tWelcome\n00:01:05.000\tSlugs\n01:01:40.000\tJam\n",
        "Welcome - 0:00\nSlugs - 1:05\nJam - 1:01:40\n",
    ],
)
def test_lines_as_people_type_them(cli, saved, content):
    assert cli("chapters", saved(content)) == (0, LINES, "")


def test_links_and_pictures_are_kept_and_hidden_entries_are_not(cli, saved):
    entries = [{"startTime": 0, "title": "A", "url": "https://a.example", "img": "a.png"}, {"startTime": 90.5}]
    path = saved(json.dumps({"chapters": [entries[0], {"startTime": 30, "toc": False}, entries[1]]}), "list.json")
    code, out, err = cli("chapters", path, "-f", "podcast")
    assert json.loads(out)["chapters"] == [entries[0] | {"endTime": 90.5}, entries[1] | {"title": "Part 2"}]
    assert (code, "left out 1" in err) == (0, True)


def test_an_offset_moves_a_list(saved):
    assert [chapter.start for chapter in segue.read_chapters(saved(LINES), offset="-5s")] == [0, 60, 3695]
    with pytest.raises(segue.InputError, match="whole first chapter"):
        segue.read_chapters(saved(LINES), offset="-2m")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("0:00 A\n5:00 B\n4:00 C\n9:00 D\n", [], "line 3 starts at 4:00"),
        ("0:00 A\n5:00 B\n6:75 C\n9:00 D\n12:00 E\n15:00 F\n", [], "line 3"),
        ('{"chapters": [{"startTime": NaN}]}', [], "out of range"),
        ('{"chapters": [{"title": "A"}]}', [], "no valid time"),
        (";FFMETADATA1\n[CHAPTER]\nSTART=x\n", [], "no valid TIMEBASE"),
        (";FFMETADATA1\ntitle=A\n", [], "lists no chapters"),
        (LINES, ["--count", 3], "--count needs the text"),
        (LINES, ["-f", "markdown"], "cannot be written from a list"),
    ],
)
def test_a_faulty_list_is_refused_with_the_place(cli, saved, content, options, message):
    code, out, err = cli("chapters", saved(content), *options)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_a_transcript_with_a_time_on_each_line_is_not_a_list(cli, saved, talk):
    sentences = zip(talk.document.sentences, talk.document.times, strict=True)
    lines = [f"{format_time(start)} {text.strip()}" for text, (start, _) in sentences]
    code, out, _ = cli("chapters", saved("\n".join(lines)), "--count", 4)
    assert (code, out.count("\n")) == (0, 4)


@pytest.mark.filterwarnings("ignore:.*is not UTF-8")
def test_real_lists_and_transcripts_are_told_apart(shared):
    files = sorted((shared / "transcripts").glob("*/*"))
    lists = [path for path in files if is_chapter_list(Input(str(path), path=path), is_expected=True)]
    assert lists == [path for path in files if path.parent.name == "chapters"]
    with pytest.warns(segue.SegueWarning, match="toc"):
        assert [len(segue.read_chapters(path)) for path in lists] == [17, 65, 4, 10, 10, 9]
