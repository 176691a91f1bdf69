"""Compare what Segue reads from a file with the same document's Markdown.

python benchmarks/documents.py MARKDOWN FILE...

The Markdown is parsed by markdown-it-py. Words are runs of letters, in lower case. Sequences of three words show
whether they are also in the right order. For each measure, recall is the share of the Markdown's that were read,
and precision is the share of those read that the Markdown has.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from markdown_it import MarkdownIt

import segue


def words(text):
    return re.findall(r"[^\W\d_]+", text.casefold())


def triples(sequence):
    return list(zip(sequence, sequence[1:], sequence[2:], strict=False))


def reference(markdown):
    """Give the words and the headings that a reader of the rendered Markdown sees."""
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown)
    seen, headings = [], []
    for index, token in enumerate(tokens):
        if token.type in ("fence", "code_block"):
            seen += words(token.content)
        elif token.type == "inline":
            own = words(" ".join(child.content for child in token.children if child.type in ("text", "code_inline")))
            seen += own
            if tokens[index - 1].type == "heading_open":
                headings.append(tuple(own))
    return seen, headings


def recall_and_precision(expected, found):
    shared = (Counter(expected) & Counter(found)).total()
    return f"{100 * shared / max(len(expected), 1):.1f} / {100 * shared / max(len(found), 1):.1f}"


def main(markdown, *files):
    expected, headings = reference(Path(markdown).read_text("utf-8"))
    print(f"The Markdown has {len(expected):,} words and {len(headings)} headings. Recall / precision, in %:\n")
    print("| file | words | sequences of three | headings |\n|---|---|---|---|")
    for file in files:
        document = segue.read(file)
        found = words(document.text)
        cells = (
            recall_and_precision(expected, found),
            recall_and_precision(triples(expected), triples(found)),
            recall_and_precision(headings, [tuple(words(heading.title)) for heading in document.headings]),
        )
        print(f"| {Path(file).name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
