import io
import random

import pytest

import segue

TEXT = "Le café est prêt. “Déjà?” dit-elle — et voilà.\r\n"


@pytest.fixture
def read(tmp_path):
    def run(data, **options):
        (tmp_path / "FILE.TXT").write_bytes(data)
        return segue.read(tmp_path / "FILE.TXT", **options).text

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_as_saved(read, encoding):
    assert read(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXT, "cp1252"),
        ("Сегодня мы поговорим о погоде в Москве и о планах на выходные.", "cp1251"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy, a pak šel domů.", "cp1250"),
        ("今天下雨，我们在家里看书。明天天气很好。" * 5, "gb18030"),
        ("今日は雨です。家で本を読みます。" * 5, "cp932"),
    ],
)
def test_a_guess_is_named(read, text, encoding):
    with pytest.warns(segue.SegueWarning, match=f"read as {encoding}.*--encoding"):
        assert read(text.encode(encoding)) == text


def test_a_given_encoding(read):
    assert read("Привет.".encode("cp1251"), encoding="cp1251") == "Привет."
    with pytest.raises(segue.InputError, match="unknown encoding 'nope'"):
        read(b"x", encoding="nope")
    with pytest.raises(segue.InputError, match="not valid ascii at byte 3"):
        read("café".encode(), encoding="ascii")


def test_a_character_far_into_a_file_decides_its_encoding(read):
    text = "The tide came in.\n\n" * 12_000 + TEXT
    assert read(text.encode()) == text


def test_bytes_and_open_files_are_read_as_their_file_is(talk_path):
    expected = segue.read(talk_path)
    with open(talk_path, "rb") as binary, open(talk_path, encoding="utf-8") as decoded:
        for file in (talk_path.read_bytes(), io.BytesIO(talk_path.read_bytes()), decoded):
            document = segue.read(file, name="upload.vtt")
            assert (document.text, document.times, document.source) == (expected.text, expected.times, "upload.vtt")
        assert segue.read(binary).source == str(talk_path)
    with pytest.raises(segue.InputError, match="closed file"):
        segue.read(binary)
    with pytest.raises(segue.InputError, match="bytes need a name"):
        segue.read(b"talk.vtt")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"PK\x03\x04\x14\0notes.txt", "a ZIP archive"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old Office file"),
        (b"ID3\x04\0\0", "audio"),
        (b"RIFF\x24\0\0\0WAVEfmt ", "audio"),
        (b"\0\0\0\x20ftypM4A ", "audio"),
        (b"\x89PNG\r\n", "an image"),
        (random.Random(0).randbytes(4000), "not valid utf-8"),
        (bytes(100), "binary data"),
    ],
    ids=range(9),
)
def test_what_is_not_text_is_named(read, data, message):
    with pytest.raises(segue.InputError, match=message):
        read(data, format="text")  # the readers of these kinds need extras, and have tests of their own
