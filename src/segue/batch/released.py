"""Resumes the runs that Segue 0.1.0 left unfinished, whose journals are of version 1.

Such a journal holds only a hash, of the command's arguments as that version printed them. This module prints them
in the same way again. The run is finished with the weights and the list of files that it began with, and its
journal stays at version 1.
"""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from segue.batch.resume import Settings, saved_version, working_files
from segue.errors import InputError, OptionName
from segue.evidence import ModelId
from segue.support.files import AnyPath

VERSION = 1
SUFFIXES = frozenset(
    ".jsonl .ndjson .txt .text .md .markdown .mdx .rst .srt .vtt .sbv .ass .ssa .ttml .dfxp .json .json3 .tsv".split()
)
_WEIGHTS = {"fast": "fast-1", "accurate": "accurate-1"}
_OPTIONS = {  # in the order in which they were hashed
    "split": "format model device granularity count min_sentences max_sentences min_words max_words min_duration "
    "max_duration at stream lookahead title_command title_timeout text_field lang encoding input_format".split(),
    "chunk": "max_tokens tokenizer max_chars min_tokens overlap prefix_headings text_field format model device lang "
    "encoding input_format".split(),
}
_ENUMS = {"format": "Format", "input_format": "InputFormat"}
_NOT_HASHED = ("files", "output", "workers", "resume")
_CHUNKS_RECOUNTED = 500


def left_unfinished(output: AnyPath | None) -> bool:
    """Tell whether a journal of version 1 lies beside this output."""
    return output is not None and saved_version(output) == VERSION


def weights(model: str) -> str:
    """Name the weights that `--model` meant in 0.1.0."""
    return _WEIGHTS.get(model, model)


def settings(command: str, arguments: Mapping[str, Any], changed: Collection[str], model: ModelId) -> Settings:
    """Describe a command's arguments as 0.1.0 did. `changed` names those that do not have their defaults."""
    names = _OPTIONS[command]
    # An option that 0.1.0 lacked cannot have been given to it, so including it makes the hashes differ.
    later = sorted(set(changed).difference(names, _NOT_HASHED))
    options = ", ".join(f"{name!r}: {_printed(name, arguments[name])}" for name in [*names, *later])
    return Settings(f"['0.1.0', ModelId(name={model.name!r}, hash={model.hash!r}), {{{options}}}]", VERSION)


def _printed(name: str, value: object) -> str:
    if name in _ENUMS and value is not None:
        return f"<{_ENUMS[name]}.{value}: '{value}'>"
    if name == "title_timeout" and value is None:
        return "30.0"  # its default then
    return repr(value)


def check_tokenizer(output: AnyPath, count: Callable[[Sequence[str]], list[int]]) -> None:
    """Refuse a tokenizer that counts the draft's chunks differently. Version 1 recorded only its name."""
    texts, counts = [], []
    with suppress(OSError), working_files(output)[0].open("rb") as draft:
        for line in islice(draft, _CHUNKS_RECOUNTED):
            with suppress(ValueError, KeyError, TypeError):  # a line that was cut short, or that reports an error
                chunk = json.loads(line)
                text, tokens = chunk.get("embed_text", chunk["text"]), chunk["tokens"]
                texts.append(text)
                counts.append(tokens)
    if texts and count(texts) != counts:
        raise InputError(
            f"{output}: its unfinished run had another tokenizer; restore that, or leave out ",
            OptionName("resume"),
            " to start afresh",
        )
