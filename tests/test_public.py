"""What programs rely on. Taking a line out of data/public-interface.txt breaks them, and needs an upgrade step."""

import json
import re
import subprocess
import sys
from pkgutil import resolve_name

import pytest
from typer.main import get_command

import segue
from segue.cli.commands import app


def python_interface(page):
    """List each name in the API reference, with each of its arguments and attributes."""
    lines = set()
    for name, entry in re.findall(r"^#+ `([\w.]+)`\n(.*?)(?=^#|\Z)", page, re.M | re.S):
        lines.add(name)
        signature = re.match(r"\n```python\n[\w.]+\((.*)\)\n", entry)
        arguments = re.findall(r"(?:^|, )(\w+)", signature[1]) if signature else []
        lines.update(f"{name}({argument})" for argument in arguments)
        attributes = re.sub(r"\*\*(?:Arguments|Raises|Warns)\*\*\n\n(?:- .*\n)+", "", entry)
        lines.update(f"{name}.{attribute}" for attribute in re.findall(r"^- `(\w+)`:", attributes, re.M))
    return lines


def command_interface():
    """List each command with each of its flags."""
    commands = get_command(app).commands
    flags = ((name, flag) for name in commands for parameter in commands[name].params for flag in parameter.opts)
    return {f"segue {name} {flag}" for name, flag in flags if flag.startswith("-")}


def test_the_interface_is_the_one_that_is_pinned(root):
    pinned = set((root / "tests/data/public-interface.txt").read_text().splitlines())
    current = python_interface((root / "docs/api.md").read_text("utf-8")) | command_interface()
    assert sorted(pinned - current) == [], "these are gone, which breaks programs"
    assert sorted(current - pinned) == [], "these are new; add them to the list"


def test_every_exported_name_is_documented_and_can_be_imported(root):
    documented = re.findall(r"^## `segue\.(\w+)`", (root / "docs/api.md").read_text("utf-8"), re.M)
    assert documented == segue.__all__
    assert [getattr(segue, name).__name__ for name in documented] == documented


def test_a_result_shows_only_what_is_documented(root, talk):
    documented = python_interface((root / "docs/api.md").read_text("utf-8"))
    shown = {name for name in dir(talk) if not name.startswith("_")} - {"count", "index"}  # every sequence has these
    assert {name for name in shown if f"segue.Segmentation.{name}" not in documented} == set()


def test_every_name_and_flag_that_the_docs_use_exists(root):
    flags, unknown = command_interface(), []
    for page in [root / "README.md", *root.glob("docs/*.md")]:
        text = page.read_text("utf-8").replace("\\\n", "")
        for command, rest in re.findall(r"(?:^|\$ |`|\| |&& )segue (\w+) ([^`|#\n]*)", text, re.M):
            used = re.findall(r"(?<!\S)--(?!help)[\w-]+", re.sub(r"'.*'", "", rest))
            unknown += [f"{page.name}: {command} {flag}" for flag in used if f"segue {command} {flag}" not in flags]
        for name in re.findall(r"(?<![\w./-])segue\.(?!integrations|training|json|git)\w+", text):
            try:
                resolve_name(name)
            except AttributeError:
                unknown.append(f"{page.name}: {name}")
    assert unknown == []


def test_output_fields(cli, talk_path):
    segment = {"start", "end", "text", "title", "confidence", "level", "start_time", "end_time", "speakers"}
    assert json.loads(cli("split", talk_path, "-f", "json")[1])["segments"][0].keys() == segment
    assert json.loads(cli("split", talk_path, "-f", "jsonl")[1].splitlines()[0]).keys() == segment | {
        "source",
        "segment",
    }
    tracked = json.loads(cli("track", talk_path, "-f", "jsonl")[1].splitlines()[0])
    assert tracked.keys() == segment | {"source", "segment", "thread", "thread_title", "score"}
    chunk = segment - {"title", "confidence", "level"} | {"id", "source", "segment", "tokens", "headings"}
    assert json.loads(cli("chunk", talk_path)[1].splitlines()[0]).keys() == chunk


@pytest.mark.parametrize(
    ("example", "needs", "printed"),
    [
        ("split_article", "segue", "In three parts"),
        ("with_langchain", "langchain_text_splitters", "Tidewatch > Installing"),
        ("with_llama_index", "llama_index.core", "Tidewatch > Installing"),
        ("with_haystack", "haystack", "Tidewatch > Installing"),
    ],
)
def test_examples_run(root, example, needs, printed):
    pytest.importorskip(needs)
    done = subprocess.run([sys.executable, root / f"examples/{example}.py"], capture_output=True, text=True)
    assert printed in done.stdout, done.stderr
