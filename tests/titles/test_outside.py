import random
import shutil
import subprocess
import sys

import pytest

import segue
from segue.titles.outside import TitleCommand, split_windows_command


def test_a_function_gives_titles_and_a_failure_keeps_ours(talk):
    def title(text):
        if text == talk[1].text:
            raise RuntimeError("quota")
        return f" {len(text)} "

    with pytest.warns(segue.SegueWarning, match=r"segment 2 \(quota\)"):
        titled = talk.retitle(title)
    assert [segment.title for segment in titled[:2]] == [str(len(talk[0].text)), talk[1].title]


def test_a_function_is_cleaned_only_when_it_answers_like_a_chat_model(talk):
    assert talk.retitle(lambda text: "<think>Hmm.</think>**Title:** Slugs")[0].title == "Slugs"
    assert talk.retitle(lambda text: '"**Slugs**."')[0].title == '"**Slugs**."'


def printing(reply):
    return TitleCommand([sys.executable, "-S", "-c", f"print({reply})"], 60)


def test_a_programs_reply_is_cleaned_however_long_it_reasons():
    assert printing(r"'<think>' + 'hmm ' * 30000 + '</think>Here is a title:\n**Slugs**'")("text") == "Slugs"
    with pytest.raises(ValueError, match="it answered '<think>hmm'"):
        printing("'<think>hmm'")("text")


def test_on_windows_a_command_loses_its_quotes_and_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    command = TitleCommand.parse(r'"C:\Program Files\llm.exe" --prompt="Say \"hi\"" it' + "'s", 1)
    assert command.arguments == [r"C:\Program Files\llm.exe", '--prompt=Say "hi"', "it's"]
    with pytest.raises(segue.InputError, match="fix its quotes"):
        TitleCommand.parse('llm "open', 1)


def test_splitting_undoes_the_way_that_python_joins_arguments_for_windows():
    rng = random.Random(0)
    for _ in range(500):
        arguments = ["".join(rng.choices('a "\\\t', k=rng.randrange(6))) for _ in range(3)]
        assert split_windows_command(subprocess.list2cmdline(arguments)) == arguments


def test_the_program_is_started_by_the_name_that_was_found(monkeypatch):
    monkeypatch.setattr(shutil, "which", {"titler": sys.executable}.get)
    assert TitleCommand(["titler", "-c", "print('Found')"], 30)("text") == "Found"
