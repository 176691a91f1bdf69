"""Reads resume journals of versions 1 and 2, and gives what a journal of today's version would hold.

Such a journal has a single hash, of the run's settings as Segue 0.1.0 printed them and of the documents that were
done. So the settings are printed in that way again, with each set of weights that the run may have begun with.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import Any

from segue.batch.settings import RunSettings
from segue.evidence import ModelId

_FIRST_SUFFIXES = """.jsonl .ndjson .txt .text .md .markdown .mdx .rst .srt .vtt .sbv .ass .ssa .ttml .dfxp .json
.json3 .tsv"""
_LATER_SUFFIXES = """.3gp .aac .aif .aiff .amr .avi .caf .csv .docm .docx .eml .epub .flac .flv .htm .html .ipynb .itt
.lrc .m4a .m4b .m4v .mbox .mht .mhtml .mka .mkv .mov .mp2 .mp3 .mp4 .mpeg .mpg .oga .ogg .ogv .opus .pdf .rest .sami
.smi .srv1 .srv2 .srv3 .wav .webm .wma .wmv .xhtml .xml .ytt"""
# The kinds of file that a run took from a folder, for each version.
SUFFIXES = {1: _FIRST_SUFFIXES.split(), 2: _FIRST_SUFFIXES.split() + _LATER_SUFFIXES.split()}

_BUNDLED_WEIGHTS = (
    ModelId("fast-1", "7083a5d7f0ae1f17"),
    ModelId("fast-2", "77c1ef96e9061e2f"),
    ModelId("fast-multilingual-1", "2b2b2146f1728a7e"),
    ModelId("fast-multilingual-2", "01d00d4ba6d46b7c"),
    ModelId("accurate-1", "25a6ab6225d5ca15"),
    ModelId("accurate-2", "44c8e349220b5b3e"),
    ModelId("accurate-3", "03e0b8425f5c93b5"),
)
_LIMITS = "granularity count min_sentences max_sentences min_words max_words min_duration max_duration at"
_CAPS = "max_tokens tokenizer max_chars min_tokens overlap prefix_headings"
_READING = "text_field lang encoding input_format"
_FIRST_ARGUMENTS = {  # in the order in which they were hashed
    "split": f"format model device {_LIMITS} stream lookahead title_command title_timeout {_READING}".split(),
    "chunk": f"{_CAPS} text_field format model device lang encoding input_format".split(),
}
_ENUMS = {"format": "Format", "input_format": "InputFormat"}
_CHUNKS_RECOUNTED = 500


def models_of(journal: Mapping[str, Any], settings: RunSettings, fingerprints: Iterable[bytes]) -> list[ModelId] | None:
    """Find the weights with which these settings and documents give the journal's hash, or None if there are none."""
    describe = _first_description if journal["version"] == 1 else _second_description
    possible = product(*([*_BUNDLED_WEIGHTS, current] for current in settings.models))
    digests = {
        models: hashlib.sha256(describe(settings, models).encode("utf-8", "replace"))
        for models in possible
        if settings.can_continue(models)
    }
    for fingerprint in fingerprints:
        for digest in digests.values():
            digest.update(fingerprint)
    return next((list(models) for models, digest in digests.items() if digest.hexdigest() == journal["hash"]), None)


def _first_description(settings: RunSettings, models: Sequence[ModelId]) -> str:
    options = settings.given()
    names = _FIRST_ARGUMENTS[options.pop("command")]
    if settings.arguments is None or options.keys() - names:
        return ""  # no such run could be made then
    printed = ", ".join(f"{name!r}: {_printed(name, settings.arguments[name])}" for name in names)
    return f"['0.1.0', ModelId(name={models[0].name!r}, hash={models[0].hash!r}), {{{printed}}}]"


def _printed(name: str, value: object) -> str:
    if name in _ENUMS and value is not None:
        return f"<{_ENUMS[name]}.{value}: '{value}'>"
    if name == "title_timeout" and value is None:
        return "30.0"  # its default then
    return repr(value)


def _second_description(settings: RunSettings, models: Sequence[ModelId]) -> str:
    options = settings.given()

    def fields(*names: str) -> str:
        return ", ".join(f"{name}={options.pop(name, False if name == 'summaries' else None)!r}" for name in names)

    command, device, format = options.pop("command"), options.pop("device"), options.pop("format")
    options["format"] = options.pop("input_format")
    reading = f"ReadOptions({fields('encoding', 'format', 'text_field', 'lang', 'whisper_model')})"
    titler = ""
    if command == "split":
        titler = f", Titler({fields('titles', 'llm', 'llm_model', 'summaries', 'title_command', 'title_timeout')})"
    weights, rest = [tuple(model) for model in models], sorted(options.items())
    return f"['0.1.0', {weights!r}, {device!r}, {command!r}, {reading}, {format!r}, {rest!r}{titler}]"


def counts_agree(draft: Path, count: Callable[[Sequence[str]], list[int]]) -> bool:
    """Tell whether a tokenizer counts the draft's chunks as they were counted. Version 1 recorded only its name."""
    texts, counts = [], []
    with suppress(OSError), draft.open("rb") as lines:
        for line in islice(lines, _CHUNKS_RECOUNTED):
            with suppress(ValueError, KeyError, TypeError):  # a line that was cut short, or that reports an error
                chunk = json.loads(line)
                text, tokens = chunk.get("embed_text", chunk["text"]), chunk["tokens"]
                texts.append(text)
                counts.append(tokens)
    return not texts or count(texts) == counts
