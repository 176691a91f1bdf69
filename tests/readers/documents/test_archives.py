"""The checks on ZIP archives, and EPUB books."""

import zipfile

import pytest

import segue
from segue.readers.documents import archives

pytest.importorskip("anydoc", reason="needs the 'documents' extra")

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def write_zip(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def write_word(path, body, prologue=""):
    document = f"{prologue}<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return write_zip(path, {"word/document.xml": document})


def write_book(path, extra=None):
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><metadata><title>Tides</title></metadata><manifest>'
        '<item id="b" href="b.xhtml"/><item id="a" href="a%20one.xhtml"/>'
        '<item id="n" href="nav.xhtml" properties="nav"/></manifest>'
        '<spine><itemref idref="n"/><itemref idref="a"/><itemref idref="b"/></spine></package>'
    )
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/p.opf"/></container>',
        "book/p.opf": package,
        "book/b.xhtml": "<html><body><p>The water fell.</p></body></html>",
        "book/a one.xhtml": "<html><body><h1>Flood</h1><p>The water rose.</p></body></html>",
        "book/nav.xhtml": '<html><body><nav><a href="b.xhtml#top">Ebb</a></nav></body></html>',
    }
    return write_zip(path, parts | (extra or {}))


def test_an_entity_is_refused(tmp_path):
    path = write_word(tmp_path / "a.docx", paragraph("&a;"), '<!DOCTYPE d [<!ENTITY a "aaaa">]>')
    with pytest.raises(segue.InputError, match="declares an XML entity"):
        segue.read(path)


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(segue.InputError, match="over the limit of 1 MB"):
        segue.read(write_word(tmp_path / "a.docx", paragraph("a " * 2**20)))


def test_an_archive_that_is_cut_short_is_refused(tmp_path):
    path = write_word(tmp_path / "a.docx", paragraph("Words."))
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(segue.InputError, match="not a whole ZIP archive"):
        segue.read(path)


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    document = segue.read(write_book(tmp_path / "tides.epub"))
    assert document.text == "# Flood\n\nThe water rose.\n\n# Ebb\n\nThe water fell.\n"
    assert document.title == "Tides"


def test_a_protected_book_is_refused(tmp_path):
    encryption = {"META-INF/encryption.xml": '<encryption><CipherReference URI="book/b.xhtml"/></encryption>'}
    with pytest.raises(segue.InputError, match="DRM"):
        segue.read(write_book(tmp_path / "tides.epub", encryption))
