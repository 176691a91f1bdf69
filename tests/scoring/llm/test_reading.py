"""Reading in windows, against a server that sees a new chapter wherever a sentence says that there is one."""

import random
import re

import pytest

from segue.llm.server import named_server
from segue.scoring.llm.reading import list_chapters

CONTEXT = 2048  # tokens of four bytes


def refusing(server, prompt, reply):
    too_long = 400, {"error": {"message": "This model's maximum context length is 2048 tokens."}}
    return too_long if len(prompt) > 4 * CONTEXT else reply


def truncating(server, prompt, reply, kept=CONTEXT):
    if len(prompt) > 4 * CONTEXT:
        return server.completion(chapters_in(prompt[-4 * kept :]), prompt_tokens=kept)
    return server.completion(reply, prompt_tokens=len(prompt) // 4)


def truncating_to_half(server, prompt, reply):
    return truncating(server, prompt, reply, CONTEXT // 2 + 2)


def running_out(server, prompt, reply):
    if len(prompt) > 4 * CONTEXT:
        return server.completion(reply[:20], "length", prompt_tokens=len(prompt) // 4, completion_tokens=5)
    return reply


def chapters_in(prompt):
    lines = re.findall(r"^(\d+)\|(?:New (\d))?", prompt, re.M)
    listed = [(lines[0][0], 1), *((number, strength) for number, strength in lines[1:] if strength)]
    return "\n".join(f"{number}|{strength}|From {number}" for number, strength in listed)


@pytest.mark.parametrize("overflow", [refusing, truncating, truncating_to_half, running_out])
@pytest.mark.parametrize(("seed", "chance"), [(0, 0.1), (1, 0.03), (2, 0.004)])
def test_windows_neither_double_nor_miss_a_chapter(server, overflow, seed, chance):
    rng = random.Random(seed)
    strengths = {0: 1} | {row: rng.randint(1, 3) for row in range(1, 600) if rng.random() < chance}
    filler = "and so the talk goes on as before."
    sentences = [f"New {strengths[row]} {filler}" if row in strengths else filler for row in range(600)]
    server.answer = lambda prompt: overflow(server, prompt, chapters_in(prompt))
    named = named_server(server.url, "small", None, None)
    expected = [(row, strength, f"From {row}") for row, strength in strengths.items()]
    assert list_chapters(named, sentences) == expected
    asked = len(server.requests)
    assert 4 < asked < 40
    assert (list_chapters(named, sentences), len(server.requests)) == (expected, asked)
