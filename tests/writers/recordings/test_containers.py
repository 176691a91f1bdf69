"""Each kind of recording gets its chapters, and keeps everything else."""

import json
import subprocess
import sys

import pytest

import segue
from segue import Chapter
from segue.writers.recordings import id3

CHAPTERS = [Chapter(0, 12.5, "Café = 你好 👍"), Chapter(12.5, 25, "a;b #1 \\ <i>"), Chapter(25, None, "Last")]
LISTED = [(chapter.start, chapter.title) for chapter in CHAPTERS]
WITH_COVER = ["mp3", "v4.mp3", "m4a", "mp4", "mkv", "opus"]


@pytest.mark.parametrize("kind", [*WITH_COVER, "mov", "webm", "ogg"])
def test_a_copy_has_the_chapters_and_the_same_packets_tags_and_cover(recording, probe, tmp_path, kind):
    source, copy, again = recording(kind), tmp_path / f"copy.{kind}", tmp_path / f"again.{kind}"
    content, before = source.read_bytes(), probe(source)
    segue.embed_chapters(CHAPTERS, source, copy)
    after = probe(copy)
    assert after["chapters"] == LISTED
    assert after["end"] == pytest.approx(40, abs=0.3)
    assert after["packets"] == before["packets"]
    assert ("png" in after["packets"]) == (kind in WITH_COVER)
    assert (after["tags"]["title"], after["tags"]["artist"]) == ("Épisode", "Nadia")
    assert source.read_bytes() == content

    segue.embed_chapters([Chapter(0, 20, "One"), Chapter(20, None, "Two")], copy, again)
    replaced = probe(again)
    assert replaced["chapters"] == [(0, "One"), (20, "Two")]
    assert replaced["packets"] == before["packets"]


@pytest.mark.parametrize("kind", ["mp3", "m4a", "mkv", "opus"])
def test_the_same_chapters_give_the_same_file(recording, tmp_path, kind):
    for name in "ab":
        segue.embed_chapters(CHAPTERS, recording(kind), tmp_path / f"{name}.{kind}")
    assert (tmp_path / f"a.{kind}").read_bytes() == (tmp_path / f"b.{kind}").read_bytes()


@pytest.mark.parametrize("kind", ["mp3", "m4a", "mkv", "opus"])
def test_a_tag_that_is_not_utf8_is_kept_byte_for_byte(ffmpeg, tmp_path, kind):
    source, copy = tmp_path / f"old.{kind}", tmp_path / f"copy.{kind}"
    subprocess.run(
        [*b"ffmpeg -v error -f lavfi -i sine=r=8000:d=30 -metadata title=Caf\xe9s".split(), source], check=True
    )
    segue.embed_chapters(CHAPTERS, source, copy)
    assert b"Caf\xe9s" in copy.read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
@pytest.mark.parametrize("kind", ["mp3", "m4a"])
def test_the_copy_of_a_private_recording_is_private(recording, tmp_path, kind):
    source, copy = tmp_path / f"private.{kind}", tmp_path / f"copy.{kind}"
    source.write_bytes(recording(kind).read_bytes())
    segue.embed_chapters(CHAPTERS, source, copy)
    assert copy.stat().st_mode == source.stat().st_mode
    source.chmod(0o400)
    for output in (copy, tmp_path / f"new.{kind}"):
        segue.embed_chapters(CHAPTERS, source, output)
        assert output.stat().st_mode & 0o777 == 0o600


def tagged_mp3(recording, path, version, frames):
    """Save the sound of an MP3 under a tag that is made by hand, and return the sound."""
    content = recording("mp3").read_bytes()
    sound = content[10 + sum(byte << shift for byte, shift in zip(content[6:10], (21, 14, 7, 0), strict=True)) :]
    path.write_bytes(b"ID3" + bytes([version, 0, 0, 0, 0, 0, len(frames)]) + frames + sound)
    return sound


def test_an_mp3_keeps_frames_that_ffmpeg_does_not_know(recording, tmp_path):
    rating = b"POPM" + (8).to_bytes(4) + b"\0\0me@a.b\0\xff"
    sound = tagged_mp3(recording, tmp_path / "rated.mp3", 3, rating + bytes(20))
    segue.embed_chapters(CHAPTERS, tmp_path / "rated.mp3", tmp_path / "copy.mp3")
    copy = (tmp_path / "copy.mp3").read_bytes()
    assert copy[10:].startswith(rating)
    assert copy.endswith(sound)


def test_an_old_itunes_tag_is_upgraded(recording, probe, tmp_path):
    tagged_mp3(recording, tmp_path / "old.mp3", 2, b"TT2\0\0\x04\0Old")
    segue.embed_chapters(CHAPTERS, tmp_path / "old.mp3", tmp_path / "copy.mp3")
    after = probe(tmp_path / "copy.mp3")
    assert (after["tags"]["title"], after["chapters"]) == ("Old", LISTED)


