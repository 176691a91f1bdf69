import html
import json
import shutil
import subprocess

import pytest

import segue

TITLES = ["a=b; #1 \\ & <i> --> done", "two\nlines\n[CHAPTER]", "ends in \\", "# é 你好 👍"]


@pytest.fixture(scope="module")
def titled(talk):
    titles = iter(TITLES)
    return talk.recut(count=4, min_duration=10).retitle(lambda _: next(titles))


def starts(result):
    return [0, *(segment.start_time for segment in result[1:])]


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg and ffprobe")
@pytest.mark.parametrize("extension", ["mp3", "m4a"])
def test_ffmpeg_muxes_the_metadata_and_reads_it_back(titled, tmp_path, extension):
    (tmp_path / "meta").write_text(titled.format("ffmetadata"), "utf-8")
    silence = f"-f lavfi -t {titled[-1].end_time} -i anullsrc=r=8000:cl=mono"
    subprocess.run(
        f"ffmpeg -v error {silence} -i meta -map_chapters 1 out.{extension}".split(), cwd=tmp_path, check=True
    )
    probed = subprocess.check_output(f"ffprobe -v error -of json -show_chapters out.{extension}".split(), cwd=tmp_path)
    chapters = json.loads(probed)["chapters"]
    assert [chapter["tags"]["title"].rstrip(" ") for chapter in chapters] == TITLES
    assert [float(chapter["start_time"]) for chapter in chapters] == pytest.approx(starts(titled), abs=0.002)


def test_podcast_json(titled):
    data = json.loads(titled.format("podcast"))
    assert data["version"] == "1.2.0"
    assert [(c["startTime"], c["title"]) for c in data["chapters"]] == list(zip(starts(titled), TITLES, strict=True))


def test_webvtt(titled):
    header, *cues = titled.format("vtt").strip().split("\n\n")
    assert header == "WEBVTT"
    assert [html.unescape(cue.split("\n")[2]) for cue in cues] == [title.replace("\n", " ") for title in TITLES]
    assert all(cue.count("-->") == 1 and "<" not in cue for cue in cues)
    assert segue.parse(titled.format("vtt")).times[-1][1] == titled[-1].end_time


def test_youtube_has_a_line_for_each_chapter(titled):
    lines = titled.format("youtube").splitlines()
    assert len(lines) == 4
    assert lines[0] == "0:00 a=b; #1 \\ & ‹i› --› done"


def test_an_unknown_format(talk):
    with pytest.raises(segue.InputError, match="unknown format 'pdf': use one of text"):
        talk.format("pdf")
