"""Follows the recipes in CONTRIBUTING.md on a copy of the package."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def extended(root, tmp_path_factory):
    """Runs the command of a package to which each recipe's file and row have been added."""
    copy = tmp_path_factory.mktemp("extended")
    shutil.copytree(root / "src", copy / "src")
    for comment, code in re.findall(
        r"```python\n# (.*?)\n(.*?)```", (root / "CONTRIBUTING.md").read_text("utf-8"), re.S
    ):
        if row := re.fullmatch(r"In (\S+), above the line: (.*)", comment):
            table = (copy / row[1]).read_text("utf-8")
            assert table.count(f"\n    {row[2]}") == 1
            (copy / row[1]).write_text(table.replace(f"\n    {row[2]}", f"\n    {code}    {row[2]}"), "utf-8")
        else:
            (copy / comment).write_text(code, "utf-8")

    def run(*arguments):
        command, variables = [sys.executable, "-m", "segue", *arguments], os.environ | {"PYTHONPATH": str(copy / "src")}
        done = subprocess.run(command, capture_output=True, text=True, env=variables)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_a_new_input_format_and_model_are_used_by_a_folder_run(extended, tmp_path):
    said = ["The tide came in over the rocks."] * 12 + ["What did the keeper eat?"] + ["He ate fish and bread."] * 12
    (tmp_path / "talk.lab").write_text("".join(f"{4 * i}\t{4 * i + 4}\t{text}\n" for i, text in enumerate(said)))
    printed = extended("split", tmp_path, "--model", "questions", "--format", "jsonl")
    assert [json.loads(line)["start_time"] for line in printed.splitlines()] == [0, 48]


def test_a_new_output_format_is_chosen_by_its_extension(extended, talk_path, tmp_path):
    extended("chapters", talk_path, "--count", "3", "-o", tmp_path / "chapters.lab")
    assert re.fullmatch(r"([\d.]+\t[\d.]+\t.+\n){3}", (tmp_path / "chapters.lab").read_text())


def test_the_help_lists_what_was_added(extended):
    listed = extended("chapters", "--help")
    assert (listed.count("audacity"), listed.count("questions")) == (2, 1)


def test_a_new_method_is_tuned_and_loads_from_its_folder(extended, root, tmp_path):
    extended("train", root / "tests/data/labelled", "-o", tmp_path / "tuned", "--recipe", "questions")
    assert json.loads((tmp_path / "tuned/settings.json").read_text())["decoder"]["answer"] in (2, 5, 10, 20)
    printed = extended("split", root / "examples/lighthouse.txt", "--model", tmp_path / "tuned", "--format", "json")
    assert json.loads(printed)["model"]["name"] == "questions"
