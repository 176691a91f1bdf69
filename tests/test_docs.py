"""The examples in the docstrings and in the docs run, and the pages' links lead somewhere."""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import segue

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "src/segue/weights/README.md", *ROOT.glob("docs/*.md")]
# Commands that would download a model, call a server or need an extra are tested where that is set up.
NOT_RUN = re.compile(
    r"pip install|--titles written|--llm|accurate-[12]|--title-command|--tokenizer|segue (train|plot|ray)"
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def runnable(page):
    """Give the shell lines and the Python blocks of a page that read the files in examples/."""
    lines = [line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()]
    commands = [line for line in lines if re.search(r"\bsegue .*examples/", line) and not NOT_RUN.search(line)]
    programs = [block for block in blocks(page, "python") if '"examples/' in block and not NOT_RUN.search(block)]
    return commands, programs


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("beside_examples")
@pytest.mark.parametrize("name", segue.__all__)
def test_each_public_name_has_an_example_that_runs(name):
    thing = getattr(segue, name)
    assert ">>>" in thing.__doc__
    runner, report = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE), []
    owners = [base for base in thing.__mro__ if "segue" in base.__module__] if inspect.isclass(thing) else [thing]
    for owner in owners:
        for test in doctest.DocTestFinder().find(owner, globs={"segue": segue}):
            runner.run(test, out=report.append)
    assert not report, "".join(report)


@pytest.mark.usefixtures("beside_examples")
@pytest.mark.parametrize("page", [page for page in PAGES if any(runnable(page))], ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page):
    commands, programs = runnable(page)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command in commands:
        done = subprocess.run(command, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path})
        assert done.returncode == 0, f"{command}\n{done.stderr}"
    names = {"segue": segue}
    for program in programs:
        exec(program, names)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*\]\([^`\n]*`", "", page.read_text("utf-8"))
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken


def test_the_api_reference_is_up_to_date():
    pytest.importorskip("griffe")
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/api_reference.py", "--check"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