def test_an_mp3_whose_header_gives_no_length(ffmpeg, probe, tmp_path):
    """From the loud opening, FFmpeg guesses a high bit rate and so too short a length."""
    ffmpeg("-f lavfi -i anoisesrc=r=16000:d=8:seed=1,apad=whole_dur=40 -q:a 0 -write_xing 0 vbr.mp3", tmp_path)
    segue.embed_chapters(CHAPTERS, tmp_path / "vbr.mp3", tmp_path / "copy.mp3")
    assert probe(tmp_path / "copy.mp3")["end"] == pytest.approx(40, abs=0.3)


def test_joined_mp3_files_are_not_taken_for_a_truncated_one(ffmpeg, probe, tmp_path):
    """From the quiet first part, FFmpeg guesses a low bit rate and so too great a length."""
    ffmpeg("-f lavfi -i anullsrc=r=16000:cl=mono -t 20 -q:a 0 quiet.mp3", tmp_path)
    ffmpeg("-f lavfi -i anoisesrc=r=16000:d=20:seed=1 -q:a 0 loud.mp3", tmp_path)
    (tmp_path / "both.mp3").write_bytes((tmp_path / "quiet.mp3").read_bytes() + (tmp_path / "loud.mp3").read_bytes())
    segue.embed_chapters(CHAPTERS, tmp_path / "both.mp3", tmp_path / "copy.mp3")
    assert probe(tmp_path / "copy.mp3")["end"] == pytest.approx(40, abs=0.5)


def test_an_mp4_keeps_tags_that_ffmpeg_would_drop(ffmpeg, probe, tmp_path):
    ffmpeg("-f lavfi -i sine=r=8000:d=40 -movflags use_metadata_tags -metadata mood=calm own.m4a", tmp_path)
    segue.embed_chapters(CHAPTERS, tmp_path / "own.m4a", tmp_path / "copy.m4a")
    assert probe(tmp_path / "copy.m4a")["tags"]["mood"] == "calm"


def test_a_long_title_in_id3v24_is_read_by_ffmpeg_and_the_other_tags_survive(recording, probe, tmp_path):
    chapters = [Chapter(0, 20, "é" * 100), Chapter(20, None, "Linked", "https://a.example/" + "a" * 200)]
    segue.embed_chapters(chapters, recording("v4.mp3"), tmp_path / "copy.mp3")
    before, after = probe(recording("v4.mp3")), probe(tmp_path / "copy.mp3")
    assert after["chapters"] == [(0, "é" * 100), (20, "Linked")]
    assert (after["tags"], after["packets"]) == (before["tags"], before["packets"])


def test_neros_list_has_whole_characters_and_all_the_chapters_or_none(recording, probe, tmp_path):
    copy = tmp_path / "copy.m4a"
    segue.embed_chapters([Chapter(0, 1.5, "é" * 200), Chapter(1.5, None, "B")], recording("m4a"), copy)
    listed = copy.read_bytes().partition(b"chpl")[2][8:]
    assert listed.startswith(
        b"\2" + bytes(8) + b"\xff" + ("é" * 126 + "…").encode() + (15_000_000).to_bytes(8) + b"\1B"
    )
    assert probe(copy)["chapters"] == [(0, "é" * 200), (1.5, "B")]
    segue.embed_chapters([Chapter(number / 10, None, "A") for number in range(300)], recording("m4a"), copy)
    assert (len(probe(copy)["chapters"]), b"chpl" in copy.read_bytes()) == (300, False)


@pytest.mark.parametrize(
    ("kind", "carried", "lost"),
    [
        ("mp3", [b"a.example", b"a.png", b"b.png"], "the 'location' of 1 chapter$"),
        ("mkv", [b"a.example", b"a.png"], "the 'location' of 1 chapter; 1 hidden chapter$"),
        ("opus", [b"CHAPTER001URL=https://a.example"], "the picture of 1 chapter; the 'location' of 1 chapter; 1 hid"),
        ("webm", [], "the link of 1 chapter; the picture"),
        ("m4a", [], "the link of 1 chapter; the picture"),
        ("mov", [], "the link of 1 chapter; the picture"),
    ],
)
def test_a_copy_carries_what_it_can_of_a_list_and_so_does_the_next(recording, probe, tmp_path, kind, carried, lost):
    entries = [
        {"startTime": 0, "title": "One"},
        {"startTime": 15, "title": "Two", "url": "https://a.example", "img": "a.png", "location": {"name": "Kew"}},
        {"startTime": 20, "img": "b.png", "toc": False},
    ]
    (tmp_path / "list.json").write_text(json.dumps({"title": "Other", "podcastName": "The Plot", "chapters": entries}))
    copy, again = tmp_path / f"copy.{kind}", tmp_path / f"again.{kind}"
    with pytest.warns(segue.SegueWarning, match=f"no place for them: {lost}"):
        segue.embed_chapters(segue.read_chapters(tmp_path / "list.json"), recording(kind), copy)
    tags = probe(copy)["tags"]
    assert (tags["title"], tags["album"]) == ("Épisode", "The Plot")
    for second in (Chapter(17, None, "Renamed"), Chapter(35, None, "Two")):
        segue.embed_chapters([Chapter(0, None, "One"), second], copy, again)
        assert all(again.read_bytes().count(piece) == 1 for piece in carried)
    if carried:
        with pytest.warns(segue.SegueWarning, match="old chapters 0:15 'Two'"):
            segue.embed_chapters([Chapter(0, None, "All")], copy, again)


