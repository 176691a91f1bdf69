import json
from xml.etree import ElementTree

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
    for other in ("youtube", "podcast", "podlove", "ffmetadata", "vtt"):
        assert cli("chapters", path, "-f", other) == (0, segue.format_chapters(segue.read_chapters(path), other), "")


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", "\r\n").encode("utf-16"),
        "\ufeffChapters:\n\n00:00 - Welcome\n\n01:05 - Slugs\n\n01:01:40 - Jam\n\nThanks for watching!",
        "- [0:00] Welcome\n- [1:05] Slugs\n- [1:01:40] Jam",
        "⌨️ (0:00) Welcome\n• (1:05) Slugs\n🍓1:01:40 Jam",
        "1. (0:00) Welcome\n2. (1:05) Slugs\n3. (1:01:40) Jam",
        "00:00:00.000\tWelcome\n00:01:05.000\tSlugs\n01:01:40.000\tJam\n",
        f"2.5 million slugs!\n{LINES}1,000 thanks to you all",
        "Welcome - 0:00\nSlugs - 1:05\nJam - 1:01:40\n",
    ],
)
def test_lines_as_people_type_them(cli, saved, content):
    assert cli("chapters", saved(content)) == (0, LINES, "")


RICH = {
    "version": "1.2.0",
    "author": "Nadia",
    "waypoints": True,
    "chapters": [
        {"startTime": 0, "endTime": 90, "title": "A", "url": "https://a.example/?a&b", "img": "a.png"},
        {"startTime": 30, "img": "b.png", "toc": False, "location": {"name": "Kew", "geo": "geo:51.5,-0.3"}},
        {"startTime": 90, "endTime": 120, "title": "B", "value": {"type": "lightning"}},
        {"startTime": 120, "endTime": 150, "title": "C"},
    ],
}


def test_podcasting_json_keeps_all_that_it_says_when_it_is_shifted(cli, saved):
    path = saved(json.dumps(RICH), "list.json")
    assert json.loads(segue.format_chapters(segue.read_chapters(path), "podcast")) == RICH
    code, out, err = cli("chapters", path, "-f", "podcast", "--offset", 5)
    later = [{key: value + 5 if "Time" in key else value for key, value in row.items()} for row in RICH["chapters"]]
    assert (code, json.loads(out), err) == (0, RICH | {"chapters": later}, "")


@pytest.mark.parametrize(
    ("format", "lost", "has_links"),
    [
        ("podlove", "the 'value' of 1 chapter; 1 hidden chapter; the episode's 'author', 'waypoints'", True),
        ("ffmetadata", "the 'value' of 1 chapter; 1 hidden chapter; the episode's 'waypoints'", True),
        ("vtt", "the link of 1 chapter; the picture of 1 chapter; the 'value' of 1 chapter; 1 hidden chapter", False),
        ("youtube", "the link of 1 chapter; the picture of 1 chapter; the 'value' of 1 chapter; 1 hidden", False),
    ],
)
def test_another_format_carries_what_it_can_and_names_the_rest(cli, saved, format, lost, has_links):
    code, out, err = cli("chapters", saved(json.dumps(RICH), "list.json"), "-f", format)
    assert (code, f"no place for them: {lost}" in err) == (0, True)
    back = json.loads(cli("chapters", saved(out), "-f", "podcast")[1])
    assert [row["title"] for row in back["chapters"]] == ["A", "B", "C"]
    assert (back["chapters"][0] == RICH["chapters"][0]) == has_links
    assert ("author" in back) == (format == "ffmetadata")


def test_podlove_chapters_may_have_any_prefix_order_and_form_of_time(saved):
    path = saved("""<?xml version="1.0"?><!-- mine --><chapters xmlns="http://podlove.org/simple-chapters">
        <chapter start="1:05.250" title="Q &amp; A"/><chapter start="7" title="Hello"/></chapters>""")
    assert is_chapter_list(Input(str(path), path=path), is_expected=True)
    assert segue.read_chapters(path) == [Chapter(7, 65.25, "Hello"), Chapter(65.25, None, "Q & A")]
    root = ElementTree.fromstring(segue.format_chapters([Chapter(3700.5, None, '"<\x01&\uffff')], "podlove"))
    assert [(row.tag, row.attrib) for row in root] == [
        ("{http://podlove.org/simple-chapters}chapter", {"start": "01:01:40.500", "title": '"<\ufffd&\ufffd'})
    ]


def test_a_list_in_time_code_is_counted_from_its_start(cli, saved):
    assert cli("chapters", saved("01:00:00 Welcome\n01:01:05 Slugs\n02:01:40 Jam\n"))[:2] == (0, LINES)


def test_an_offset_moves_a_list(saved):
    assert [chapter.start for chapter in segue.read_chapters(saved(LINES), offset="-5s")] == [0, 60, 3695]
    with pytest.raises(segue.InputError, match="whole first chapter"):
        segue.read_chapters(saved(LINES), offset="-2m")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("0:00 A\n5:00 B\n4:00 C\n9:00 D\n", [], "line 3 starts at 4:00"),
        ("0:00 A\n5:00 B\n6:75 C\n9:00 D\n12:00 E\n15:00 F\n", [], "line 3"),
        ("0:00 Welcome\n1;06 Slugs\n2.04 Water\n3:10 Jam\n", [], "line 2, '1;06 Slugs', has no valid time"),
        ("0:00 Welcome\n1:06 Slugs\n2:04 Water\n3.10 Jam\n", [], "line 4, '3.10 Jam'"),
        ("0:00 Welcome\nSlugs 1:06\n2:04 Water\n3:10 Jam\n", [], "line 2, 'Slugs 1:06', has its time in another"),
        ("0.00 Welcome\n1.06 Slugs\n2.04 Water\n", [], "line 1"),
        ("Welcome - 0:00\nSlugs - 1:O6\nWater - 2:4\nJam - 3:10\n", [], "line 2"),
        ('{"chapters": [{"startTime": NaN}]}', [], "out of range"),
        ('{"chapters": [{"title": "A"}]}', [], "no valid time"),
        (";FFMETADATA1\n[CHAPTER]\nSTART=x\n", [], "no valid TIMEBASE"),
        (";FFMETADATA1\ntitle=A\n", [], "lists no chapters"),
        (LINES, ["--count", 3], "--count needs the text"),
        (LINES, ["-f", "markdown"], "needs the text"),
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
    assert [len(segue.read_chapters(path)) for path in lists] == [17, 65, 4, 10, 10, 9]
