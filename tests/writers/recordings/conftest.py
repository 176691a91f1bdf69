import base64
import json
import shutil
import subprocess

import pytest

# What ffmpeg is told for each kind of recording. Input 0 is the sound, 1 a video, and 2 the cover.
COVER = "-map 2 -c:v copy -disposition:v attached_pic"
RECIPES = {
    "mp3": f"-map 0 {COVER} -id3v2_version 3",
    "v4.mp3": f"-map 0 {COVER} -id3v2_version 4 -metadata date=2024-05-01",
    "m4a": f"-map 0 {COVER}",
    "mp4": "-map 0 -map 1 -map 2 -c:v:0 libx264 -c:v:1 copy -disposition:v:1 attached_pic",
    "mov": "-map 0 -map 1 -c:v mpeg4",
    "mkv": "-map 0 -map 1 -c:a aac -c:v libx264 -attach cover.png -metadata:s:t mimetype=image/png",
    "webm": "-map 0 -map 1 -c:a libopus -compression_level 0 -c:v libvpx",
    "opus": "-map 0 -compression_level 0 -metadata METADATA_BLOCK_PICTURE={picture}",
    "ogg": "-map 0 -c:a libvorbis",
    "wav": "-map 0",
}


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def ffmpeg():
    """Runs ffmpeg in a folder, and returns what it printed."""
    pytest.importorskip("av", reason="needs the audio extra")
    if not shutil.which("ffprobe"):
        pytest.skip("needs ffmpeg and ffprobe")
    return lambda arguments, folder: subprocess.check_output(["ffmpeg", "-v", "error", *arguments.split()], cwd=folder)


@pytest.fixture(scope="session")
def recording(ffmpeg, tmp_path_factory):
    """Gives the path of a tagged recording of some kind, 40 seconds long unless another length is asked for."""
    folder = tmp_path_factory.mktemp("recordings")
    ffmpeg("-f lavfi -i color=red:s=16x16 -frames:v 1 cover.png", folder)
    cover = (folder / "cover.png").read_bytes()
    block = (3).to_bytes(4) + (9).to_bytes(4) + b"image/png" + bytes(20) + len(cover).to_bytes(4) + cover

    def make(kind, seconds=40):
        path = folder / f"episode{seconds}.{kind}"
        if not path.exists():
            inputs = f"-f lavfi -i sine=r=8000:d={seconds} -f lavfi -i testsrc=s=32x32:r=1:d={seconds} -i cover.png"
            recipe = RECIPES[kind].format(picture=base64.b64encode(block).decode())
            ffmpeg(f"{inputs} {recipe} -metadata title=Épisode -metadata artist=Nadia {path.name}", folder)
        return path

    return make


@pytest.fixture(scope="session")
def probe(ffmpeg):
    """Reads a file with ffprobe: its chapters, its tags, and the time and hash of each packet."""

    def read(path):
        options = "-v error -of json -show_chapters -show_format -show_streams -show_packets -show_data_hash CRC32"
        found = json.loads(subprocess.check_output(["ffprobe", *options.split(), path]))
        streams = [stream for stream in found["streams"] if stream["codec_type"] != "data"]
        tags = found["format"].get("tags", {}) | streams[0].get("tags", {})
        packets = {
            stream["codec_name"]: [
                (row.get("pts_time"), row["data_hash"])
                for row in found["packets"]
                if row["stream_index"] == stream["index"]
            ]
            for stream in streams
        }
        return {
            "chapters": [(float(row["start_time"]), row["tags"]["title"]) for row in found["chapters"]],
            "end": found["chapters"] and float(found["chapters"][-1]["end_time"]),
            "tags": {name.lower(): value for name, value in tags.items()},
            "packets": packets,
        }

    return read
