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


def test_one_bad_byte_does_not_spoil_utf_8(read):
    with pytest.warns(segue.SegueWarning, match="1 damaged"):
        assert read(TEXT.encode() + b"\xff") == TEXT + "\ufffd"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"PK\x03\x04\x14\0word/document.xml", "a Word document"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Word"),
        (b"ID3\x04\0\0", "audio"),
        (b"RIFF\x24\0\0\0WAVEfmt ", "audio"),
        (b"\0\0\0\x20ftypM4A ", "audio"),
        (b"\x89PNG\r\n", "an image"),
        (random.Random(0).randbytes(4000), "binary data"),
        (bytes(100), "binary data"),
    ],
    ids=range(9),
)
def test_what_is_not_text_is_named(read, data, message):
    with pytest.raises(segue.InputError, match=message):
        read(data)
