"""Small PDFs, web pages and books, each of a kind that is easily misread.

`expected.json` gives the strings that a file's text `contains`, in order, those that it `lacks`, and `all_headings`.
"""

import json
import re
import unicodedata
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest

import segue

pytest.importorskip("pypdfium2", reason="needs the 'documents' extra")

FOLDER = Path(__file__).parents[2] / "data" / "documents"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_the_reading(name):
    document, expected = segue.read(FOLDER / name), EXPECTED[name]
    text, headings = " ".join(document.text.split()), [heading.title for heading in document.headings]
    assert re.search(".*".join(map(re.escape, expected.get("contains", []))), text)
    assert [words for words in expected.get("lacks", []) if words in text] == []
    assert headings == expected.get("all_headings", headings)


def html_text(path):
    """Give the text of a page's body, as the standard library parses it."""
    pieces, parser = [], HTMLParser()
    parser.handle_data = lambda data: pieces.append("" if parser.lasttag in ("script", "style", "title") else data)
    parser.feed(path.read_text("utf-8"))
    return "".join(pieces)


def pdf_text(path):
    return pytest.importorskip("pdfminer.high_level").extract_text(path)


def characters(text):
    """Count letters and digits, since two readers may divide them into words differently."""
    return Counter(filter(str.isalnum, unicodedata.normalize("NFD", text)))


@pytest.mark.parametrize("name", [name for name in EXPECTED if not name.endswith(".epub")])
def test_all_that_another_reader_finds_is_kept_or_listed(name):
    document = segue.read(FOLDER / name)
    found = document.text + "".join(omission.text for omission in document.omissions)
    other = (pdf_text if name.endswith(".pdf") else html_text)(FOLDER / name)
    assert characters(other)
    assert not characters(other) - characters(found)