def test_an_mp3_chapter_keeps_its_stored_picture_and_a_hidden_one_is_not_listed(recording, tmp_path):
    picture = id3.Frame(b"APIC", b"\0image/png\0\0\0PIXELS")
    times = (10_000).to_bytes(4) + (20_000).to_bytes(4) + bytes(8)
    frames = [id3.Frame(b"CHAP", name + times + id3.frames_bytes([picture], 3)) for name in (b"a\0", b"b\0")]
    tagged_mp3(recording, tmp_path / "old.mp3", 3, b"")
    sound = (tmp_path / "old.mp3").read_bytes()[10:]
    (tmp_path / "old.mp3").write_bytes(id3.tag_bytes([id3.Frame(b"CTOC", b"toc\0\3\1a\0"), *frames], 3) + sound)
    segue.embed_chapters(CHAPTERS, tmp_path / "old.mp3", tmp_path / "copy.mp3")
    with (tmp_path / "copy.mp3").open("rb") as file:
        contents, *written = id3.read_tag(file)[1]
    assert contents.content.endswith(b"\3chapter0\0chapter2\0chapter3\0")
    assert [b"PIXELS" in frame.content for frame in written] == [False, True, True, False]


@pytest.mark.parametrize(("kind", "hole"), [("mp3", 0), ("mp3", 1), ("mkv", 0), ("mkv", 1), ("opus", 0), ("opus", 1)])
def test_a_damaged_recording_is_refused(recording, tmp_path, kind, hole):
    content = recording(kind).read_bytes()
    tenth = len(content) // 10
    (tmp_path / f"a.{kind}").write_bytes(content[: 8 * tenth] + (bytes(tenth) + content[9 * tenth :]) * hole)
    with pytest.raises(segue.InputError, match=r"a\.\w+: is (damaged or )?cut short"):
        segue.embed_chapters(CHAPTERS, tmp_path / f"a.{kind}", tmp_path / f"copy.{kind}")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on the size of files")
def test_a_failed_write_names_the_output(recording, python, tmp_path):
    sources = [str(recording(kind)) for kind in ("mp3", "m4a", "mkv", "opus")]
    printed = python(f"""
        import os, resource, segue
        os.chdir({str(tmp_path)!r})
        for source in {sources!r}:
            for size in (2000, os.path.getsize(source) - 500):
                resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
                try:
                    segue.embed_chapters([segue.Chapter(0, None, "A")], source, "copy" + source[-5:])
                except segue.InputError as error:
                    print(str(error).startswith("copy") and "cannot be written" in str(error) or error)
    """)
    assert printed == "True\n" * 8
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == []


def test_only_an_earlier_copy_of_the_same_recording_is_replaced(recording, probe, tmp_path):
    copy = tmp_path / "copy.mp3"
    segue.embed_chapters(CHAPTERS[:2], recording("mp3"), copy)
    segue.embed_chapters(CHAPTERS, recording("mp3"), copy)
    assert probe(copy)["chapters"] == LISTED
    content = copy.read_bytes()
    for source in (recording("v4.mp3"), copy):
        with pytest.raises(segue.InputError, match=r"copy\.mp3"):
            segue.embed_chapters(CHAPTERS[:2], source, copy)
    assert copy.read_bytes() == content


def test_refusals_leave_no_file(recording, talk_path, tmp_path):
    tagged_mp3(recording, tmp_path / "damaged.mp3", 3, b"TIT2\0\0\x10\0\0\0cut short")
    (tmp_path / "cut.m4a").write_bytes(recording("m4a").read_bytes()[:2000])
    (tmp_path / "out").mkdir()
    for chapters, source, name, message in [
        (CHAPTERS, recording("wav"), "a.wav", "only in MP3, M4A"),
        (CHAPTERS, recording("mp3"), "a.m4a", "wrong extension"),
        (CHAPTERS, talk_path, "a.mp3", "not an audio or video file"),
        (CHAPTERS, tmp_path / "missing.mp3", "a.mp3", "no such file"),
        (CHAPTERS, tmp_path / "damaged.mp3", "a.mp3", "ID3 tag is damaged"),
        (CHAPTERS, tmp_path / "cut.m4a", "a.m4a", "cannot be read as audio"),
        ([*CHAPTERS, Chapter(50, None, "Late")], recording("mp3"), "a.mp3", "ends at 0:40, before"),
        (CHAPTERS[::-1], recording("mp3"), "a.mp3", "out of order"),
        ([Chapter(number / 10, None, "A") for number in range(256)], recording("mp3"), "a.mp3", "255 chapters"),
    ]:
        with pytest.raises(segue.InputError, match=message):
            segue.embed_chapters(chapters, source, tmp_path / "out" / name)
    assert not list((tmp_path / "out").iterdir())
