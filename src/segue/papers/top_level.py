"""Derives the stand-ins for WikiSection: the top-level sections of Wikipedia articles, without their prefaces."""

import json
from pathlib import Path
from typing import Any

from segue.errors import InputError
from segue.evaluation.corpora import read_corpus
from segue.evaluation.labelled import LabelledDocument
from segue.support.files import write_text

TOP_LEVEL, GERMAN_TOP_LEVEL = "wiki-en-top", "wiki-de-top"
SOURCES = {TOP_LEVEL: "wiki-en-levels", GERMAN_TOP_LEVEL: "wiki-de"}  # what each is derived from


def top_level_record(document: LabelledDocument) -> dict[str, Any] | None:
    """Give a corpus record of an article's top-level sections, or None if it has fewer than two."""
    if not document.boundaries:
        return None
    if document.levels is None or document.titles is None:
        raise InputError(f"the article {document.id!r} has no levels or no titles; add both")
    top = min(document.levels)
    headings = zip(document.boundaries, document.titles[1:], document.levels, strict=True)
    sections = [(start, title) for start, title, level in headings if level == top]
    if len(sections) < 2:
        return None
    preface = sections[0][0]
    return {
        "id": document.id,
        "sentences": document.sentences[preface:],
        "boundaries": [start - preface for start, _ in sections[1:]],
        "titles": [title for _, title in sections],
        "granularity": "coarse",
    }


def write_top_level(source: Path, target: Path) -> None:
    """Write each split of the derived corpus that is not there yet."""
    target.mkdir(parents=True, exist_ok=True)
    for split in ("train", "dev", "test"):
        if not (path := target / f"{split}.jsonl").exists():
            articles = read_corpus(source, split)
            try:
                records = list(filter(None, map(top_level_record, articles)))
            except InputError as error:
                raise InputError(f"{source}: {error}") from None
            write_text(path, "".join(f"{json.dumps(record)}\n" for record in records))
