import random
import re

from markdown_it import MarkdownIt

import segue

BLOCKS = [
    *("# One", "## Two ##", "###### Six", "####### seven", "#tag", "Under\n=====", "Lined\n---", "***"),
    *("A sentence. And one\nthat wraps.", "> # quoted\n> more", "<!--\n# hidden\n-->", "- a. B.\n- c\n  - d\n\n  e"),
    *("```sh\n# comment\n\nls\n```", "````\n```\n# inner\n````", "~~~\n# tilde\n~~~", "Code:\n\n    # indented\n    x"),
    *(
        "| a | b |\n|---|:-:|\n| # 1 | 2 |",
        "1. step\n\n   ```\n   # in item\n   ```\n2. next",
        "Text\n# Straight after",
    ),
]


def read(text):
    return segue.parse(text, format="markdown")


def test_agrees_with_a_full_parser():
    rng, parser = random.Random(0), MarkdownIt("commonmark").enable("table")
    for _ in range(300):
        text = "\n\n".join(["Start.", *rng.choices(BLOCKS, k=8)]) + "\n"
        document, tokens = read(text), parser.parse(text)

        def line(sentence, text=text, document=document):
            return text.count("\n", 0, document.edges[sentence])

        headings = [(t.map[0], int(t.tag[1])) for t in tokens if t.type == "heading_open" and t.level == 0]
        assert [(line(heading.sentence), heading.level) for heading in document.headings] == headings, text
        blocks = [t.map[0] for t in tokens if t.type in ("fence", "code_block", "table_open", "html_block")]
        assert [line(block.first) for block in document.blocks if block.kind != "item"] == blocks, text


def test_front_matter_is_no_heading_and_a_mark_hides_none():
    assert [h.title for h in read("---\ntitle: x\n# note\n---\n# Real\n").headings] == ["Real"]
    assert [h.title for h in segue.parse("\ufeff# First\r\n\r\nText.\r\n\r\n## Next\r\n").headings] == ["First", "Next"]


def test_titles_lose_their_markup():
    (heading,) = read("## The **`__init__`** file, *see* [docs](http://x) &amp; snake_case_name \\#1").headings
    assert heading.title == "The __init__ file, see docs & snake_case_name #1"


def test_a_deep_list_hides_no_later_heading():
    text = "".join(f"{'  ' * depth}- item\n" for depth in range(60)) + "\n# After\n"
    assert [heading.title for heading in read(text).headings] == ["After"]


def test_blocks_cover_their_lines(guide):
    document = read(guide)
    covered = [(b.kind, guide[document.edges[b.first] : document.edges[b.end]].strip()) for b in document.blocks]
    assert ("code", re.search(r"```.*```", guide, re.S)[0]) in covered
    assert ("table", re.search(r"\|.*\|", guide, re.S)[0]) in covered
    assert [kind for kind, _ in covered] == ["front", "code", "table", "item", "item"]
