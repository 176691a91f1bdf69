"""How time and memory grow with one file's size: on articles, and on shapes that trouble parsers. Needs Unix.

python benchmarks/scale.py CORPORA [MEGABYTES]

Each shape is run at MEGABYTES (default 10) and at a tenth of that; the articles at ten times those sizes.
"""

import os
import sys
import tempfile
from pathlib import Path

from segue.evaluation.corpora import read_corpus

SHAPES = {
    "no spaces": "abcdefghij",
    "one word a line": "tidewater\n",
    "one line of quotes and brackets": 'He said "go (now). It is late. ',
    "opening quotes": "“",
    "headings in quotations": "> # a\nb\n",
    "a table": "| tide | 12 | high water |\n",
    "a list ten deep": "".join(f"{'  ' * depth}- item\n" for depth in range(10)),
}


def measure(path):
    """Processor seconds and peak megabytes of the whole command, titles included."""
    command = [sys.executable, "-m", "segue", "split", str(path), "-f", "jsonl", "-o", os.devnull]
    _, status, used = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
    assert status == 0
    return used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def row(name, path, size):
    large = measure(path)
    path.write_text(path.read_bytes()[: size // 10].decode("utf-8", "ignore"), "utf-8")
    small = measure(path)
    print(f"| {name} | {size / 1e6:g} | {large[0]:.1f} | {large[0] / small[0]:.1f} | {large[1]:.0f} |", flush=True)


def write_articles(corpora, path, size):
    with path.open("wb") as file:
        for document in read_corpus(Path(corpora, "wiki-en"), "train"):
            opens = set(document.paragraphs)
            text = "".join(("\n\n" if n in opens or not n else " ") + s for n, s in enumerate(document.sentences))
            if file.write(text.encode()) and file.tell() >= size:
                return


def main(corpora, megabytes="10"):
    size = int(float(megabytes) * 1e6)
    print("| text | MB | seconds | times a tenth of it | peak memory, MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, unit in SHAPES.items():
            path = Path(folder, "shape.md" if unit[0] in ">|-" else "shape.txt")
            header = "| a | b | c |\n|-|-|-|\n" if name == "a table" else ""
            path.write_text(header + unit * (size // len(unit.encode())), "utf-8")
            row(name, path, size)
        if not os.fork():  # a command's peak memory counts that of the process that starts it
            write_articles(corpora, Path(folder, "articles.txt"), 10 * size)
            os._exit(0)
        os.wait()
        row("Wikipedia articles", Path(folder, "articles.txt"), 10 * size)


if __name__ == "__main__":
    main(*sys.argv[1:])
